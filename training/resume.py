"""Turns a shipped 8-bit model back into weights to train on, so that no checkpoint has to be kept."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
import torch

_USUAL_WEIGHT = 0.1
"""A batch norm hides a kernel's scale, but the scale sets how far a step turns it."""


def take_weights(model: Any, path: Path, typical: Any) -> None:
    """The export folded each batch norm into its convolution. The typical inputs part them again."""
    shipped = _convolutions(path)
    folded: list[tuple[Any, Any]] = []

    def fill_convolution(layer: Any, _: Any) -> None:
        kernel, bias = next(shipped)
        if layer.bias is None:
            gain = kernel.square().mean((1, 2, 3)).sqrt() / _USUAL_WEIGHT + 1e-9
            kernel = kernel / gain[:, None, None, None]
            folded.append((gain, bias))
        else:
            layer.bias.copy_(bias)
        layer.weight.copy_(kernel)

    def fill_norm(layer: Any, inputs: tuple[Any]) -> None:
        (gain, bias), (variance, mean) = folded.pop(), torch.var_mean(inputs[0], (0, 2, 3))
        layer.running_mean.copy_(mean)
        layer.running_var.copy_(variance)
        layer.weight.copy_(gain * (variance + layer.eps).sqrt())
        layer.bias.copy_(bias + gain * mean)

    fills = {torch.nn.Conv2d: fill_convolution, torch.nn.BatchNorm2d: fill_norm}
    hooks = [m.register_forward_pre_hook(fills[type(m)]) for m in model.modules() if type(m) in fills]
    with torch.no_grad():
        model.eval()(typical)
    for hook in hooks:
        hook.remove()


def _convolutions(path: Path) -> Iterator[tuple[Any, Any]]:
    """Each one's kernel and bias, in the order in which they run."""
    graph = onnx.load(path).graph
    stored = {item.name: torch.tensor(onnx.numpy_helper.to_array(item)) for item in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in stored:
            levels, scale = stored[node.input[0]], stored[node.input[1]]
            stored[node.output[0]] = levels * scale.reshape(-1, *[1] * (levels.ndim - 1))
    return ((stored[node.input[1]], stored[node.input[2]]) for node in graph.node if node.op_type == "Conv")
