"""Square lattices: fitting one to points, and resampling a picture onto it."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from arrowoutd.schema import Point
from arrowoutd.vision.picture import Array, Image, Picture

MOST_STRETCH = 0.09
"""How far the two pitches may differ, as in a stretched screenshot."""


@dataclass(frozen=True)
class Lattice:
    origin: Point
    """The centre of cell (0, 0), with pixel centres at whole numbers."""
    pitch: Point

    @property
    def mean_pitch(self) -> float:
        return (self.pitch[0] + self.pitch[1]) / 2

    def pixels(self, cells: Array | Point) -> Array:
        return np.asarray(np.asarray(cells) * self.pitch + self.origin)

    def cells(self, pixels: Array | Point) -> Array:
        """Fractional cell coordinates."""
        return np.asarray((np.asarray(pixels) - self.origin) / self.pitch)

    def divided(self, times: int) -> Lattice:
        """Square cells, so many to one of these."""
        return Lattice(self.origin, (self.mean_pitch / times,) * 2)

    def from_cell(self, column: float, row: float) -> Lattice:
        """The same lattice, counted from that cell."""
        (x, y), (across, down) = self.origin, self.pitch
        return Lattice((float(x + column * across), float(y + row * down)), self.pitch)

    def is_like(self, other: Lattice, near: Point) -> bool:
        """Whether the two agree around a place."""
        cells = other.cells(self.pixels(self.cells(near).round()))
        return abs(self.mean_pitch / other.mean_pitch - 1) < 0.015 and bool(
            np.abs(cells - cells.round()).max() < 0.1
        )

    def refitted(self, cells: Array, pixels: Array, weights: Array) -> Lattice:
        """The least-squares lattice through the centres; where they are few, near square and near this.

        Each centre has one weight, or one for x and one for y.
        """
        weights = np.broadcast_to(weights.reshape(len(cells), -1), cells.shape)
        mean_cell, mean_pixel = (np.average(points, 0, weights) for points in (cells, pixels))
        spread = (weights * (cells - mean_cell) ** 2).sum(axis=0)
        slope = (weights * (cells - mean_cell) * (pixels - mean_pixel)).sum(axis=0)
        squareness, inertia = 6.0, 0.05
        system = np.diag(spread + inertia) + squareness * np.array([[1, -1], [-1, 1]])
        pitch = np.linalg.solve(system, slope + inertia * np.array(self.pitch))
        x, y = (mean_pixel - mean_cell * pitch).tolist()
        return Lattice((x, y), (float(pitch[0]), float(pitch[1])))

    def resample(
        self, picture: Picture, columns: int, rows: int, size: int, beyond: tuple[int, int, int]
    ) -> Image:
        """Those cells at `size` pixels each, from the halving that neither blurs nor aliases them."""
        times = max(0, math.ceil(math.log2(self.mean_pitch / (2 * size))))
        scale = 1 << times
        across, down = self.pitch[0] / size / scale, self.pitch[1] / size / scale
        left = (self.origin[0] + 0.5) / scale - 0.5 - (size - 1) / 2 * across
        top = (self.origin[1] + 0.5) / scale - 0.5 - (size - 1) / 2 * down
        return cv2.warpAffine(
            picture.halved(times),
            np.array([[across, 0, left], [0, down, top]]),
            (columns * size, rows * size),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderValue=beyond,
        )


def lattices_through(points: Array, weights: Array, guess: float) -> list[tuple[float, Lattice]]:
    """Lattices near a guessed pitch that the points lie on, best first, each with the weight it holds."""
    extent = max(float(np.ptp(points, axis=0).max()) / guess, 4)
    step = min(0.01, 0.1 / extent)
    logs = np.arange(-0.55, 0.6, step)
    pitches = guess * np.exp(logs)
    waves = [_waves(points[:, axis], weights, pitches) for axis in (0, 1)]
    across, down = (np.abs(wave) / weights.sum() for wave in waves)
    # Few points fit a stretched lattice by chance, so stretch has to earn its place.
    reach = int(MOST_STRETCH / step)
    penalty = np.minimum(1, np.abs(np.arange(-reach, reach + 1)) * step / 0.02) * (0.03 + 1 / len(points))
    stretched = np.lib.stride_tricks.sliding_window_view(np.pad(down, reach), 2 * reach + 1) - penalty
    partner = np.arange(len(logs)) + stretched.argmax(axis=1) - reach
    # A lattice of half the pitch holds the same points, so the coarser one is favoured.
    score = (across + stretched.max(axis=1)) / 2 * np.exp(-0.5 * ((logs - 0.03) / 0.6) ** 2)
    found: list[tuple[float, Lattice]] = []
    peaks = np.flatnonzero(np.diff((np.diff(score, prepend=0, append=0) > 0).astype(int)) < 0)
    for best in peaks[np.argsort(-score[peaks])][:3].tolist():
        if score[best] < 0.7 * score.max():
            break
        picks = (best, int(np.clip(partner[best], 0, len(logs) - 1)))
        x, y = (float(np.angle(waves[axis][k]) / math.tau * pitches[k]) for axis, k in enumerate(picks))
        lattice = Lattice((x, y), (float(pitches[picks[0]]), float(pitches[picks[1]])))
        for _ in range(2):
            cells = lattice.cells(points)
            misfit = np.abs(cells - cells.round()).max(axis=1)
            lattice = lattice.refitted(cells.round(), points, weights * np.exp(-((misfit / 0.22) ** 2)))
        if all(abs(lattice.mean_pitch / other.mean_pitch - 1) > 0.3 / extent for _, other in found):
            found.append((float(score[best] * weights.sum()), lattice))
    return found


def _waves(positions: Array, weights: Array, pitches: Array) -> Array:
    """The sum of the points' phases for each pitch."""
    unit = pitches[0] / 16
    bins, index = np.unique(np.round(positions / unit), return_inverse=True)
    angles = np.outer((math.tau * unit / pitches).astype(np.float32), bins.astype(np.float32))
    totals = np.bincount(index, weights).astype(np.float32)
    return np.asarray((np.cos(angles) * totals).sum(axis=1) + 1j * (np.sin(angles) * totals).sum(axis=1))
