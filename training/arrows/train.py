"""Remakes the three shipped arrows models: `python -m training.arrows.train`.

Name stages (render, cells, scout, close) to run them one at a time; the renderings wait in `--samples`.
"""

import argparse
import tempfile
from functools import partial
from itertools import chain, islice
from multiprocessing import Pool as Processes
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
import torch
from torch.nn import functional

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import MOST_DRIFT
from arrowoutd.vision.picture import Array
from training.arrows.close_ups import MOST_CLOSE_UPS
from training.arrows.samples import (
    KEPT_THUMBNAILS,
    Pool,
    cell_batches,
    close_batches,
    scout_batches,
)
from training.arrows.tiles import SIDE, tiles_of_a_skin
from training.arrows.truth import TRUTH, UNKNOWN
from training.deck import Deck
from training.trainer import Residual, convolution, fit_on_bytes

STEPS = {"cells": 76_000, "scout": 30_000, "close": 60_000}


def cell_network() -> Any:
    return torch.nn.Sequential(
        convolution(3, 32, 6, 4, 1),
        convolution(32, 48),
        convolution(48, 64, 4, 2, 1),
        convolution(64, 128, 2, 2, 0),
        *(Residual(128) for _ in range(3)),
        torch.nn.Conv2d(128, ch.CELL_CHANNELS, 1),
    )


def close_network() -> Any:
    return torch.nn.Sequential(
        convolution(3, 48, 6, 4, 1),
        convolution(48, 48),
        convolution(48, 80, 4, 2, 1),
        Residual(80),
        convolution(80, 128, 3, 2, 0),
        Residual(128),
        convolution(128, 192, 3, 1, 0),
        torch.nn.Conv2d(192, ch.CELL_CHANNELS, 1),
    )


def scout_network() -> Any:
    return torch.nn.Sequential(
        convolution(3, 32, 6, 4, 1),
        convolution(32, 64, 4, 2, 1),
        *(Residual(64, dilation) for dilation in (1, 2, 1, 1)),
        torch.nn.Conv2d(64, ch.SCOUT_CHANNELS, 1),
    )


def cell_loss(outputs: Any, truth: Array, is_close: bool = False) -> Any:
    """For each sample. Each network is weighed on what the reader asks of it."""
    out = outputs.permute(0, 2, 3, 1)
    kind, links, head, clipped, buried, under_bar = (
        torch.from_numpy(truth[field].astype(np.int64))
        for field in ("kind", "links", "head", "clipped", "buried", "under_bar")
    )
    arrow, on_board = kind == ch.ARROW, (kind == ch.ARROW) | (kind == ch.EMPTY)

    def one_of(channels: slice, target: Any) -> Any:
        return functional.cross_entropy(outputs[:, channels], target, ignore_index=UNKNOWN, reduction="none")

    def whether(logits: Any, target: Any, where: Any) -> Any:
        weight = (where & (target != UNKNOWN)).float()
        return functional.binary_cross_entropy_with_logits(
            logits, (target > 0).float(), weight, reduction="none"
        )

    # Only the surroundings tell a caption's edge from a bare cell, and even then it counts for less.
    neither = ((kind == ch.EMPTY) | (kind == ch.FOREIGN)) & (torch.from_numpy(truth["is_vague"]) | is_close)
    clutter = whether(out[..., ch.FOREIGN] - out[..., ch.EMPTY], (kind == ch.FOREIGN).long(), neither)
    offsets = torch.from_numpy(truth["offset"].astype(np.float32))
    # A cell that is far off its lattice is read again on a better one.
    reading = torch.where(offsets.abs().amax(3) > 1.5 * MOST_DRIFT, 0.5, 1) * (
        (0.4 if is_close else 1) * (one_of(ch.KIND, kind) - (0.9 if is_close else 0.7) * clutter)
        + whether(out[..., ch.LINKS], links, on_board[..., None]).sum(3)
        + whether(out[..., ch.HEAD], head, on_board)
        + (1 if is_close else 0.35) * one_of(ch.DIRECTION, torch.where(head > 0, head - 1, UNKNOWN))
    )
    if is_close:
        return reading.mean((1, 2))
    misplaced = functional.smooth_l1_loss(out[..., ch.OFFSET], offsets, reduction="none", beta=0.03)
    return (
        reading
        + 2 * whether(out[..., ch.CLIPPED], clipped, kind != UNKNOWN)
        + whether(out[..., ch.BURIED], buried, True)
        + whether(out[..., ch.UNDER_BAR], under_bar, True)
        + 0.3 * misplaced.sum(3) * arrow
    ).mean((1, 2))


close_loss = partial(cell_loss, is_close=True)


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


def render(folder: Path, count: int, seed: int) -> None:
    side = SIDE * ch.CELL_PIXELS
    images, truths, close_ups = (
        np.lib.format.open_memmap(folder / f"{name}.npy", "w+", kind, shape)
        for name, kind, shape in (
            ("image", np.uint8, (count, side, side, 3)),
            ("truth", TRUTH, (count, SIDE, SIDE)),
            ("close_ups", np.uint8, (count * MOST_CLOSE_UPS, ch.CLOSE_PIXELS, ch.CLOSE_PIXELS, 3)),
        )
    )
    known: list[Array] = []
    kept = 0
    with Processes() as processes:
        skins = processes.imap(tiles_of_a_skin, range(seed << 20, (seed + 1) << 20), 64)
        for k, tile in enumerate(islice(chain.from_iterable(skins), count)):
            images[k], truths[k] = tile.image, tile.truth
            close_ups[kept : kept + len(tile.close_ups)] = tile.close_ups
            kept += len(tile.close_ups)
            known.append(tile.close_truth)
    np.save(folder / "close_truth.npy", np.concatenate(known))


def train(model: str, samples: Path, steps: int, seed: int, path: Path, go_on: bool) -> None:
    torch.manual_seed(seed)
    pool = Pool(*(np.asarray(np.load(samples / f"{field}.npy", "r")) for field in Pool._fields))
    rng = Random(seed)
    recipes: dict[str, tuple[Any, ...]] = {
        "cells": (cell_network, cell_batches, Deck(len(pool.image), rng, 0.4, 1.8), cell_loss),
        # These were picked for being hard.
        "close": (close_network, close_batches, Deck(len(pool.close_truth), rng, 0.6, 1.3), close_loss),
        "scout": (scout_network, scout_batches, Deck(KEPT_THUMBNAILS, rng), scout_loss),
    }
    make, batches_of, deck, losses_of = recipes[model]
    fit_on_bytes(make(), batches_of(rng, pool, deck), deck, losses_of, steps, path, go_on)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", default=["render", *STEPS])
    parser.add_argument("--samples", type=Path, default=Path(tempfile.gettempdir()) / "arrowoutd-arrows")
    parser.add_argument("--models", type=Path, default=ch.CELLS_MODEL.parent)
    parser.add_argument("--tiles", type=int, default=130_000, help="200 kB of disk each")
    for model, steps in STEPS.items():
        parser.add_argument(f"--{model}-steps", type=int, default=steps)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--go-on", action="store_true", help="from the models that are in --models")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    if "render" in options.stages:
        options.samples.mkdir(parents=True, exist_ok=True)
        render(options.samples, options.tiles, options.seed)
    for model in STEPS:
        if model in options.stages:
            steps = getattr(options, f"{model}_steps")
            train(
                model, options.samples, steps, options.seed, options.models / f"{model}.onnx", options.go_on
            )


if __name__ == "__main__":
    main()
