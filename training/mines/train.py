"""Remakes the tile network: `python -m training.mines.train FONT_FOLDER`."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch.nn import functional

from arrowoutd.games.mines.tiles import BLANK, COVERED, KINDS, MODEL, SIDE, Window, features, sample
from arrowoutd.vision.picture import Array, Image, Picture
from training.mines.scene import decoy, dialog, position, screenshot
from training.mines.skin import MEANINGS, SYMBOLS
from training.trainer import convolution, export, fit

CROP, BATCH, FRESH, POOL = 12, 9, 2, 3000
"""Cells a side; crops a step; new screenshots a step; crops kept to be shown again."""
UNKNOWN = -1
STEPS = 24_000


class Context(torch.nn.Module):  # type: ignore[misc]
    """Lets a cell see its neighbours at some distance."""

    def __init__(self, channels: int, reach: int) -> None:
        super().__init__()
        self.layers = torch.nn.Sequential(convolution(channels, 48), torch.nn.Conv2d(48, channels, 1))
        self.layers[0][0].dilation = self.layers[0][0].padding = (reach, reach)

    def forward(self, cells: Any) -> Any:
        return torch.relu(cells + self.layers(cells))


def network() -> Any:
    return torch.nn.Sequential(
        convolution(4, 16, 4, 2, 1),
        convolution(16, 32, 4, 2, 1),
        convolution(32, 64, 4, 2, 1),
        convolution(64, 96, 2, 2, 0),
        *(Context(96, reach) for reach in (1, 2, 3, 1)),
        torch.nn.Conv2d(96, 5 + len(KINDS), 1),
    )


def _symbols(rng: Generator) -> Array:
    """A position, often with its numbers scrambled: the network must read them, never work them out."""
    lost = rng.random() < 0.2
    width, height = rng.integers(5, 17, 2)
    cells = np.array([list(row) for row in position(rng, int(width), int(height), lost=lost)])

    def swap(these: str, those: str, chance: float, share: float) -> None:
        chosen = np.isin(cells, list(these)) & (rng.random(cells.shape) < share * (rng.random() < chance))
        cells[chosen] = rng.choice(list(those), chosen.sum())

    swap("123", "12334455667788", 0.6, rng.uniform(0.1, 0.9))
    swap("123", "0099xx", 0.2, 0.4)
    swap(".", "0", 0.05, 1)
    if rng.random() < 0.12:
        for digit, dimmed in zip("12345678", "abcdefgh", strict=True):
            swap(digit, dimmed, 1, 0.5)
    swap("#", "F", 0.3, 0.05)
    swap("#", "?", 0.2, 0.08)
    swap("#", "H", 0.2, 0.02)
    swap("*", "E", 1, 0.15)
    swap("F", "X", lost, 0.15)
    return cells


def _examples(rng: Generator, fonts: tuple[Path, ...]) -> Iterator[tuple[Image, Array]]:
    """Crops of one screenshot. A target's planes are: on the board, kind, shift in x and in y."""
    cells = _symbols(rng)
    side = int(rng.choice([16, 16, 18, 20, 22, 24, 26, 30, 36]))
    scene = screenshot(rng, ["".join(row) for row in cells], side, fonts=fonts)
    board, pixels = scene.board, scene.pixels
    hidden = dialog(rng, scene) if rng.random() < 0.06 else None
    if rng.random() < 0.08:
        kept = (board.corner + board.pitch * (board.size - rng.uniform(-2, 2, 2))).astype(int)
        pixels = pixels[: kept[1], : kept[0]]
    kinds = np.vectorize(lambda symbol: KINDS.index(MEANINGS[SYMBOLS.index(symbol)]))(cells)
    picture = Picture(pixels)
    for _ in range(2):
        mode = rng.choice(["on", "shifted", "off"], p=(0.77, 0.16, 0.07))
        scale = 1 + rng.normal(0, 0.02 if mode == "shifted" else 0.004, 2)
        if mode == "off":
            scale *= rng.choice([1 / 3, 0.5, 0.5, 2 / 3, 1.5, 2, 2, 3])
        stray = 4 if rng.random() < 0.15 else -2
        middle = rng.integers(-stray, board.size + stray + 1)
        middle = middle + (rng.normal(0, 0.035, 2) if mode == "on" else rng.uniform(-0.5, 0.5, 2))
        pitch = board.pitch * scale
        window = Window(board.corner + middle * board.pitch - CROP / 2 * pitch, pitch, np.full(2, CROP))
        centres = window.corner + (np.indices((CROP, CROP))[::-1].transpose(1, 2, 0) + 0.5) * pitch
        place = (centres - board.corner) / board.pitch
        index = np.floor(place).astype(int)
        shift = index + 0.5 - place
        inside = ((index >= 0) & (index < board.size)).all(axis=2) * float(mode != "off")
        kind = np.where(
            inside > 0, kinds[index[..., 1] % len(kinds), index[..., 0] % kinds.shape[1]], UNKNOWN
        )
        kind[np.abs(shift).max(axis=2) > 0.2] = UNKNOWN
        shown = ((pixels.shape[1::-1] - centres) / pitch + 0.5).min(axis=2)
        kind[shown < 0.85] = UNKNOWN
        inside[shown < 0.2] = 0
        if hidden:
            depth = (np.minimum(centres - hidden[0], hidden[0] + hidden[1] - centres) / pitch).min(axis=2)
            kind[depth > -0.35] = UNKNOWN
            inside[depth > -0.1] = 0
        yield sample(picture, window), np.dstack([inside, kind, shift]).astype(np.float32)


def _counterexample(rng: Generator) -> tuple[Image, Array]:
    side = int(rng.integers(14, 28))
    window = Window(rng.uniform(0, side, 2) * rng.integers(2), np.full(2, side), np.full(2, CROP))
    target = np.tile(np.array([0, UNKNOWN, 0, 0], np.float32), (CROP, CROP, 1))
    return sample(Picture(decoy(rng, CROP + 2, side)), window), target


def batches(rng: Generator, fonts: tuple[Path, ...]) -> Iterator[tuple[Any, Any]]:
    """Rendering costs as much as learning, so each crop is shown a few times, in other colours."""
    pool: list[tuple[Image, Array]] = []
    while True:
        pool = pool[-POOL:] + [example for _ in range(FRESH) for example in _examples(rng, fonts)]
        if rng.random() < 0.35:
            pool.append(_counterexample(rng))
        inputs, targets = [], []
        for index in rng.integers(len(pool), size=BATCH):
            pixels, target = pool[index]
            if rng.random() < 0.5:
                gain = rng.uniform(0.7, 1) * (-1 if rng.random() < 0.3 else 1)
                mix = np.c_[gain * np.eye(3)[rng.permutation(3)], 128 * (1 - gain) + rng.normal(0, 8, 3)]
                pixels = cv2.transform(pixels, mix)
            inputs.append(features(pixels))
            targets.append(target)
        yield torch.from_numpy(np.stack(inputs)), torch.from_numpy(np.stack(targets))


def loss_of(outputs: Any, targets: Any) -> Any:
    inside, kind, turn = targets[..., 0], targets[..., 1].long(), 2 * torch.pi * targets[..., 2:]
    shift = torch.cat([turn.cos(), turn.sin()], 3).permute(0, 3, 1, 2)
    weight = torch.ones(len(KINDS))
    weight[[BLANK, COVERED]] = 0.4  # common, and out of reach where no number is near
    return (
        functional.binary_cross_entropy_with_logits(outputs[:, 0], inside)
        + 0.5 * ((outputs[:, 1:5] - shift).square().sum(1) * inside).mean()
        + 1.5 * functional.cross_entropy(outputs[:, 5:], kind, weight, ignore_index=UNKNOWN)
    )


def find_fonts(folder: Path) -> tuple[Path, ...]:
    """Upright faces that are not hairlines."""
    unfit = ("italic", "oblique", "thin", "hairline", "extralight")
    return tuple(
        sorted(f for f in folder.rglob("*.[ot]tf") if not any(word in f.name.lower() for word in unfit))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder of Latin fonts; docs/mines.md lists them")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--output", type=Path, default=MODEL)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    torch.set_num_threads(1)
    model = network()
    stream = batches(np.random.default_rng(options.seed), find_fonts(options.fonts))
    fit(model, stream, loss_of, steps=options.steps)
    export(model, torch.zeros(1, 4, CROP * SIDE, CROP * SIDE), options.output)


if __name__ == "__main__":
    main()
