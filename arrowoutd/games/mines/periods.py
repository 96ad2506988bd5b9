"""Where a picture repeats in both directions, and at what pitch: the places worth a closer look."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from arrowoutd.vision.picture import Array, Picture

THUMBNAIL = 1000
BAND = 32
SPAN = 2 * BAND
"""A patch is SPAN samples a side, and patches overlap by half. Each level halves the samples."""
PITCHES = np.geomspace(3.8, 14, 53, dtype=np.float32)
STRETCH = 9
"""Steps of PITCHES by which a cell's height may differ from its width: a quarter."""
STRONG_EDGE = 30
"""Grey levels. Edges count as no stronger than this, so that a faint chequer has its say."""
FAINT_EDGE = 2
"""Grey levels that are no edge. The even steps of a gradient, or of JPEG's blocks, outdo a board's repeat."""
LEAST_SCORE, LEAST_FURTHER_SCORE = 0.17, 0.24
"""A board that repeats only faintly is sought only where nothing else in the picture repeats better."""


@dataclass(frozen=True)
class Seed:
    """In the picture's pixels, as (x, y) pairs: the best patch's centre, and the repeating area around it."""

    centre: Array
    pitch: Array
    first: Array
    end: Array


@cache
def _tables(detail: int) -> tuple[Array, Array]:
    """From a patch's profile to its spectrum, and from its power to its likeness to itself a pitch on."""
    cycles = np.arange(4, SPAN * detail) / (2 * SPAN)
    angles = 2 * np.pi * np.outer(np.arange(SPAN * detail) / detail, cycles)
    waves = np.hstack([np.cos(angles), np.sin(angles)])
    waves = (waves - waves.mean(axis=0)) * np.sqrt(np.hanning(SPAN * detail + 2)[1:-1, None]) / detail
    turns = 2 * np.pi * np.outer(cycles, PITCHES)
    # What also repeats at half the pitch is more likely to have that pitch.
    comb = 0.6 * np.cos(turns) + 0.5 * np.cos(2 * turns) - 0.25 * np.cos(turns / 2)
    comb *= np.outer(cycles, PITCHES) > 0.6
    return waves.astype(np.float32), comb.astype(np.float32)


def _likeness(bands: Array, detail: int) -> Array:
    """Bands of edge strength, with `detail` values a sample, to patches across x patches along x PITCHES."""
    waves, comb = _tables(detail)
    span, stride, length = SPAN * detail, BAND * detail, bands.shape[1]
    padded = _extended(bands, len(bands) < 2, max(span - length, -length % stride))
    halves = np.sqrt(padded[:-1] + padded[1:]).reshape(len(padded) - 1, -1, stride)
    patches = np.concatenate([halves[:, :-1], halves[:, 1:]], axis=2)
    spectrum = np.square(patches.reshape(-1, span) @ waves)
    power = spectrum[:, : len(comb)] + spectrum[:, len(comb) :]
    return np.asarray(power @ comb / (power.sum(axis=1, keepdims=True) + 60)).reshape(*patches.shape[:2], -1)


def _bands(edges: Array) -> Array:
    """The mean of every BAND rows."""
    rows = [
        cv2.reduce(edges[top : top + BAND], 0, cv2.REDUCE_SUM, dtype=cv2.CV_32S)
        for top in range(0, len(edges), BAND)
    ]
    return np.vstack(rows).astype(np.float32) / BAND


def _extended(bands: Array, rows: int, columns: int) -> Array:
    return cv2.copyMakeBorder(bands, 0, int(rows), 0, columns, cv2.BORDER_REPLICATE)


def _halved(bands: Array, along: int) -> Array:
    even = _extended(bands, len(bands) % 2, bands.shape[1] % along)
    return cv2.resize(even, None, fx=1 / along, fy=0.5, interpolation=cv2.INTER_AREA)


def _edges(grey: Array) -> Array:
    steps = cv2.absdiff(grey, cv2.copyMakeBorder(grey[:, :-1], 0, 0, 1, 0, cv2.BORDER_REPLICATE))
    cv2.threshold(steps, FAINT_EDGE, 0, cv2.THRESH_TOZERO, steps)
    return cv2.threshold(steps, STRONG_EDGE, 0, cv2.THRESH_TRUNC, steps)[1]


def _sharpened(bands: Array, along: slice, across: slice, pitch: float) -> float:
    """The pitch, to a fraction of a cell over the whole area."""
    profile = bands[across.start // BAND : -(-across.stop // BAND), along].sum(axis=0)
    length = 1 << (16 * len(profile)).bit_length()
    strength = np.abs(np.fft.rfft((profile - profile.mean()) * np.hanning(len(profile)) ** 0.5, length))
    pitches = pitch * np.linspace(0.95, 1.05, 201)
    harmonics = np.outer(np.arange(1, 6), length / pitches)
    return float(
        pitches[np.interp(harmonics, np.arange(len(strength)), strength, right=0).sum(axis=0).argmax()]
    )


def seeds(picture: Picture) -> Iterator[Seed]:
    """Best first."""
    thumbnail, scale = picture.within(THUMBNAIL)
    if min(thumbnail.shape[:2]) < SPAN // 2:
        return
    grey = cv2.cvtColor(thumbnail, cv2.COLOR_BGR2GRAY)
    finest = across, down = _bands(_edges(grey)), _bands(_edges(cv2.transpose(grey)))
    scores, heights, detail = [], [], 1
    while min(across.shape[1], down.shape[1]) >= 5 * PITCHES[0] * detail:
        wide, tall = _likeness(across, detail), _likeness(down, detail).transpose(1, 0, 2)
        stretched = cv2.dilate(tall.reshape(-1, len(PITCHES)), np.ones((1, 2 * STRETCH + 1), np.uint8))
        scores.append(np.minimum(wide, np.maximum(tall, 0.7 * stretched.reshape(tall.shape))))
        heights.append(tall)
        # Digits can cancel the lowest harmonic of a chequer, so the coarser levels keep the higher ones.
        across, down, detail = _halved(across, detail), _halved(down, detail), 2

    left, least = [score.copy() for score in scores], LEAST_SCORE
    while True:
        level = int(np.argmax([score.max() for score in left]))
        row, column, step = (int(i) for i in np.unravel_index(left[level].argmax(), left[level].shape))
        best = left[level][row, column, step]
        if best < least:
            return
        apart = np.abs(np.arange(len(PITCHES)) - step)
        step_down = (heights[level][row, column] * np.where(apart <= 1, 1, 0.7) * (apart <= STRETCH)).argmax()
        alike = scores[level][..., max(step - 1, 0) : step + 2].max(axis=2) > 0.45 * best
        _, areas, boxes, _ = cv2.connectedComponentsWithStats(alike.astype(np.uint8))
        box, unit = boxes[areas[row, column]], BAND << level
        first, end = box[:2] * unit, np.minimum((box[:2] + box[2:4] + 1) * unit, grey.shape[::-1])
        xs, ys = slice(first[0], end[0]), slice(first[1], end[1])
        width, height = PITCHES[[step, step_down]] * 2**level
        pitch = np.array([_sharpened(finest[0], xs, ys, width), _sharpened(finest[1], ys, xs, height)])
        patch = np.array([column, row]) * unit
        centre = (patch + np.minimum(patch + 2 * unit, end)) / 2
        yield Seed(centre * scale, pitch * scale, first * scale, end * scale)
        least = LEAST_FURTHER_SCORE
        for other, score in enumerate(left):
            (x0, y0), (x1, y1) = np.maximum(first // (BAND << other) - 1, 0), end // (BAND << other) + 1
            score[y0:y1, x0:x1, np.abs(np.log(PITCHES * 2**other / width)) < 0.12] = 0
