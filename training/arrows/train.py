"""Remakes the three shipped arrows models: `python -m training.arrows.train`."""

import argparse
from multiprocessing import Pool as Processes
from random import Random
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from arrowoutd.games.arrows import channels as ch
from arrowoutd.vision.picture import Array
from training.arrows.samples import THUMBNAIL, Pool, cell_batches, head_batches, scout_batches
from training.arrows.tiles import MOST_CLOSE_UPS, SIDE, TRUTH, UNKNOWN, random_tile
from training.trainer import convolution, export, fit


class Residual(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__()
        self.branch = torch.nn.Sequential(convolution(width, width), convolution(width, width, 1)[:2])

    def forward(self, features: Any) -> Any:
        return functional.relu(features + self.branch(features))


def cell_network() -> Any:
    return torch.nn.Sequential(
        convolution(3, 32, 6, 4, 1),
        convolution(32, 48),
        convolution(48, 64, 4, 2, 1),
        convolution(64, 80, 2, 2, 0),
        *(Residual(80) for _ in range(3)),
        torch.nn.Conv2d(80, ch.CELL_CHANNELS, 1),
    )


def head_network() -> Any:
    return torch.nn.Sequential(
        convolution(3, 32, 4, 2, 1),
        convolution(32, 48, 3, 2),
        Residual(48),
        convolution(48, 64, 3, 2),
        Residual(64),
        convolution(64, 64, 3, 1, 0),
        convolution(64, 96, 3, 1, 0),
        torch.nn.Conv2d(96, ch.HEAD_CHANNELS, 1),
    )


def scout_network() -> Any:
    return torch.nn.Sequential(
        convolution(3, 32, 6, 4, 1),
        convolution(32, 64, 4, 2, 1),
        *(Residual(64) for _ in range(3)),
        torch.nn.Conv2d(64, ch.SCOUT_CHANNELS, 1),
    )


def cell_loss(outputs: Any, truth: Array) -> Any:
    out = outputs.permute(0, 2, 3, 1)
    kind, links, head, clipped = (torch.from_numpy(truth[f].astype(np.int64)) for f in TRUTH.names[:4])  # type: ignore[index]
    arrow, on_board = kind == ch.ARROW, (kind == ch.ARROW) | (kind == ch.EMPTY)

    def one_of(logits: Any, target: Any) -> Any:
        return functional.cross_entropy(
            logits.flatten(0, 2), target.flatten(), ignore_index=UNKNOWN, reduction="sum"
        )

    def whether(logits: Any, target: Any, where: Any) -> Any:
        weight = (where & (target != UNKNOWN)).float()
        return functional.binary_cross_entropy_with_logits(
            logits, (target > 0).float(), weight, reduction="sum"
        )

    offsets = (out[..., ch.OFFSET] - torch.from_numpy(truth["offset"].astype(np.float32))).abs()
    return (
        one_of(out[..., ch.KIND], kind)
        + whether(out[..., ch.LINKS], links, on_board[..., None])
        + whether(out[..., ch.HEAD], head, on_board)
        + one_of(out[..., ch.DIRECTION], torch.where(head > 0, head - 1, UNKNOWN))
        + 2 * whether(out[..., ch.CLIPPED], clipped, kind != UNKNOWN)
        + 0.4 * (offsets * arrow[..., None]).sum()
    ) / kind.numel()


def head_loss(outputs: Any, heads: Array) -> Any:
    return functional.cross_entropy(
        outputs.flatten(1), torch.from_numpy(np.where(heads == UNKNOWN, ch.NO_END, heads).astype(np.int64))
    )


def scout_loss(outputs: Any, truth: tuple[Array, Array, Array]) -> Any:
    heat, weight, pitch = map(torch.from_numpy, truth)
    nodes = functional.pixel_shuffle(outputs[:, ch.NODES], ch.BLOCK // ch.NODE_STRIDE)[:, 0]
    on_board = (pitch > 0).float()
    error = functional.smooth_l1_loss(
        outputs[:, ch.LOG_PITCH], pitch.clamp(1).log(), reduction="none", beta=0.05
    )
    return (
        8 * functional.binary_cross_entropy_with_logits(nodes, heat, weight)
        + functional.binary_cross_entropy_with_logits(outputs[:, ch.ON_BOARD], on_board)
        + 3 * (error * on_board).mean()
    )


def render_pool(count: int, seed: int) -> Pool:
    side = SIDE * ch.CELL_PIXELS
    images, truths = np.empty((count, side, side, 3), np.uint8), np.empty((count, SIDE, SIDE), TRUTH)
    close_ups = np.empty((count * MOST_CLOSE_UPS, ch.HEAD_PIXELS, ch.HEAD_PIXELS, 3), np.uint8)
    heads: list[int] = []
    with Processes() as processes:
        for k, tile in enumerate(processes.imap(random_tile, range(seed << 20, (seed << 20) + count), 64)):
            images[k], truths[k] = tile.image, tile.truth
            close_ups[len(heads) : len(heads) + len(tile.heads)] = tile.close_ups
            heads += tile.heads.tolist()
    return Pool(images, truths, close_ups[: len(heads)], np.array(heads, np.int8))


def train(model: str, pool: Pool, steps: int, seed: int) -> None:
    torch.manual_seed(seed)
    rng = Random(seed)
    recipes: dict[str, tuple[Any, ...]] = {
        "cells": (cell_network(), cell_batches(rng, pool, 16), cell_loss, ch.CELLS_MODEL),
        "heads": (head_network(), head_batches(rng, pool, 128), head_loss, ch.HEADS_MODEL),
        "scout": (scout_network(), scout_batches(rng, pool, 24), scout_loss, ch.SCOUT_MODEL),
    }
    network, batches, loss, path = recipes[model]
    fit(network, ((torch.from_numpy(pixels), truth) for pixels, truth in batches), loss, steps=steps)
    export(network, torch.zeros(1, 3, THUMBNAIL, THUMBNAIL), path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tiles", type=int, default=55_000, help="160 kB of memory each")
    parser.add_argument("--cells", type=int, default=24_000, help="steps; 0 keeps the model")
    parser.add_argument("--scout", type=int, default=11_000, help="steps; 0 keeps the model")
    parser.add_argument("--heads", type=int, default=14_000, help="steps; 0 keeps the model")
    options = parser.parse_args()
    pool = render_pool(options.tiles, options.seed)
    for model in ("cells", "heads", "scout"):
        if steps := getattr(options, model):
            train(model, pool, steps, options.seed)


if __name__ == "__main__":
    main()
