"""Learns the picture's own skin from its clearer arrows, and reads every end again by that.

A game draws all its arrows alike, so a linear model of their outlines often tells a front from a back better
than a network that must know every skin. Heads that seem to point one way are judged only by those that
point the other ways: else a shadow would pass for a direction, and like misreadings confirm each other.
"""

from dataclasses import replace

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.close import possible_ends
from arrowoutd.games.arrows.reading.extent import Extent, mask_of
from arrowoutd.games.arrows.reading.likeness import TURNED, all_ways, by_sort, spread
from arrowoutd.games.arrows.reading.paths import Path
from arrowoutd.schema import Cell
from arrowoutd.vision.net import lead
from arrowoutd.vision.picture import Array

SIDE, DRAWN_PITCH = 20, 27
"""An outline's pixels, and those of a cell in the picture of twice that size from which it is made."""
RIDGE = 0.1
PLAIN = 6.0
"""The evidence from which a cell teaches in full."""
MOST_EVIDENCE = 13.0
TRUST = 0.75
"""On a skin that needs lessons, the networks are too sure of their directions."""
LEAST_HEADS, MOST_BODIES, MOST_PUPILS = 3, 24, 500
NO_HEAD = 8
"""The answer after the eight directions."""


def shaky_ends(extent: Extent) -> Array:
    """The signs of a skin that troubles the networks: unsure heads or directions, and second heads."""
    logits, heads = extent.cells.logits, np.zeros_like(extent.hidden)
    x, y = np.array([path.cells[0] for path in extent.clear]).T
    heads[y, x] = True
    shaky = (mask_of(extent.clear, heads.shape) > 0) & ~heads & (logits[..., ch.HEAD] > 0)
    shaky[y, x] = (lead(logits[y, x, ch.DIRECTION]) < PLAIN) | (logits[y, x, ch.HEAD] < PLAIN / 2)
    return np.asarray(shaky)


def with_lessons(extent: Extent, cells: Cells) -> Cells:
    """Adds evidence on which ends are heads, and on where those point."""
    teachers, answers, weights = _teachers(extent.paths, cells.logits)
    y, x = np.nonzero(possible_ends(cells) & (cells.arrow > 0.5) & extent.within(1))
    if np.count_nonzero(answers != NO_HEAD) < LEAST_HEADS or not len(y):
        return cells
    logits = cells.logits.copy()
    heads, ways = logits[y, x, ch.HEAD], logits[y, x, ch.DIRECTION]
    least_sure = np.argsort(np.where(heads > 0, np.minimum(heads, lead(ways)), -heads))[:MOST_PUPILS]
    y, x = y[least_sure], x[least_sure]
    pupils = list(zip(x.tolist(), y.tolist(), strict=True))
    number = {cell: k for k, cell in enumerate(dict.fromkeys(teachers + pupils))}
    asked = [number[cell] for cell in pupils]
    groups = np.array([logits[v, u, ch.DIRECTION].argmax() // 2 for u, v in number])
    scores, novelty = _ridge(_outlines(cells, list(number)), groups, answers, weights)
    is_head = answers != NO_HEAD
    taught = TRUST * logits[y, x, ch.DIRECTION]
    taught += _evidence(scores[:, :NO_HEAD], novelty, answers, weights * is_head)[asked]
    # Heads may agree and all be read backwards, so none becomes surer than the usual one is by itself.
    usual = np.median(lead(ways[heads > 0])) if (heads > 0).any() else 0
    most = TRUST * np.maximum(lead(logits[y, x, ch.DIRECTION]), usual)
    logits[y, x, ch.DIRECTION] = taught * np.minimum(1, most / (lead(taught) + 1e-6))[:, None]
    if not is_head.all():
        ends = np.column_stack([scores[:, NO_HEAD], scores[:, :NO_HEAD].sum(axis=1)])
        logits[y, x, ch.HEAD] += _evidence(ends, novelty, is_head.astype(int), weights)[asked] @ (-1, 1)
    return replace(cells, logits=logits)


def _teachers(paths: list[Path], logits: Array) -> tuple[list[Cell], Array, Array]:
    """Heads of every sort, tails, and the bodies that look most like heads; their answers and weights."""
    heads = [path.cells[0] for path in by_sort(paths)]
    snakes = [path.cells for path in paths if path.headed and len(path.cells) > 1]

    def as_a_head(cell: Cell) -> float:
        return float(logits[cell[1], cell[0], ch.HEAD])

    bodies = sorted((cell for snake in snakes for cell in snake[1:-1]), key=as_a_head)[-MOST_BODIES:]
    teachers = heads + spread([snake[-1] for snake in snakes]) + bodies
    x, y = np.array(teachers, int).reshape(-1, 2).T
    ways, is_head = logits[y, x, ch.DIRECTION], np.arange(len(teachers)) < len(heads)
    # Whatever a body looks like, it is no head. Of two ends, the likelier is.
    ends = {snake[k]: as_a_head(snake[0]) - as_a_head(snake[-1]) for snake in snakes for k in (0, -1)}
    sureness = np.array([ends.get(cell, PLAIN) for cell in teachers])
    sureness = np.where(is_head, np.minimum(sureness, lead(ways)), sureness)
    return teachers, np.where(is_head, ways.argmax(axis=1), NO_HEAD), np.clip(sureness / PLAIN, 0.02, 1) ** 2


def _outlines(cells: Cells, places: list[Cell]) -> Array:
    """The same in every colour, and fading towards the neighbours."""
    strip = np.concatenate([cells.close_up(place, DRAWN_PITCH, 2 * SIDE + 4) for place in places])
    across, down = (cv2.Sobel(strip, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    strength = cv2.sqrt(cv2.sqrt(cv2.transform(across * across + down * down, np.ones((1, 3)))))
    halved = cv2.resize(strength, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    outlines = halved.reshape(len(places), SIDE + 2, SIDE + 2)[:, 1:-1, 1:-1]
    fade = np.hanning(SIDE + 2)[1:-1] ** 0.5
    outlines = (outlines - outlines.mean(axis=(1, 2), keepdims=True)) * np.outer(fade, fade)
    return np.asarray(outlines / (np.linalg.norm(outlines, axis=(1, 2), keepdims=True) + 1), np.float32)


def _ridge(outlines: Array, groups: Array, answers: Array, weights: Array) -> tuple[Array, Array]:
    """Ridge regression on the first outlines, turned and mirrored. Each group is answered by the others.

    For every outline: a score for each answer, near 1 if it fits, and how far it is from what was taught.
    """
    count, size = len(answers), SIDE * SIDE + 1
    rows = np.ones((len(outlines), 8, size), np.float32)
    rows[..., :-1] = all_ways(outlines).swapaxes(0, 1).reshape(len(outlines), 8, -1)
    wanted = np.eye(NO_HEAD + 1)[np.vstack([TURNED.T, [NO_HEAD] * 8])[answers]]
    taught = (np.dstack([rows[:count], wanted]) * np.sqrt(weights)[:, None, None]).astype(np.float32)
    parts = [taught[groups[:count] == group].reshape(-1, taught.shape[2]) for group in range(4)]
    products = [part.T @ part for part in parts]
    total = np.sum(products, axis=0) + RIDGE * np.eye(taught.shape[2], dtype=np.float32)
    scores, novelty = np.zeros((len(rows), NO_HEAD + 1)), np.zeros(len(rows))
    for group in np.unique(groups):
        others, asked = total - products[group], rows[groups == group, 0]
        pulls = cv2.solve(others[:size, :size], asked.T, flags=cv2.DECOMP_CHOLESKY)[1].T
        scores[groups == group] = pulls @ others[:size, size:]
        novelty[groups == group] = (pulls * asked).sum(axis=1)
    return scores, novelty / np.median(novelty[:count])


def _evidence(scores: Array, novelty: Array, answers: Array, weights: Array) -> Array:
    """The scores as logits, by how well they foretold the teachers' answers."""
    known, is_right = scores[: len(answers)], np.arange(scores.shape[1]) == answers[:, None]
    leads = (known * is_right).sum(axis=1) - np.where(is_right, -1, known).max(axis=1)
    usual = max(float(np.average(leads, weights=weights)), 0)
    variance = (np.average((leads - usual) ** 2, weights=weights) + 0.01) * np.maximum(novelty, 1)
    return np.asarray(np.minimum(usual / variance, MOST_EVIDENCE * usual)[:, None] * scores.clip(0, 1))
