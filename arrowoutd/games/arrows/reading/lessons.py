"""Learns the picture's own skin from its clearer arrows, and reads every end again by that.

A game draws all its arrows alike, so a linear model of their outlines often tells a front from a back better
than a network that must know every skin. No cell is judged by a model that it helped to teach.
"""

from collections import defaultdict
from dataclasses import replace

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.close import possible_ends
from arrowoutd.games.arrows.reading.extent import Extent, mask_of
from arrowoutd.games.arrows.reading.likeness import TURNED, all_ways, spread
from arrowoutd.games.arrows.reading.paths import Path
from arrowoutd.schema import Cell
from arrowoutd.vision.net import lead
from arrowoutd.vision.picture import Array

SIDE, PITCH = 20, 31
"""An outline's pixels, and those of a cell in the picture of twice that size from which it is made."""
RIDGE = 0.1
SURE = 6.0
"""The evidence from which a cell teaches in full."""
MOST_EVIDENCE = 9.0
LEAST_HEADS, MOST_BODIES, MOST_PUPILS = 3, 24, 500
NO_HEAD = 8
"""The answer after the eight directions."""


def shaky_ends(extent: Extent) -> Array:
    """The signs of a skin that troubles the networks: unsure directions, and hints of second heads."""
    logits, heads = extent.cells.logits, np.zeros_like(extent.hidden)
    x, y = np.array([path.cells[0] for path in extent.clear]).T
    heads[y, x] = True
    shaky = (mask_of(extent.clear, heads.shape) > 0) & ~heads & (logits[..., ch.HEAD] > 0)
    shaky[y, x] = lead(logits[y, x, ch.DIRECTION]) < SURE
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
    scores, novelty = _ridge(_outlines(cells, list(number)), answers, weights)
    is_head = answers != NO_HEAD
    logits[y, x, ch.DIRECTION] += _evidence(scores[:, :NO_HEAD], novelty, answers, weights * is_head)[asked]
    if not is_head.all():
        ends = np.column_stack([scores[:, NO_HEAD], scores[:, :NO_HEAD].sum(axis=1)])
        logits[y, x, ch.HEAD] += _evidence(ends, novelty, is_head.astype(int), weights)[asked] @ (-1, 1)
    return replace(cells, logits=logits)


def _teachers(paths: list[Path], logits: Array) -> tuple[list[Cell], Array, Array]:
    """Heads of every sort, tails, and the bodies that look most like heads; their answers and weights."""
    sorts: dict[int, list[Path]] = defaultdict(list)
    for path in paths:
        if path.headed:
            sorts[path.sort].append(path)
    heads = [path.cells[0] for sort in sorts.values() for path in spread(sort)]
    snakes = [path for path in paths if path.headed and len(path.cells) > 1]
    tails = spread([path.cells[-1] for path in snakes])
    bodies = sorted((cell for path in snakes for cell in path.cells[1:-1]), key=lambda c: -logits[c[::-1]][ch.HEAD])
    teachers = heads + tails + bodies[:MOST_BODIES]
    x, y = np.array(teachers, int).reshape(-1, 2).T
    ways, is_head = logits[y, x, ch.DIRECTION], np.arange(len(teachers)) < len(heads)
    # Whatever a body looks like, it is no head. Of two ends, the likelier is.
    ends = {path.cells[k]: logits[path.cells[0][::-1]][ch.HEAD] - logits[path.cells[-1][::-1]][ch.HEAD] for path in snakes for k in (0, -1)}
    sureness = np.array([ends.get(cell, SURE) for cell in teachers])
    sureness = np.where(is_head, np.minimum(sureness, lead(ways)), sureness)
    return teachers, np.where(is_head, ways.argmax(axis=1), NO_HEAD), np.clip(sureness / SURE, 0.02, 1) ** 2


def _outlines(cells: Cells, places: list[Cell]) -> Array:
    """The same in every colour, and fading towards the neighbours."""
    strip = np.concatenate([cells.close_up(place, PITCH, 2 * SIDE + 4) for place in places])
    across, down = (cv2.Sobel(strip, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    strength = cv2.sqrt(cv2.sqrt(cv2.transform(across * across + down * down, np.ones((1, 3)))))
    halved = cv2.resize(strength, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    outlines = halved.reshape(len(places), SIDE + 2, SIDE + 2)[:, 1:-1, 1:-1]
    fade = np.hanning(SIDE + 2)[1:-1] ** 0.5
    outlines = (outlines - outlines.mean(axis=(1, 2), keepdims=True)) * np.outer(fade, fade)
    return np.asarray(outlines / (np.linalg.norm(outlines, axis=(1, 2), keepdims=True) + 1), np.float32)


def _ridge(outlines: Array, answers: Array, weights: Array) -> tuple[Array, Array]:
    """Ridge regression on the first outlines, turned and mirrored. Each of those is left out in its turn.

    For every outline: a score from 0 to 1 for each answer, and how far it is from what was taught.
    """
    count, size = len(answers), SIDE * SIDE + 1
    rows = np.column_stack([outlines.reshape(len(outlines), -1), np.ones(len(outlines), np.float32)])
    known = np.ones((count, 8, size), np.float32)
    known[..., :-1] = all_ways(outlines[:count]).swapaxes(0, 1).reshape(count, 8, -1)
    wanted = np.eye(NO_HEAD + 1, dtype=np.float32)[np.vstack([TURNED.T, [NO_HEAD] * 8])[answers]]
    weighed = (known * weights.astype(np.float32)[:, None, None]).reshape(-1, size)
    inverse = np.linalg.inv(weighed.T @ known.reshape(-1, size) + RIDGE * np.eye(size, dtype=np.float32))
    pulls = weighed @ inverse
    model = pulls.T @ wanted.reshape(8 * count, -1)
    scores, novelty = rows @ model, ((rows @ inverse) * rows).sum(axis=1)
    without = np.linalg.inv(np.eye(8) - known @ pulls.reshape(known.shape).swapaxes(1, 2))
    scores[:count] = (wanted - without @ (wanted - known @ model))[:, 0]
    novelty[:count] = (without[:, 0, 0] - 1) / weights
    return scores, novelty / np.median(novelty[:count])


def _evidence(scores: Array, novelty: Array, answers: Array, weights: Array) -> Array:
    """The scores as logits, by how well they foretold the teachers' answers."""
    known, is_right = scores[: len(answers)], np.arange(scores.shape[1]) == answers[:, None]
    leads = (known * is_right).sum(axis=1) - np.where(is_right, -1, known).max(axis=1)
    usual = max(float(np.average(leads, weights=weights)), 0)
    variance = (np.average((leads - usual) ** 2, weights=weights) + 0.01) * np.maximum(novelty, 1)
    return np.asarray(np.minimum(usual / variance, MOST_EVIDENCE / max(usual, 0.3))[:, None] * scores.clip(0, 1))
