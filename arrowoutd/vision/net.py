"""Runs the shipped ONNX models, with onnxruntime: it takes a third of the time of `cv2.dnn`."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from arrowoutd.vision.picture import Array


@cache
def _load(model: Path) -> Any:
    # Official builds report to their maker unless this is set before the import. We use no network at all.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # for a program that imported it before us
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a backlog gives each core a worker of its own
    options.enable_cpu_mem_arena = False  # an arena would keep the largest board's memory for ever
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def infer(model: Path, batch: Array) -> Array:
    """The model's one output for a batch. An 8-bit model takes bytes, channels last."""
    return np.asarray(_load(model).run(None, {"pixels": batch})[0])


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def softmax(logits: Array) -> Array:
    """Over the last axis."""
    planes = np.moveaxis(logits, -1, 0).copy()  # numpy is slow to reduce a short last axis
    powers = np.exp(planes - planes.max(axis=0))
    return np.moveaxis(np.asarray(powers / powers.sum(axis=0)), 0, -1)


def lead(logits: Array) -> Array:
    """How far each row's greatest is ahead of its second."""
    ranked = np.sort(logits, axis=1)
    return np.asarray(ranked[:, -1] - ranked[:, -2])
