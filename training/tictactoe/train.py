"""Remakes the three shipped models: `python -m training.tictactoe.train`.

Name stages (sheets, finder, reader, close-ups, pieces) to run them one at a time. The renderings wait in
`--samples`.
"""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import chain, islice
from multiprocessing import Pool as Processes
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
import torch
from numpy.lib.format import open_memmap
from torch.nn import functional

from arrowoutd.games.tictactoe import views
from arrowoutd.games.tictactoe.views import FINDER_PITCH, FINDER_STRIDE, PITCH, SIDE, VIEW_MESH, Content
from arrowoutd.vision.picture import Array
from training import trainer
from training.deck import Deck
from training.tictactoe import samples
from training.tictactoe.samples import INPUT_STEP, UNKNOWN, WINDOW
from training.trainer import Residual, Shared, convolution

Module: Any = torch.nn.Module


def finder() -> Any:
    """For every eighth pixel: is a board centred near here, and its place, size, stretch and turn."""
    return torch.nn.Sequential(
        # Blocks of 4x4 pixels as channels: a single channel is slow to convolve.
        torch.nn.PixelUnshuffle(4),
        convolution(16, 32, 2),
        convolution(32, 48, 3, 2),
        Residual(48),
        Residual(48, dilation=2),
        convolution(48, 64, 1),
        torch.nn.Conv2d(64, 8, 1),
    )


class Reader(Module):  # type: ignore[misc]
    """One row for each view, as `views.split_reading` takes it apart."""

    def __init__(self) -> None:
        super().__init__()
        self.trunk = torch.nn.Sequential(
            convolution(4, 16, 4, 2, 1),
            convolution(16, 32, 4, 2, 1),
            convolution(32, 48, 4, 2, 1),
            Residual(48),
        )
        self.cells = torch.nn.Sequential(convolution(48, 64, 5, 3, 1), Residual(64))
        self.contents = torch.nn.Conv2d(64, len(Content), 1)
        self.board = torch.nn.Sequential(
            convolution(64, 48, 3, 1, 0), convolution(48, 48, 3, 1, 0), torch.nn.Conv2d(48, 1, 1)
        )
        self.corners = torch.nn.Sequential(
            convolution(48, 32, 6, 3, 0), Residual(32), torch.nn.Conv2d(32, 2, 1)
        )

    def forward(self, pixels: Any) -> Any:
        features = self.trunk(pixels)
        cells = self.cells(features)
        parts = self.board(cells), self.contents(cells)[:, :, 1:4, 1:4], self.corners(features)
        return torch.cat([part.flatten(1) for part in parts], 1)


def pieces() -> Any:
    """What each of the nine close-ups holds. The others show the board's grain and its kind of piece."""
    return torch.nn.Sequential(
        convolution(6, 32, 4, 2, 1),
        convolution(32, 48, 3, 2),
        Residual(48),
        convolution(48, 64, 4, 2, 1),
        Residual(64),
        convolution(64, 96, 4, 2, 1),
        convolution(96, 96, 3, 3, 0),
        Shared(96),
        Shared(96),
        torch.nn.Conv2d(96, len(Content), 1),
    )


def render_sheets(folder: Path, count: int, seed: int) -> None:
    finder, reader = (
        open_memmap(folder / f"{name}.npy", "w+", kind, (count,))
        for name, kind in (("finder", samples.FINDER_SAMPLE), ("reader", samples.READER_SAMPLE))
    )
    with Processes(initializer=cv2.setNumThreads, initargs=(1,)) as processes:
        runs = processes.imap(samples.sheet_samples, range(seed << 20, (seed + 1) << 20))
        for index, both in enumerate(islice(chain.from_iterable(runs), count)):
            finder[index], reader[index] = both


def render_close_ups(folder: Path, count: int, seed: int) -> None:
    stored = open_memmap(folder / "pieces.npy", "w+", samples.PIECES_SAMPLE, (count,))
    with Processes() as processes:
        seeds = range(seed << 20, (seed << 20) + count)
        for index, sample in enumerate(processes.imap(samples.pieces_sample, seeds, 64)):
            stored[index] = sample


def batches(path: Path, size: int, seed: int) -> Iterator[tuple[Any, list[Array]]]:
    """Shuffled, and mirrored in one of the square's eight ways. Yields pixels, and the labels that follow."""
    stored = np.load(path)
    pixels, is_board, meshes, *contents = (stored[field] for field in stored.dtype.names)
    random, last = np.random.default_rng(seed), pixels.shape[-1] - 1
    while True:
        for chosen in random.permutation(len(pixels))[: len(pixels) // size * size].reshape(-1, size):
            shown, mesh, grids = (
                torch.from_numpy(pixels[chosen]),
                meshes[chosen],
                [c[chosen] for c in contents],
            )
            for flip in random.random(2) < 0.5, random.random(2) < 0.5:
                if flip[0]:
                    shown, mesh, grids = (
                        shown.flip(2),
                        mesh.conj()[:, ::-1] + 1j * last,
                        [g[:, ::-1] for g in grids],
                    )
                if flip[1]:
                    shown, mesh, grids = shown.mT, 1j * mesh.conj().mT, [g.mT for g in grids]
            shown = shown.contiguous(memory_format=torch.channels_last).float().mul_(INPUT_STEP)
            yield shown, [is_board[chosen], mesh, *grids]


def train_pieces(folder: Path, steps: int, seed: int, path: Path, go_on: bool) -> None:
    stored = np.load(folder / "pieces.npy", "r")
    rng, known = Random(seed), np.flatnonzero((stored["contents"] != UNKNOWN).any(1))
    deck = Deck(len(known), rng, least=0.35, most=1.5)

    def drawn() -> Iterator[tuple[Array, Array]]:
        while True:
            shown = [_any_way_up(rng, stored[k]) for k in known[deck.draw(12)]]
            yield np.stack([cells for cells, _ in shown]), np.stack([contents for _, contents in shown])

    def losses(scores: Any, contents: Array) -> Any:
        wanted = torch.from_numpy(contents)
        return functional.cross_entropy(scores, wanted, ignore_index=UNKNOWN, reduction="none").mean((1, 2))

    torch.manual_seed(seed)
    trainer.fit_on_bytes(pieces(), drawn(), deck, losses, steps, path, go_on)


def _any_way_up(rng: Random, sample: Array) -> tuple[Array, Array]:
    cells, contents = sample["pixels"], sample["contents"].reshape(3, 3)
    if rng.random() < 0.5:
        cells, contents = cv2.transpose(cells), contents.T
    for axis in (0, 1):
        if rng.random() < 0.5:
            cells, contents = cv2.flip(cells, axis), np.flip(contents, axis)
    return views.pieces_input(cells), contents


def finder_loss(output: Any, labels: list[Array]) -> Any:
    is_board, mesh = labels
    across, down = np.array([views.cell_sides(one) for one in mesh]).T[..., None, None]
    area = np.abs((across.conj() * down).imag)
    places = FINDER_STRIDE * np.arange(output.shape[-1])
    offset = (mesh[:, 1:3, 1:3].mean((1, 2), keepdims=True) - (places + 1j * places[:, None])) / FINDER_STRIDE
    # Neither depends on which side is called the first, nor on which way it points.
    stretch, turn = (across**2 + down**2) / area, (across * down / np.abs(across * down)) ** 2
    size = np.log2(area**0.5 / FINDER_PITCH)
    wanted = np.broadcast_arrays(
        offset.real, offset.imag, size, stretch.real, stretch.imag, turn.real, turn.imag
    )
    distance = np.where(is_board[:, None, None], np.abs(offset), np.inf)
    hit, near = torch.from_numpy(distance < 0.72).float(), torch.from_numpy(distance < 1.05).float()
    presence = functional.binary_cross_entropy_with_logits(
        output[:, 0], hit, 1 + hit - (near - hit), reduction="sum"
    )
    errors = functional.smooth_l1_loss(
        output[:, 1:], torch.from_numpy(np.stack(wanted, 1)).float(), reduction="none", beta=0.1
    )
    weights = torch.tensor([2, 2, 2, 0.7, 0.7, 1, 1])[:, None, None]
    return (0.7 * presence + 0.4 * (errors * weights * near[:, None]).sum()) / len(mesh)


def reader_loss(output: Any, labels: list[Array]) -> Any:
    is_board, mesh, contents = labels
    board, scores, shifts = views.split_reading(output)
    truth, shift = torch.from_numpy(is_board).float(), (mesh - VIEW_MESH) / PITCH
    wanted = torch.from_numpy(np.stack([shift.real, shift.imag], 1)).float()
    errors = functional.smooth_l1_loss(shifts, wanted, reduction="none", beta=0.03).mean((1, 2, 3))
    return (
        0.5 * functional.binary_cross_entropy_with_logits(board, truth)
        + 1.5 * functional.cross_entropy(scores, torch.from_numpy(contents.copy()), ignore_index=UNKNOWN)
        + 5 * (errors * truth).mean()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", default=["sheets", "finder", "reader", "close-ups", "pieces"])
    parser.add_argument("--samples", type=Path, default=Path(tempfile.gettempdir()) / "arrowoutd-tictactoe")
    parser.add_argument("--models", type=Path, default=Path(views.__file__).parent)
    parser.add_argument("--sheets", type=int, default=150_000, help="70 kB of disk each")
    parser.add_argument("--close-ups", type=int, default=160_000, help="60 kB of disk each")
    parser.add_argument("--finder-steps", type=int, default=14_000)
    parser.add_argument("--reader-steps", type=int, default=22_000)
    parser.add_argument("--pieces-steps", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--go-on", action="store_true", help="from the pieces model that is in --models")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    options.samples.mkdir(parents=True, exist_ok=True)
    if "sheets" in options.stages:
        render_sheets(options.samples, options.sheets, options.seed)
    for name, build, loss, steps, size, shape in (
        ("finder", finder, finder_loss, options.finder_steps, 40, (1, 1, WINDOW, WINDOW)),
        ("reader", Reader, reader_loss, options.reader_steps, 32, (1, 4, SIDE, SIDE)),
    ):
        if name in options.stages:
            torch.manual_seed(options.seed)
            model = build()
            data = batches(options.samples / f"{name}.npy", size, options.seed)
            trainer.fit(model, data, loss, steps=steps, rate=6e-3)
            trainer.export(model, torch.zeros(shape), options.models / f"{name}.onnx")
    if "close-ups" in options.stages:
        render_close_ups(options.samples, options.close_ups, options.seed)
    if "pieces" in options.stages:
        train_pieces(
            options.samples, options.pieces_steps, options.seed, options.models / "pieces.onnx", options.go_on
        )


if __name__ == "__main__":
    main()
