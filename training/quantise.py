"""Turns an exported model into an 8-bit one, which is a quarter of the size and runs twice as fast."""

import os
from pathlib import Path

import numpy as np
import onnx

from arrowoutd.vision.picture import Array


def quantise(path: Path, pictures: Array, zero: int, scale: float) -> None:
    """The model was trained on `(bytes - zero) * scale`, channels first. Afterwards it takes the bytes
    themselves, channels last, like `pictures`: a few hundred typical inputs that set each layer's range.
    """
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime import quantization

    inputs = (pictures.transpose(0, 3, 1, 2).astype(np.float32) - zero) * scale
    feeds = iter([{"pixels": inputs}])
    last = [node for node in onnx.load(path).graph.node if node.op_type == "Conv"][-1]
    exact = {"scale": np.array(scale, np.float32), "zero_point": np.array(zero, np.uint8)}
    quantization.quantize_static(
        path,
        path,
        type("Feeds", (), {"get_next": lambda _: next(feeds, None)})(),
        per_channel=True,
        reduce_range=True,  # processors without VNNI overflow on full 8-bit weights
        activation_type=quantization.QuantType.QUInt8,
        nodes_to_exclude=[last.name],  # the logits need their full precision
        calibrate_method=quantization.CalibrationMethod.Percentile,
        extra_options={"TensorQuantOverrides": {"pixels": [exact]}, "CalibPercentile": 99.9995},
    )
    model = onnx.load(path)
    (first,) = (node for node in model.graph.node if "pixels" in node.input)
    first.CopyFrom(onnx.helper.make_node("Transpose", ["pixels"], first.output, perm=[0, 3, 1, 2]))
    shape = ["batch", "height", "width", pictures.shape[3]]
    model.graph.input[0].CopyFrom(onnx.helper.make_tensor_value_info("pixels", onnx.TensorProto.UINT8, shape))
    onnx.save(model, path)
