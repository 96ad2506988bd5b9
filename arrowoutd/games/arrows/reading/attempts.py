"""Reads the picture on one lattice after another, and keeps the best reading."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

import numpy as np

from arrowoutd.games.arrows.reading.cells import VIEWS, read_cells
from arrowoutd.games.arrows.reading.choice import likely_lattices, ruled_lattices
from arrowoutd.games.arrows.reading.close import look_closely
from arrowoutd.games.arrows.reading.cuts import in_sight
from arrowoutd.games.arrows.reading.deadlocks import without_deadlocks
from arrowoutd.games.arrows.reading.doubt import Doubt
from arrowoutd.games.arrows.reading.doubts import find_doubts
from arrowoutd.games.arrows.reading.extent import FEW_ARROWS, LAST_ARROWS, SURE, Extent, grown, mask_of
from arrowoutd.games.arrows.reading.fit import on_its_own_lattice
from arrowoutd.games.arrows.reading.furniture import (
    with_bare_ground,
    with_furniture_pooled,
    with_strangers_ruled_out,
)
from arrowoutd.games.arrows.reading.ink import Ink, find_ink
from arrowoutd.games.arrows.reading.interface import find_extent
from arrowoutd.games.arrows.reading.lessons import shaky_ends, with_lessons
from arrowoutd.games.arrows.reading.paths import Path
from arrowoutd.games.arrows.reading.recognise import is_a_board
from arrowoutd.games.arrows.reading.scout import Survey
from arrowoutd.games.arrows.reading.sweep import swept_lattices
from arrowoutd.games.arrows.reading.twins import doubt_heads_without_twins, with_twins_vouching
from arrowoutd.games.arrows.settings import Settings
from arrowoutd.schema import Cell
from arrowoutd.vision.lattice import Lattice
from arrowoutd.vision.picture import Array, Picture

MOST_ATTEMPTS = 3
PROOF_OF_LATTICE = 60
"""With this many clear arrows, no other lattice will clear up a doubt."""
SECOND_LOOK = 4.5
"""The margin under which a path is looked at again in other views."""
MOST_SECOND_LOOKS = 400
AT_EASE, EASIER = 7.0, 2.0
SAME_PITCH = 0.08


@dataclass(frozen=True)
class Attempt:
    extent: Extent
    ink: Ink
    doubts: list[Doubt]
    ease: float
    """The least margin at the first look."""

    @property
    def is_settled(self) -> bool:
        """A few arrows near the edge may look cut off only because the lattice is too coarse."""
        return not self.doubts and not (self.extent.cut and len(self.extent.paths) <= LAST_ARROWS)

    @property
    def leaves_things_out(self) -> bool:
        """A few arrows may fit a false lattice, on which the others look like buttons."""
        return len(self.extent.paths) < FEW_ARROWS and bool(
            (self.extent.foreign & self.extent.playfield).any()
        )

    @property
    def may_be_too_coarse(self) -> bool:
        """A few short snakes pass for single cells at two or three times the pitch."""
        return 1 < len(self.extent.paths) < FEW_ARROWS and self.singles >= len(self.extent.paths) / 2

    @property
    def singles(self) -> int:
        return sum(len(path.cells) == 1 for path in self.extent.paths)

    @property
    def is_strained(self) -> bool:
        """Second looks can make a few arrows fit a false lattice. On the true one they need none."""
        return len(self.extent.paths) <= LAST_ARROWS and self.ease < AT_EASE

    @property
    def is_in_pieces(self) -> bool:
        """Doubts all over it are the mark of a false lattice."""
        return sum(int(doubt.spots.sum()) for doubt in self.doubts) > max(
            FEW_ARROWS, 0.8 * len(self.extent.clear)
        )

    @property
    def ends_the_search(self) -> bool:
        if self.is_settled and not (self.leaves_things_out or self.may_be_too_coarse or self.is_strained):
            return True
        return len(self.extent.clear) >= PROOF_OF_LATTICE and not self.is_in_pieces

    def improves_on(self, earlier: Attempt) -> bool:
        """A second lattice must not win by seeing less of what troubled the first."""
        if earlier.is_settled:
            is_better = self.is_settled and (
                _takes_in_what_was_foreign(self.extent, earlier.extent)
                or len(self.extent.sure) > len(earlier.extent.paths)
                or (earlier.may_be_too_coarse and self.singles < earlier.singles and self.ease > earlier.ease)
                or (earlier.is_strained and self.ease > earlier.ease + EASIER)
                or (earlier.is_strained and self.extent.least_margin > earlier.extent.least_margin + EASIER)
            )
            # A sure arrow that the first reading took for a button puts that reading in doubt.
            is_better |= (
                abs(self.extent.cells.lattice.mean_pitch / earlier.extent.cells.lattice.mean_pitch - 1)
                < SAME_PITCH
                and len(self.extent.sure) > len(earlier.extent.paths)
                and _takes_in_what_was_foreign(self.extent, earlier.extent)
            )
        elif earlier.is_in_pieces:
            is_better = not self.is_in_pieces
        else:
            is_better = self.is_settled or (bool(earlier.doubts) and not self.doubts)
        return is_better and _sees_all_of(self, earlier)


def best_attempt(picture: Picture, seen: Survey, settings: Settings) -> Attempt | None:
    best: Attempt | None = None
    readings: list[Extent] = []

    @cache  # half the pitch may be asked for twice
    def read_on(lattice: Lattice) -> Extent:
        return on_its_own_lattice(read_cells(picture, lattice))

    def lattices() -> Iterator[Lattice]:
        yield from islice(likely_lattices(picture, seen.nodes), MOST_ATTEMPTS)
        if best and len(best.extent.paths) < FEW_ARROWS:
            head = best.extent.cells.lattice.pixels(best.extent.clear[0].cells[0])
            yield from islice(ruled_lattices(picture, seen.nodes, head), MOST_ATTEMPTS - 1)
        if best and len(best.extent.paths) < FEW_ARROWS:
            yield from swept_lattices(best.extent)
        if best and best.may_be_too_coarse:
            yield from map(best.extent.cells.lattice.divided, (2, 3))

    for lattice in (found for found in lattices() if found.mean_pitch <= settings.max_pitch):
        readings.append(read_on(lattice))
        if attempt := _attempt(readings[-1], seen, settings, best):
            if best is None or attempt.improves_on(best):
                best = attempt
            if best.ends_the_search:
                break
    if best is None or best.doubts or (best.extent.is_ample and len(best.extent.paths) > LAST_ARROWS):
        return best
    # On too coarse a lattice, small bends and close neighbours go unseen.
    finer = read_on(best.extent.cells.lattice.divided(2))
    found = _short_of_the_cuts(finer, best.extent)
    gained = len(found) - sum(path.headed for path in best.extent.paths)
    if gained > 0 or _bends(found) > _bends(best.extent.sure):
        return _attempt(finer, seen, settings) if gained >= 0 else None
    if len(best.extent.paths) > LAST_ARROWS:
        return best
    # Second looks can make them fit a false pitch, when another showed them plainly at first sight.
    pitch = best.extent.cells.lattice.mean_pitch
    rivals = (other for other in readings if abs(other.cells.lattice.mean_pitch / pitch - 1) > 0.3)
    is_outdone = best.ease < SURE and any(len(other.sure) >= len(best.extent.paths) for other in rivals)
    is_sure = best.extent.least_margin > SECOND_LOOK and not is_outdone
    most_seen = max(len(_short_of_the_cuts(reading, best.extent)) for reading in readings)
    return best if is_sure and len(best.extent.paths) >= most_seen else None


def _short_of_the_cuts(other: Extent, extent: Extent) -> list[Path]:
    """The other reading's sure arrows, less those that this one hides or leaves without a head."""
    unknown = extent.hidden | (mask_of([p for p in extent.paths if not p.headed], extent.hidden.shape) > 0)
    places = (extent.cells.nearest(other.cells.lattice.pixels(np.array(path.cells))) for path in other.sure)
    return [path for path, (x, y) in zip(other.sure, places, strict=True) if not unknown[y, x].any()]


def _bends(arrows: list[Path]) -> int:
    """In their bodies, and at their heads."""
    bends = (
        a[0] != c[0] and a[1] != c[1]
        for path in arrows
        for a, c in zip(path.cells, path.cells[2:], strict=False)
    )
    return sum(bends) + sum(path.sort > 0 for path in arrows)


def _attempt(
    whole: Extent, seen: Survey, settings: Settings, earlier: Attempt | None = None
) -> Attempt | None:
    extent = in_sight(whole)
    ease = extent.least_margin
    if not (attempt := _checked(extent, ease, seen, settings)):
        return None
    # An icon that passed for an arrow may be all that makes the board seem to run off the screen.
    lone = [path for path in whole.paths if len(path.cells) == 1] if extent.cut else []
    doubted = _heads_in_doubt(earlier, extent)
    shaky = [path for path in extent.paths + lone if path.margin < SECOND_LOOK or path.cells[0] in doubted]
    spots = grown(
        np.any([mask_of(shaky, extent.hidden.shape), *(d.spots for d in attempt.doubts)], axis=0), 1
    )
    if not (spots.any() or shaky_ends(extent).any()) or len(shaky) > MOST_SECOND_LOOKS:
        return attempt
    cells = look_closely(extent.cells.with_second_looks(spots), spots, VIEWS)
    cells = with_twins_vouching(extent, with_lessons(extent, cells), spots)
    for weigh in (with_furniture_pooled, with_strangers_ruled_out, with_bare_ground):
        cells = weigh(replace(extent, cells=cells), spots)
    revised = in_sight(find_extent(without_deadlocks(extent, cells)))
    doubt_heads_without_twins(revised, (mask_of(shaky, spots.shape) > 0) | shaky_ends(extent))
    second = _checked(revised, ease, seen, settings)
    return second or (attempt if attempt.doubts else None)


def _heads_in_doubt(earlier: Attempt | None, extent: Extent) -> set[Cell]:
    """One view on a new lattice must not settle what four views left open on the last."""
    if earlier is None or earlier.is_in_pieces:
        return set()
    heads = [path.cells[0] for path in earlier.extent.paths if path.headed and path.margin < SURE]
    x, y = extent.cells.nearest(earlier.extent.cells.lattice.pixels(np.reshape(heads, (-1, 2))))
    return set(zip(x.tolist(), y.tolist(), strict=True))


def _checked(extent: Extent, ease: float, seen: Survey, settings: Settings) -> Attempt | None:
    if not is_a_board(extent):
        return None
    ink = find_ink(extent, settings)
    return Attempt(extent, ink, find_doubts(extent, ink, seen, settings), ease)


def _sees_all_of(attempt: Attempt, earlier: Attempt) -> bool:
    finer = earlier.extent.cells.lattice.mean_pitch / attempt.extent.cells.lattice.mean_pitch
    # A few arrows fit many finer lattices, on which the picture's edge only seems further away.
    # On much the same lattice, a cut vanishes only by chance.
    may_hide_a_cut = finer > 1.5 or (abs(finer - 1) < SAME_PITCH and not attempt.extent.cut)
    if earlier.extent.cut and not earlier.doubts and may_hide_a_cut and attempt.ease < earlier.ease + EASIER:
        return False
    extent = attempt.extent

    def at(mask: Array, spots: Array) -> Array:
        x, y = extent.cells.nearest(earlier.extent.cells.lattice.pixels(np.argwhere(spots)[:, ::-1]))
        return np.asarray(mask[y, x])

    gained = len(extent.clear) - len(earlier.extent.clear)
    # At half the pitch, snakes are the same, but one in flight seems at rest, and a deflector an arrow.
    if finer > 1.5 and len(earlier.extent.sure) >= max(FEW_ARROWS, 2 * gained):
        return False
    # There, too, a face's pointer passes for an arrow, and a long body for a border. But less easily.
    is_plain = earlier.extent.is_ample and not earlier.doubts
    if finer > 1.5 and attempt.ease < earlier.ease - EASIER and (is_plain or not gained):
        return False
    if not gained and not earlier.is_in_pieces:
        # On much the same lattice, a cover can vanish only by chance.
        covers = [earlier.extent.foreign, *(d.spots for d in earlier.doubts if d.code == "board_covered")]
        is_covered = (np.any(covers, axis=0) & earlier.extent.within()).any()
        if abs(finer - 1) < SAME_PITCH and earlier.extent.is_ample and is_covered:
            return False
        if any(at(extent.foreign & extent.playfield, doubt.spots).any() for doubt in earlier.doubts):
            return False
    return gained >= 0 and bool(at(grown(extent.taken, 1), earlier.extent.taken).all())


def _takes_in_what_was_foreign(extent: Extent, earlier: Extent) -> bool:
    x, y = earlier.cells.nearest(extent.cells.lattice.pixels(np.array([p.cells[0] for p in extent.clear])))
    return len(extent.clear) > len(earlier.clear) and bool(earlier.foreign[y, x].any())
