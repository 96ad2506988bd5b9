"""Remakes the three shipped arrows models: `python -m training.arrows.train`."""

import argparse
from functools import partial
from multiprocessing import Pool as Processes
from random import Random
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from arrowoutd.games.arrows import channels as ch
from arrowoutd.vision.picture import Array
from training.arrows.samples import (
    KEPT_THUMBNAILS,
    Pool,
    cell_batches,
    head_batches,
    scout_batches,
)
from training.arrows.tiles import MOST_CLOSE_UPS, SIDE, TRUTH, UNKNOWN, random_tile
from training.deck import Deck
from training.trainer import Residual, convolution, fit_on_bytes


def cell_network() -> Any:
    return torch.nn.Sequential(
        convolution(3, 32, 6, 4, 1),
        convolution(32, 48),
        convolution(48, 64, 4, 2, 1),
        convolution(64, 96, 2, 2, 0),
        *(Residual(96) for _ in range(3)),
        torch.nn.Conv2d(96, ch.CELL_CHANNELS, 1),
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
        *(Residual(64) for _ in range(4)),
        torch.nn.Conv2d(64, ch.SCOUT_CHANNELS, 1),
    )


def cell_loss(outputs: Any, truth: Array) -> Any:
    """This and the other losses are for each sample."""
    out = outputs.permute(0, 2, 3, 1)
    kind, links, head, clipped, buried = (
        torch.from_numpy(truth[field].astype(np.int64))
        for field in ("kind", "links", "head", "clipped", "buried")
    )
    arrow, on_board = kind == ch.ARROW, (kind == ch.ARROW) | (kind == ch.EMPTY)

    def one_of(channels: slice, target: Any) -> Any:
        return functional.cross_entropy(outputs[:, channels], target, ignore_index=UNKNOWN, reduction="none")

    def whether(logits: Any, target: Any, where: Any) -> Any:
        weight = (where & (target != UNKNOWN)).float()
        return functional.binary_cross_entropy_with_logits(
            logits, (target > 0).float(), weight, reduction="none"
        )

    offsets = (out[..., ch.OFFSET] - torch.from_numpy(truth["offset"].astype(np.float32))).abs()
    return (
        one_of(ch.KIND, kind)
        + whether(out[..., ch.LINKS], links, on_board[..., None]).sum(3)
        + whether(out[..., ch.HEAD], head, on_board)
        + one_of(ch.DIRECTION, torch.where(head > 0, head - 1, UNKNOWN))
        + 2 * whether(out[..., ch.CLIPPED], clipped, kind != UNKNOWN)
        + whether(out[..., ch.BURIED], buried, True)
        + 0.3 * offsets.sum(3) * arrow
    ).mean((1, 2))


def head_loss(outputs: Any, heads: Array) -> Any:
    target = torch.from_numpy(np.where(heads == UNKNOWN, ch.NO_END, heads).astype(np.int64))
    return functional.cross_entropy(outputs.flatten(1), target, reduction="none")


def scout_loss(outputs: Any, truth: list[Array]) -> Any:
    heat, weight, pitch = map(torch.from_numpy, truth)
    nodes = functional.pixel_shuffle(outputs[:, ch.NODES], ch.BLOCK // ch.NODE_STRIDE)[:, 0]
    on_board = (pitch > 0).float()
    whether = partial(functional.binary_cross_entropy_with_logits, reduction="none")
    error = functional.smooth_l1_loss(
        outputs[:, ch.LOG_PITCH], pitch.clamp(1).log(), reduction="none", beta=0.05
    )
    # A missed board is lost, while a false one costs only a look.
    blocks = whether(outputs[:, ch.ON_BOARD], on_board, 1 + on_board) + 3 * error * on_board
    return 8 * whether(nodes, heat, weight).mean((1, 2)) + blocks.mean((1, 2))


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
        "cells": (cell_network, cell_batches, len(pool.image), cell_loss, ch.CELLS_MODEL),
        "heads": (head_network, head_batches, len(pool.heads), head_loss, ch.HEADS_MODEL),
        "scout": (scout_network, scout_batches, KEPT_THUMBNAILS, scout_loss, ch.SCOUT_MODEL),
    }
    make, batches_of, count, losses_of, path = recipes[model]
    network, deck = make(), Deck(count, rng)
    fit_on_bytes(network, batches_of(rng, pool, deck), deck, losses_of, steps, path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tiles", type=int, default=80_000, help="160 kB of memory each")
    parser.add_argument("--cells", type=int, default=44_000, help="steps; 0 keeps the model")
    parser.add_argument("--scout", type=int, default=20_000, help="steps; 0 keeps the model")
    parser.add_argument("--heads", type=int, default=26_000, help="steps; 0 keeps the model")
    options = parser.parse_args()
    pool = render_pool(options.tiles, options.seed)
    for model in ("cells", "heads", "scout"):
        if steps := getattr(options, model):
            train(model, pool, steps, options.seed)


if __name__ == "__main__":
    main()
