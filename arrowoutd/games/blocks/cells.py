"""Tells blocks from empty cells, by looks learnt from the picture itself."""

from dataclasses import dataclass

import cv2
import numpy as np

from arrowoutd.games.blocks.board import BOX
from arrowoutd.games.blocks.grid import Grid, chains, lines
from arrowoutd.vision.measure import percentile, strongest
from arrowoutd.vision.picture import Array, Picture

CELL = 20
CLEAR = 0.85
"""A cell that looks empty over this share has nothing on it but sparks."""
_FACE = slice(3, CELL - 3)
"""The part of a cell that is clear of the lines around it."""


@dataclass(frozen=True, eq=False)
class Look:
    """Cells that look alike and might be the empty ones."""

    members: Array
    tones: Array
    """0 or 1 for each cell: some boards shade alternate boxes, or are chequered."""


@dataclass(frozen=True)
class Verdicts:
    """One entry for each cell, row by row."""

    filled: Array
    doubtful: Array
    bare: Array
    """The share of the cell that shows the empty look."""
    seamless: int
    """Pairs of neighbours, other than empty cells, with no line between them."""

    @property
    def covered(self) -> int:
        """How many cells that are not blocks have something over them."""
        return int((~self.filled & (self.bare <= CLEAR)).sum())


class Cells:
    def __init__(self, picture: Picture, board: Grid, contrast: float) -> None:
        self.size, self.contrast = board.rows, contrast
        image = board.sample(picture, CELL).astype(np.float32)
        self.patches = cut(image, CELL)
        self.faces = self.patches[:, _FACE, _FACE]
        self.colours = face_colours(self.patches)
        upright, level = lines(picture, board)
        sides = np.stack([upright[:, :-1], upright[:, 1:], level[:-1], level[1:]]).reshape(4, -1)
        inwards = _inwards(self.patches)
        rims = strongest(inwards[:, :, :2] - inwards[:, :, 3:4]).max(axis=2)
        self.outlined = ((sides > 0.5) | (rims > contrast)).sum(axis=0) >= 3
        self.unruled = ((sides < 0.2) & (rims < contrast / 2)).reshape(4, self.size, self.size)
        self.y, self.x = np.divmod(np.arange(self.size**2), self.size)
        self.groups = _alike(
            cut(cv2.resize(image, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), 5), contrast
        )
        self.repeated = np.bincount(self.groups)[self.groups] > 1

    def looks(self) -> list[Look]:
        """Every look that several cells share."""
        groups = [self.groups == label for label in np.flatnonzero(np.bincount(self.groups) > 1)]
        plain = np.zeros(len(self.groups), int)
        found = [self._two_toned(members, groups) or Look(members, plain) for members in groups]
        return list({look.members.tobytes(): look for look in found}.values())

    def _two_toned(self, members: Array, groups: list[Array]) -> Look | None:
        for step in (1, BOX) if self.size == BOX * BOX else (1,):
            tones = (self.x // step + self.y // step) % 2
            if members.sum() < self.size or np.ptp(tones[members]):
                continue
            colour = self.colours[members].mean(axis=0)
            others = [group for group in groups if (tones[group] != tones[members][0]).all()]
            gaps = [strongest(self.colours[group].mean(axis=0) - colour) for group in others]
            if others:
                return Look(members | others[int(np.argmin(gaps))], tones)
        return None

    def judge(self, empty: Look) -> Verdicts:
        expected = self._expected(empty)
        errors = strongest(self.patches - expected)
        face_errors = errors[:, _FACE, _FACE]
        tolerance = max(self.contrast, 2 * percentile(face_errors[empty.members], 80))
        bare = (face_errors < tolerance).mean(axis=(1, 2))
        distance = np.median(face_errors[:, ::2, ::2], axis=(1, 2))
        # Some themes draw a block as a bright ring round an empty face.
        ringed = _inwards(errors[..., None])[:, :, 1:3, 0].max(axis=2).min(axis=0) > 3 * tolerance
        blocks = ((distance > 2.5 * tolerance) | ringed) & ~empty.members
        like_block = self._like_other_blocks(blocks, face_errors > tolerance, tolerance)
        # A block mirrors itself, badge and all; what happens to lie over a cell does not.
        mirrored = (strongest(self.faces - self.faces[:, :, ::-1]) < 2 * tolerance).mean(axis=(1, 2)) > 0.6
        if (found := self._relief(blocks, empty.members)) is None:
            whole = (like_block > 0.2 + 2 * bare) | (bare < 0.15) & mirrored
            filled = blocks & (bare < 0.3) & self.outlined & whole
            vacant = (bare > CLEAR) | (bare > 0.4) & (like_block < 0.15)
        else:
            relief, smooth = found
            # A glow tints an empty cell, but gives it no bevel.
            tinted = (errors[:, 1:-1, 1:-1] < 0.5 * percentile(distance[blocks], 25)).mean(axis=(1, 2))
            other_pattern = blocks & (tinted < 0.1) & self.outlined & (self.repeated | mirrored & ~smooth)
            filled = (relief > 0.55) & ((bare < 0.4) | ringed) | other_pattern
            # An even patch with sharp rims is a dull block rather than a tint.
            solid = (strongest(self.faces - self.colours[:, None, None]) < tolerance).mean(axis=(1, 2)) > 0.6
            solid &= bare < 0.5
            shows = (np.maximum(bare, tinted) > 0.15) & (like_block < 0.2) & (smooth | ~solid)
            vacant = (relief < 0.4) & ((bare > CLEAR) | shows)
            bare = np.where(vacant & smooth, np.maximum(bare, tinted), bare)
        # A badge can spoil a ring's symmetry, but the empty face still shows round it.
        vacant &= ~(ringed & (mirrored | (bare > 0.1)))
        # A caption's panel can line up with the cells, but it runs on from one to the next.
        caption = filled & ~self.repeated & (self._seamless(filled) > 0)
        seamless = int(self._seamless(~empty.members).sum()) // 2
        return Verdicts(filled & ~vacant, (filled == vacant) | caption, bare, seamless)

    def marks_no_boxes(self, empty: Array) -> bool:
        """Whether empty neighbours look the same across a box's border as within: no shade or bolder line."""
        left, right, top, bottom = _inwards(self.patches)
        for place, step, before, after in ((self.x, 1, right, left), (self.y, self.size, bottom, top)):
            cells = np.flatnonzero(empty & np.roll(empty, -step) & (place < self.size - 1))
            first, second, border = before[cells], after[cells + step], place[cells] % BOX == BOX - 1
            if border.all() or not border.any():
                return False
            # The line is taken whole, so that it does not matter where the pixels fall on it.
            line = (first[:, :2] + second[:, :2]).mean(axis=1) / 2
            seams = np.hstack([line, np.abs(first[:, CELL // 2] - second[:, CELL // 2])])
            if np.abs(seams[border].mean(axis=0) - seams[~border].mean(axis=0)).max() > self.contrast / 3:
                return False
        return True

    def _seamless(self, cells: Array) -> Array:
        """For each of these cells, how many others it meets with no line between them, as under a dialog."""
        left, right, top, bottom = self.unruled & cells.reshape(self.size, self.size)
        across, down = right[:, :-1] & left[:, 1:], bottom[:-1] & top[1:]
        counts = np.zeros((self.size, self.size), int)
        for side, joined in (
            (counts[:, :-1], across),
            (counts[:, 1:], across),
            (counts[:-1], down),
            (counts[1:], down),
        ):
            side += joined
        return counts.ravel()

    def _expected(self, empty: Look) -> Array:
        """Each cell as it would be if empty: the usual pattern, in the colour of the empty cells nearby."""
        members = empty.members
        distance = (self.x[:, None] - self.x[members]) ** 2 + (self.y[:, None] - self.y[members]) ** 2
        weights = (1e-6 + (empty.tones[:, None] == empty.tones[members])) / (1.0 + distance) ** 2
        colours = (weights @ self.colours[members] / weights.sum(axis=1, keepdims=True)).astype(np.float32)
        pattern = (self.patches[members] - self.colours[members, None, None]).mean(axis=0)
        return pattern + colours[:, None, None]  # type: ignore[no-any-return]

    def _relief(self, blocks: Array, empties: Array) -> tuple[Array, Array] | None:
        """The share of the blocks' bevel or pattern that each cell shows, and whether it is smooth there.

        None where the blocks share no pattern that the empty cells lack.
        """
        if blocks.sum() < 3:
            return None
        inner = self.patches[:, 1:-1, 1:-1]
        steps = (inner[:, 1:-1, 2:] - inner[:, 1:-1, :-2], inner[:, 2:, 1:-1] - inner[:, :-2, 1:-1])
        colour_slopes = np.hstack([step.reshape(len(inner), -1, 3) for step in steps])
        slopes = colour_slopes @ np.ones(3, np.float32)
        usual = np.median(slopes[blocks], axis=0)
        marked = np.abs(usual) > max(self.contrast, 0.3 * percentile(np.abs(usual), 97))
        if marked.sum() < CELL:
            return None
        relief = (slopes[:, marked] / usual[marked] > 0.25).mean(axis=1)
        if percentile(relief[blocks], 25) < 0.7 or percentile(relief[empties], 90) > 0.2:
            return None
        there = colour_slopes[:, marked]
        return relief, (strongest(there - there[empties].mean(axis=0)) < self.contrast).mean(axis=1) > 0.7

    def _like_other_blocks(self, blocks: Array, covered: Array, tolerance: float) -> Array:
        """The largest share of each cell that is covered, and in the colour of some repeated block."""
        faces, covered = self.faces[:, ::2, ::2], covered[:, ::2, ::2]
        share = np.zeros(len(blocks))
        for label in np.unique(self.groups[blocks & self.repeated]):
            same = strongest(faces - faces[self.groups == label].mean(axis=0)) < 1.5 * tolerance
            share = np.maximum(share, (same & covered).mean(axis=(1, 2)))
        return share


def cut(image: Array, cell: int) -> Array:
    """An image as its cells, row by row: shape (cells, cell, cell, channels)."""
    tiles = image.reshape(image.shape[0] // cell, cell, image.shape[1] // cell, cell, -1)
    return tiles.swapaxes(1, 2).reshape(-1, cell, cell, tiles.shape[-1])


def face_colours(patches: Array) -> Array:
    return np.median(patches[:, 4:-4:2, 4:-4:2].reshape(len(patches), -1, 3), axis=1)


def _inwards(patches: Array) -> Array:
    """Each cell's profile from its left, right, top and bottom: shape (4, cells, CELL, channels)."""
    across, down = patches[:, 5:-5].mean(axis=1), patches[:, :, 5:-5].mean(axis=2)
    return np.stack([across, across[:, ::-1], down, down[:, ::-1]])


def _alike(thumbnails: Array, contrast: float) -> Array:
    """A label for each cell. Likeness is chained, so that a gradient across the board stays one group."""
    taper = np.array([0.25, 1, 1, 1, 0.25])
    weights = np.outer(taper, taper)
    vectors = (thumbnails * np.sqrt(weights / weights.sum())[..., None]).reshape(len(thumbnails), -1)
    lengths = (vectors**2).sum(axis=1)
    return chains(lengths[:, None] + lengths - 2 * vectors @ vectors.T < contrast**2)
