"""The networks' evidence on some ends is spoilt, and the picture's other arrows must make it good."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import read_cells
from arrowoutd.games.arrows.reading.extent import SURE
from arrowoutd.games.arrows.reading.interface import find_extent
from arrowoutd.games.arrows.reading.lessons import with_lessons
from arrowoutd.games.arrows.reading.paths import DIRECTIONS
from arrowoutd.vision.lattice import Lattice
from arrowoutd.vision.picture import Picture
from training.arrows.screen import random_screen


def read(seed, kind):
    screen = random_screen(seed, kind=kind, size=(720, 1600), columns=12)
    lattice = Lattice((screen.origin.real, screen.origin.imag), (screen.pitch,) * 2)
    return find_extent(read_cells(Picture(screen.image), lattice))


def taught(extent, logits):
    spoilt = replace(extent.cells, logits=logits)
    return with_lessons(find_extent(spoilt), spoilt).logits


@pytest.mark.parametrize("kind", ["line", "fat", "inset", "face", "glyph", "tile"])
def test_a_few_heads_that_were_turned_round_are_turned_back(kind):
    extent = read(5, kind)
    logits, chosen = extent.cells.logits.copy(), Random(1).sample(extent.sure, 3)
    for path in chosen:
        logits[path.cells[0][::-1]][ch.DIRECTION] = 2 * np.eye(8)[DIRECTIONS.index(path.direction) - 4]
    logits = taught(extent, logits)
    ways = [DIRECTIONS[logits[path.cells[0][::-1]][ch.DIRECTION].argmax()] for path in chosen]
    assert ways == [path.direction for path in chosen]


@pytest.mark.parametrize("kind", ["line", "fat", "inset", "face"])
def test_a_tail_that_passed_for_the_head_is_a_tail_again(kind):
    extent = read(5, kind)
    logits, path = extent.cells.logits.copy(), max(extent.sure, key=lambda path: len(path.cells))
    head, tail = path.cells[0][::-1], path.cells[-1][::-1]
    logits[head][ch.HEAD], logits[tail][ch.HEAD] = -2, 2
    logits = taught(extent, logits)
    assert logits[head][ch.HEAD] > 0 > logits[tail][ch.HEAD]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("guess", ["at random", "all backwards"])
def test_guessed_directions_gain_no_confidence(guess, seed):
    extent = read(seed, "glyph")
    logits, (x, y) = extent.cells.logits.copy(), np.array([path.cells[0] for path in extent.paths]).T
    ways = {
        "at random": 2 * np.random.default_rng(seed).integers(4, size=len(x)),
        "all backwards": logits[y, x, ch.DIRECTION].argmax(axis=1) - 4,
    }
    logits[y, x, ch.DIRECTION] = 3 * np.eye(8)[ways[guess]]
    ranked = np.sort(taught(extent, logits)[y, x, ch.DIRECTION])
    assert (ranked[:, -1] - ranked[:, -2]).max() < SURE
