"""Joins the cells into paths, by the rule that each has exactly one head, at an end.

Evidence is in logits. A reading costs the evidence that it overrules, and a path's margin is how much
more the next best reading of it would cost.
"""

import math
from dataclasses import dataclass
from operator import itemgetter

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import STEP, Direction
from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.schema import Cell
from arrowoutd.vision.net import lead
from arrowoutd.vision.picture import Array

Link = tuple[int, int]
DIRECTIONS = list(STEP)
STEPS = list(STEP.values())
DOUBTFUL = 5.0
"""Links with less evidence than this are tried both ways."""
MOST_OVERRULED = 3.5
SECOND_HEAD = 2.5
LOOK_AGAIN = 4.2
"""A margin that is enough for an answer, but only after a second look."""
BROKEN = 9.0
"""The cost of each fork or ring."""


@dataclass(eq=False)
class Path:
    cells: list[Cell]
    """Head first, where there is a head."""
    margin: float
    doubt: str
    """What the margin is about."""
    headed: bool = False
    direction: Direction = "N"

    @property
    def confidence(self) -> float:
        return 1 / (1 + math.exp(-max(self.margin, -30)))

    @property
    def sort(self) -> int:
        """The same for all heads that a game draws alike. On a body: its eighths of a turn from that."""
        (x, y), (dx, dy) = self.cells[0], STEP[self.direction]
        if len(self.cells) == 1:
            return -1 - (dx * dy != 0)
        behind = self.cells[1]
        turn = (STEPS.index((dx, dy)) - STEPS.index((x - behind[0], y - behind[1]))) % 8
        return min(turn, 8 - turn)

    def lower(self, margin: float, doubt: str) -> None:
        if margin < self.margin:
            self.margin, self.doubt = margin, doubt


def trace_paths(cells: Cells, hidden: Array) -> list[Path]:
    """The paths outside the hidden cells. One that runs into them needs no head."""
    graph = _Graph(cells, hidden)
    graph.drop_borrowed_heads()
    graph.mend()
    paths = graph.paths()
    _point(cells, [path for path in paths if path.headed])
    return paths


def _facing_a_head(cells: Cells, x: Array, y: Array) -> Array:
    heads, ways = cells.logits[..., ch.HEAD], cells.logits[y, x, ch.DIRECTION].argmax(axis=1)
    u, v = np.clip(np.column_stack([x, y]) + np.array(STEPS)[ways], 0, np.array(heads.shape[::-1]) - 1).T
    return np.asarray((heads[v, u] > 0) & (cells.logits[v, u, ch.DIRECTION].argmax(axis=1) == (ways + 4) % 8))


class _Graph:
    """Its nodes are the numbers of the cells that hold an arrow."""

    def __init__(self, cells: Cells, hidden: Array) -> None:
        links = cells.logits[..., ch.LINKS]
        east = (links[:, :-1, 1] + links[:, 1:, 3]) / 2
        south = (links[:-1, :, 2] + links[1:, :, 0]) / 2
        odds = np.log(cells.arrow + 1e-7) - np.log(1 - cells.arrow + 1e-7)
        # A neighbour that is surely an arrow and surely joined vouches for a cell.
        vouch = np.pad(np.clip(np.minimum(links, odds[..., None]), 0, None) / 2, ((1, 1), (1, 1), (0, 0)))
        odds = odds + vouch[2:, 1:-1, 0] + vouch[1:-1, :-2, 1] + vouch[:-2, 1:-1, 2] + vouch[1:-1, 2:, 3]
        taken = (odds > 0) & ~hidden
        y, x = np.nonzero(taken)
        number = np.cumsum(taken).reshape(taken.shape) - 1
        self.cells: list[Cell] = list(zip(x.tolist(), y.tolist(), strict=True))
        self.odds: list[float] = odds[y, x].tolist()
        self.heads: list[float] = cells.logits[y, x, ch.HEAD].tolist()
        self.facing: list[bool] = _facing_a_head(cells, x, y).tolist()
        beyond = np.pad(hidden, 1)[np.add.outer(y, [0, 1, 2, 1]), np.add.outer(x, [1, 2, 1, 0])]
        self.leaves: list[float] = np.where(beyond, links[y, x], -np.inf).max(axis=1).tolist()
        self.joined: list[list[int]] = [[] for _ in self.cells]
        self.doubtful: dict[Link, float] = {}
        for evidence, (dx, dy) in ((east, (1, 0)), (south, (0, 1))):
            rows, columns = evidence.shape
            both = taken[:rows, :columns] & taken[dy:, dx:] & (evidence > -DOUBTFUL)
            pairs, logits = (
                np.column_stack([number[:rows, :columns][both], number[dy:, dx:][both]]),
                evidence[both],
            )
            for a, b in zip(*pairs[logits > 0].T.tolist(), strict=True):
                self.joined[a].append(b)
                self.joined[b].append(a)
            weak = logits < DOUBTFUL
            self.doubtful.update(
                zip(map(tuple, pairs[weak].tolist()), np.abs(logits[weak]).tolist(), strict=True)
            )
        lone = np.zeros_like(taken, np.uint8)
        lone[taken] = [not others for others in self.joined]
        cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
        self.amid_tiles: list[int] = cv2.erode(lone, cross, borderValue=(0,))[taken].tolist()

    def _flip(self, link: Link) -> None:
        for a, b in (link, link[::-1]):
            self.joined[a] = list(set(self.joined[a]) ^ {b})

    def _group(self, start: int) -> list[int]:
        """The cells joined to one; in their order along the path if that one is an end."""
        group, seen = [start], {start}
        for cell in group:
            for other in self.joined[cell]:
                if other not in seen:
                    seen.add(other)
                    group.append(other)
        return group

    def _choices(self, group: list[int]) -> list[tuple[float, int | None]]:
        """The cost of each place for the head, the cheapest first. None is out of sight."""
        joined, heads = self.joined, self.heads
        ends = [cell for cell in group if len(joined[cell]) < 2]
        unclaimed = sum([heads[cell] for cell in group if heads[cell] > 0])
        if faults := len([cell for cell in group if len(joined[cell]) > 2]) + (not ends):
            return [(BROKEN * faults + max(0, unclaimed - max(heads[cell] for cell in group)), None)]
        choices: list[tuple[float, int | None]] = [(unclaimed - heads[end], end) for end in ends]
        if (leaves := max(self.leaves[ends[0]], self.leaves[ends[-1]])) > -DOUBTFUL:
            choices.append((unclaimed + max(0, -leaves), None))
        return sorted(choices, key=itemgetter(0))

    def _cost(self, link: Link) -> float:
        first = self._group(link[0])
        groups = [first] if link[1] in first else [first, self._group(link[1])]
        return sum(self._choices(group)[0][0] for group in groups)

    def _price_of_flip(self, link: Link) -> float:
        before = self._cost(link)
        self._flip(link)
        after = self._cost(link)
        self._flip(link)
        return self.doubtful[link] + after - before

    def mend(self) -> None:
        for link in sorted(self.doubtful, key=self.doubtful.__getitem__):
            if self.doubtful[link] < MOST_OVERRULED and self._price_of_flip(link) < 0:
                self._flip(link)
                self.doubtful[link] *= -1

    def drop_borrowed_heads(self) -> None:
        """A tail that a neighbour's pointer touches looks like a head that faces the neighbour."""
        for end, joined in enumerate(self.joined):
            if self.facing[end] and self.heads[end] > 0 and len(joined) == 1:
                other = self._group(end)[-1]
                if self.heads[other] > DOUBTFUL and not self.facing[other]:
                    self.heads[end] = 0

    def paths(self) -> list[Path]:
        owner: dict[int, Path] = {}
        paths = []
        ends = [cell for cell, others in enumerate(self.joined) if len(others) < 2]
        for start in (*ends, *range(len(self.cells))):
            if start not in owner:
                paths.append(self._path(group := self._group(start)))
                owner.update(dict.fromkeys(group, paths[-1]))
        for link, evidence in self.doubtful.items():
            # Two flips may be cheap where each alone breaks a rule, so the rules vouch only for so much.
            price = min(self._price_of_flip(link), evidence + 1.5 * DOUBTFUL)
            for cell in link:
                owner[cell].lower(price, "which cells it runs through")
        return paths

    def _path(self, group: list[int]) -> Path:
        (cost, head), *others = self._choices(group)
        cells = [self.cells[cell] for cell in (group if head in (group[0], None) else group[::-1])]
        # A head speaks for the cells of its path, and a crowd of tiles for one in its midst.
        vouched = 2 * (head is not None and (len(group) > 1 or self.amid_tiles[head]))
        margin = min(map(self.odds.__getitem__, group)) + vouched
        path = Path(cells, margin, "whether it is an arrow", head is not None)
        if others:
            path.lower(others[0][0] - cost, "which end is its head")
        if head is not None and self.heads[head] < 0:  # the rules alone make it a head
            path.lower(DOUBTFUL + self.heads[head], "where its one head is")
        elif head is not None and cost > SECOND_HEAD:  # it may be two arrows, back to back
            path.lower(LOOK_AGAIN, "where its one head is")
        # A plain head outweighs more: a neighbour's tip or tongue can make a tail look like a faint one.
        if cost > max(MOST_OVERRULED, 0 if head is None else 0.45 * self.heads[head]):
            path.headed = False
            path.lower(MOST_OVERRULED - cost, "where its one head is")
        return path


def _never_facing(heads: list[Cell], evidence: Array) -> Array:
    """Neighbours that face each other could never leave, so a pointer between two is the surer one's."""
    index = {cell: k for k, cell in enumerate(heads)}
    pairs = [
        (k, way, index[x + dx, y + dy])
        for k in np.flatnonzero(lead(evidence) < 2 * DOUBTFUL).tolist()
        for x, y in [heads[k]]
        for way, (dx, dy) in enumerate(STEPS)
        if (x + dx, y + dy) in index
    ]
    if not pairs:
        return evidence
    own, ways, others = np.array(pairs).T
    each, back, penalty = np.arange(len(pairs)), (ways + 4) % 8, np.zeros_like(evidence)
    for _ in range(4):
        beliefs = (evidence - penalty)[others]
        facing = evidence[others, back]
        beliefs[each, back] = -np.inf
        penalty[own, ways] = np.clip(facing - beliefs.max(axis=1), 0, 1.5 * DOUBTFUL)
    return np.asarray(evidence - penalty)


def _point(cells: Cells, paths: list[Path]) -> None:
    """Give each head its direction, leaning on whether this picture's other heads turn or slant."""
    if not paths:
        return
    x, y = np.array([path.cells[0] for path in paths]).T
    evidence = cells.logits[y, x, ch.DIRECTION].copy()
    plain, turned, slanted = range(3)
    sorts = np.tile([plain, slanted], (len(paths), 4))
    for k, path in enumerate(paths):
        if len(path.cells) > 1:
            (hx, hy), (nx, ny) = path.cells[:2]
            ahead = STEPS.index((hx - nx, hy - ny))
            sorts[k, [(ahead + 2) % 8, (ahead + 6) % 8]] = turned
            evidence[k, (ahead + 4) % 8] -= 2
            sorts[k, (ahead + 4) % 8] = turned
    each = np.arange(len(paths))
    votes = np.eye(3)[sorts[each, evidence.argmax(axis=1)]]
    of_others = (votes.sum(axis=0) - votes + 0.3) / len(paths)
    evidence += np.take_along_axis(np.clip(np.log(6 * of_others), -4, 0), sorts, axis=1)
    evidence = _never_facing([path.cells[0] for path in paths], evidence)
    for path, best, margin in zip(paths, evidence.argmax(axis=1), lead(evidence), strict=True):
        path.direction = DIRECTIONS[best]
        path.lower(float(margin), "which way it points")
        if path.sort == 4:  # straight into its own neck: that is the tail of the arrow ahead
            path.lower(LOOK_AGAIN / 2, "which cells it runs through")
