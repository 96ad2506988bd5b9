"""Finds the board: a square lattice of 8 to 10 cells a side that stops at its own edges."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arrowoutd.games.blocks.board import SIZES
from arrowoutd.games.blocks.grid import Grid, lines
from arrowoutd.vision.measure import percentile, strongest
from arrowoutd.vision.picture import Array, Picture

_SMALLEST_PITCH = 5
"""In the thumbnail's pixels."""
_BAND = 4
"""Pixels along a line that are averaged before it is looked for."""
_LEAST_REPEAT = 0.17
_LEAST_RULED = 0.22
"""The strength, from 0 to 1, of a lattice's usual line in the thumbnail."""
_CLOSED = 0.7
"""The share of a further row that a line must close. The foot of a score can close half."""
_SAME_COLOUR = 10
"""Levels of 255."""
_STRETCHES = np.linspace(0.96, 1.04, 49)
_TRIES = 3
_REACH = 4
"""Cells by which the comb may have missed the board."""


def locate(picture: Picture) -> Grid | None:
    """The board, to within about a tenth of a cell."""
    # A board fills less of a desktop than of a phone.
    thumbnail, scale = picture.within(720 if picture.width > picture.height else 640)
    if min(thumbnail.shape[:2]) < 14 * _SMALLEST_PITCH:
        return None
    upright, level = _edges(thumbnail)
    guesses = [
        (score, pitch, start, end)
        for start, end in _windows(*thumbnail.shape[:2])
        for score, pitch in _pitches(
            upright[:, start:end].sum(axis=0), level[start // _BAND : end // _BAND].sum(axis=0)
        )
    ]
    for _, pitch, start, end in sorted(guesses, reverse=True)[:_TRIES]:
        # Each axis is searched only where the other has put the board, away from adverts and task bars.
        left = start + _comb(upright[:, start:end], pitch, 9)[0]
        if (rows := _ruling(level[_bands(left, pitch)], pitch)) is None:
            continue
        if (columns := _ruling(upright[_bands(rows[0], pitch)], pitch)) is None:
            continue
        (left, pitch_x), (top, pitch_y) = columns, rows
        rough = Grid(left * scale, top * scale, pitch_x * scale, pitch_y * scale, 8, 8)
        if board := _extent(picture, rough.grown(_REACH)):
            return board
    return None


def refine(picture: Picture, board: Grid) -> Grid:
    """Fits the lattice to the inner lines alone; the board's frame and the page pull the first fit."""
    cell, margin = 24, 6
    grey = cv2.cvtColor(board.sample(picture, cell)[margin:-margin, margin:-margin], cv2.COLOR_BGR2GRAY)
    fits = []
    for image in (grey, cv2.transpose(grey)):
        pitch = _spacing(image, cell, board.columns - 1)
        first, _ = _comb(_upright_edges(image), pitch, board.columns - 1, stretch=False)
        fits.append(((first + margin - pitch) / cell, pitch / cell))
    (x, stretch_x), (y, stretch_y) = fits
    if max(abs(x), abs(y)) > 0.35:
        return board
    return Grid(
        *board.point(x, y), board.pitch_x * stretch_x, board.pitch_y * stretch_y, board.columns, board.rows
    )


def _spacing(grey: Array, pitch: float, count: int) -> float:
    """The distance across, near that pitch, at which the image repeats.

    Edges are matched with their signs, since a comb can slide from a gap's edge to the gloss beside it.
    """
    bands = cv2.resize(grey, (grey.shape[1], 3 * count), interpolation=cv2.INTER_AREA).astype(np.float32)
    steps = np.diff(bands)
    length = cv2.getOptimalDFTSize(2 * steps.shape[1])
    power = np.square(np.abs(np.fft.rfft(steps / (np.abs(steps) + 8), length))).sum(axis=0)
    echo = np.fft.irfft(power, 8 * length)
    lags = np.rint(8 * pitch * np.outer(_STRETCHES, np.arange(1, count))).astype(int)
    return float(pitch * _STRETCHES[echo[lags].sum(axis=1).argmax()])


def _windows(height: int, width: int) -> list[tuple[int, int]]:
    """Ranges of columns. On a desktop, the game's window is found apart from the other windows."""
    span = round(0.6 * height)
    starts = np.linspace(0, width - span, min(9, round(2.3 * width / span) - 1)) if width > height else ()
    return [(0, width), *((int(start), int(start) + span) for start in starts)]


def _bands(start: float, pitch: float) -> slice:
    return slice(max(0, int(start / _BAND)), int((start + 8 * pitch) / _BAND))


def _edges(image: Array) -> tuple[Array, Array]:
    """Band by band, the upright edge before each column; and, transposed, the level edge above each row."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    return _upright_edges(grey), _upright_edges(cv2.transpose(grey))


def _upright_edges(grey: Array) -> Array:
    count = len(grey) // _BAND
    bands = grey[: count * _BAND].reshape(count, _BAND, -1).sum(axis=1, dtype=np.int16)
    steps = bands[:, 1:] - bands[:, :-1]
    # An edge must keep its sign through two bands, which text and noise seldom do.
    kept = np.maximum(np.minimum(steps[1:], steps[:-1]), -np.maximum(steps[1:], steps[:-1]))
    strength = np.maximum(kept, 0).astype(np.float32)
    # Every line that rises above the ground's grain counts alike, however faint.
    knee = 2 * _BAND + 12 * percentile(strength[::3, ::3], 60)
    return np.asarray(cv2.copyMakeBorder(strength / (strength + knee), 0, 0, 1, 1, cv2.BORDER_CONSTANT))


def _smooth(profile: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(profile[None], (2 * round(3 * sigma) + 1, 1), sigma).ravel()


def _pitches(across: Array, down: Array) -> Iterator[tuple[float, float]]:
    """The likeliest distances at which both profiles repeat, each after its score."""
    short = min(len(across), len(down))
    pitches = np.exp(np.arange(np.log(max(_SMALLEST_PITCH, short / 55)), np.log(short / 7.7), 0.007))
    lags = pitches[:, None] * np.arange(1, 6)
    scores = []
    for profile in (across, down):
        detail = _smooth(profile, 0.8) - _smooth(profile, short / 30)
        echo = np.correlate(detail, detail, "full")[len(detail) - 1 :]
        echo /= echo[0] + 1e-6
        at = np.arange(len(echo))
        score = (np.interp(lags, at, echo) - np.interp(lags - pitches[:, None] / 2, at, echo)).mean(axis=1)
        # A mirrored window may be stretched a little.
        scores.append(cv2.dilate(score[None], np.ones((1, 5)))[0] + 0.1 * score)
    both = np.sqrt(np.maximum(scores[0], 0) * np.maximum(scores[1], 0))
    least = max(_LEAST_REPEAT, 0.5 * both.max())
    for _ in range(2):
        best = int(both.argmax())
        if both[best] < least:
            return
        yield float(both[best]), float(pitches[best])
        both[max(0, best - 10) : best + 11] = 0


def _ruling(edges: Array, pitch: float) -> tuple[float, float] | None:
    """The first of nine lines and their spacing, unless most of them are not there."""
    first, spacing = _comb(edges, pitch, 9)
    nearby = cv2.dilate(edges.sum(axis=0)[None], np.ones((1, 2 * round(0.12 * spacing) + 1), np.uint8))[0]
    teeth = nearby.take(np.rint(first + spacing * np.arange(9)).astype(int), mode="clip")
    return (first, spacing) if percentile(teeth, 50) > _LEAST_RULED * len(edges) else None


def _comb(edges: Array, pitch: float, teeth: int, *, stretch: bool = True) -> tuple[float, float]:
    """The first tooth and the spacing of the comb, near that pitch, that gathers the most edge."""
    profile, margin = edges.sum(axis=0), round(pitch)
    ground, blank = _smooth(profile, 0.5 * pitch), np.zeros(margin, np.float32)

    def gathered(blur: float, spacings: Array) -> Array:
        ridges = np.concatenate([blank, _smooth(profile, max(0.7, blur * pitch)) - ground, blank])
        # The root keeps a bold frame from outvoting faint lines.
        ridges = np.sign(ridges) * np.sqrt(np.abs(ridges))
        fine = cv2.resize(ridges[None], None, fx=4, fy=1)[0]
        offsets = np.rint(4 * spacings[:, None] * np.arange(teeth)).astype(int)
        return sliding_window_view(fine, len(fine) - offsets.max())[offsets].sum(axis=1)  # type: ignore[no-any-return]

    # Any sharp edge that repeats gives the spacing. The line between two cells lies amid all the edges
    # of their gap and bevels, so the position comes from a blurred profile.
    spacing = np.array([pitch])
    if stretch:
        spacings = pitch * _STRETCHES[::2]
        spacing = spacings[[gathered(0.03, spacings).max(axis=1).argmax()]]
    return float((gathered(0.13, spacing).argmax() - 1.5) / 4 - margin), float(spacing[0])


def _extent(picture: Picture, area: Grid) -> Grid | None:
    """The square of the lattice that is outlined and ruled, if the ruling ends there."""
    upright, level = lines(picture, area)
    sums = cv2.integral(upright[:, 1:] + upright[:, :-1] + level[1:] + level[:-1])
    along_y, along_x = np.pad(upright.cumsum(0), ((1, 0), (0, 0))), np.pad(level.cumsum(1), ((0, 0), (1, 0)))
    squares, usual = [], 0.0
    for n in SIZES:
        ruled = (sums[n:, n:] - sums[:-n, n:] - sums[n:, :-n] + sums[:-n, :-n]) / 2
        sides, ends = along_y[n:] - along_y[:-n], along_x[:, n:] - along_x[:, :-n]
        outlined = sides[:, n:] + sides[:, :-n] + ends[n:] + ends[:-n]
        # A further row must be ruled more than half as well as the best part of the board.
        usual = usual or ruled.max() / (n * n)
        score = (ruled - 0.55 * usual * n * n + 1.5 * (outlined - 0.7 * 4 * n))[1:-1, 1:-1]
        y, x = divmod(int(score.argmax()), score.shape[1])
        squares.append((score[y, x], n, x + 1, y + 1))
    for _, n, x, y in sorted(squares, reverse=True):
        sides = upright[y - 1 : y + n + 1, x - 1 : x + n + 2]
        ends = level[y - 1 : y + n + 2, x - 1 : x + n + 1].T
        if (
            _is_ruled(sides)
            and _is_ruled(ends)
            and _stands_alone(picture, area.part(x, y, n, n), sides, ends)
        ):
            return area.part(x, y, n, n)
    return None


def _stands_alone(picture: Picture, board: Grid, sides: Array, ends: Array) -> bool:
    """Stripes or lettering on the page may fall in line, but they close no cells and have other colours."""
    goes_on = np.concatenate([_runs_on(sides), _runs_on(ends)])
    if not goes_on.any():
        return True
    closed = np.hstack([ends[1:-1, [0, -1]], sides[1:-1, [0, -1]]]).mean(axis=0) > _CLOSED
    return not (closed[goes_on].any() or _like_cells(picture, board)[goes_on].any())


def _like_cells(picture: Picture, board: Grid) -> Array:
    """Whether much of the line of cells above, below, left and right has the colours of the board's own."""
    cells = board.grown(1).sample(picture, 6).reshape(board.rows + 2, 6, -1, 6, 3)
    colours = cells[:, 2:4, :, 2:4].mean(axis=(1, 3))
    beyond = np.stack([colours[0], colours[-1], colours[:, 0], colours[:, -1]])[:, 1:-1, None]
    alike = strongest(beyond - colours[1:-1, 1:-1].reshape(-1, 3)).min(axis=2) < _SAME_COLOUR
    return np.asarray(alike.mean(axis=1) > 0.25)


def _runs_on(sides: Array) -> Array:
    """Whether the inner lines go on past each end."""
    by_row = sides[:, 2:-2].mean(axis=1)
    return np.asarray(by_row[[0, -1]] >= 0.6 * by_row[1:-1].mean())


def _is_ruled(sides: Array) -> bool:
    """Judges the lines of one direction, given with one more cell on every side."""
    drawn, by_row = sides[1:-1, 1:-1].mean(axis=0), sides[1:-1, 2:-2].mean(axis=1)
    inner = drawn[1:-1]
    ruled = inner.mean()
    # At half the true pitch, every other line is missing.
    evenly = min(inner[::2].mean(), inner[1::2].mean()) > 0.2 * ruled
    to_its_ends = by_row[[0, -1]].min() > 0.2 * ruled
    return bool(drawn[[0, -1]].min() > 0.45 and ruled > 0.25 and evenly and to_its_ends)
