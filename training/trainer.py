"""The training loop and the export that every shipped model shares. Only this side needs torch."""

import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from arrowoutd.vision.picture import Array
from training.deck import Deck
from training.quantise import quantise
from training.resume import take_weights

_MID_GREY, _SCALE = 128, 1 / 64
_FIRST_RATE, _LATER_RATE = 3e-3, 1.1e-3
_HAS_BFLOAT16 = any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)
"""Emulated, it is many times slower than float32."""


def convolution(inputs: int, outputs: int, size: int = 3, stride: int = 1, padding: int | None = None) -> Any:
    """Convolution, batch norm and ReLU; the export folds the norm away."""
    padding = size // 2 if padding is None else padding
    return torch.nn.Sequential(
        torch.nn.Conv2d(inputs, outputs, size, stride, padding, bias=False),
        torch.nn.BatchNorm2d(outputs),
        torch.nn.ReLU(inplace=True),
    )


class Residual(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        spread = convolution(width, width, padding=dilation)
        spread[0].dilation = (dilation, dilation)
        self.branch = torch.nn.Sequential(spread, convolution(width, width, 1)[:2])

    def forward(self, features: Any) -> Any:
        return torch.relu(features + self.branch(features))


class Shared(torch.nn.Module):  # type: ignore[misc]
    """Tells every place what the whole input holds."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.own, self.whole = convolution(width, width, 1)[:2], convolution(width, width, 1)
        self.heard, self.mixed = torch.nn.Conv2d(width, width, 1), convolution(width, width, 1)[:2]

    def forward(self, features: Any) -> Any:
        whole = self.heard(functional.adaptive_avg_pool2d(self.whole(features), 1))
        return torch.relu(features + self.mixed(torch.relu(self.own(features) + whole)))


class _InFloat32(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """Muon has no option for its precision."""

    def __torch_function__(self, work: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if kwargs.get("dtype") is torch.bfloat16:
            kwargs["dtype"] = torch.float32
        return work(*args, **kwargs)


def fit_on_bytes(
    model: Any,
    batches: Iterator[tuple[Array, Any]],
    deck: Deck,
    losses_of: Callable[[Any, Any], Any],
    steps: int,
    path: Path,
    go_on: bool,
) -> None:
    """Train on pictures (bytes, channels last) that `batches` draws from the deck; write an 8-bit model.

    With `go_on`, training starts from the model that is at `path`.
    """

    def as_input(pictures: Array) -> Any:
        return torch.from_numpy(pictures).permute(0, 3, 1, 2).float().sub_(_MID_GREY).mul_(_SCALE)

    def loss_of(outputs: Any, truth: Any) -> Any:
        losses = losses_of(outputs, truth)
        deck.mark(losses.detach().numpy())
        return losses.mean()

    typical = np.concatenate([pictures for pictures, _ in islice(batches, 10)])
    if go_on:
        take_weights(model, path, as_input(typical))
    rate = _LATER_RATE if go_on else _FIRST_RATE
    fit(model, ((as_input(pictures), truth) for pictures, truth in batches), loss_of, steps=steps, rate=rate)
    export(model, as_input(typical[:1]), path)
    quantise(path, typical, _MID_GREY, _SCALE)


def fit(
    model: Any,
    batches: Iterator[tuple[Any, Any]],
    loss_of: Callable[[Any, Any], Any],
    *,
    steps: int,
    rate: float = _FIRST_RATE,
) -> None:
    """Train on (input, target) batches: a short warm-up, a plateau, then a straight fall to zero."""
    model.to(memory_format=torch.channels_last).train()
    # Muon learns the inner convolutions in far fewer steps. It takes matrices, so it gets views of them.
    kernels = [weight for weight in model.parameters() if weight.ndim == 4][1:-1]
    matrices = [_as_matrix(kernel.data) for kernel in kernels]
    others = [weight for weight in model.parameters() if not any(weight is kernel for kernel in kernels)]
    optimisers = [torch.optim.AdamW(others, rate, betas=(0.9, 0.98), weight_decay=0.02, fused=True)]
    if matrices:
        optimisers.append(torch.optim.Muon(matrices, rate, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"))
    started, total = time.monotonic(), 0.0
    for step, (inputs, targets) in zip(range(1, steps + 1), batches, strict=False):
        with torch.autocast("cpu", torch.bfloat16, _HAS_BFLOAT16):
            outputs = model(inputs.contiguous(memory_format=torch.channels_last))
        loss = loss_of(outputs.float(), targets)
        model.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = _as_matrix(kernel.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min(step / 100, 1, (steps + 1 - step) / (0.6 * steps))
            with nullcontext() if _HAS_BFLOAT16 else _InFloat32():
                optimiser.step()
        total += loss.item()
        if step % 200 == 0:
            print(
                f"step {step}/{steps}  loss {total / 200:.4f}  {time.monotonic() - started:.0f} s", flush=True
            )
            total = 0.0


def _as_matrix(kernel: Any) -> Any:
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def export(model: Any, example: Any, path: Path) -> None:
    """Write ONNX with the batch, height and width left free."""
    model.to(memory_format=torch.contiguous_format).eval()
    axes = {"pixels": {0: "batch", 2: "height", 3: "width"}}
    torch.onnx.export(model, (example,), path, input_names=["pixels"], dynamic_axes=axes, dynamo=False)
