"""The rules of one head a path and of no deadlock, on made-up evidence."""

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import Cells
from arrowoutd.games.arrows.reading.deadlocks import without_deadlocks
from arrowoutd.games.arrows.reading.extent import Extent
from arrowoutd.games.arrows.reading.paths import DIRECTIONS, trace_paths


def row(links, heads, hide_last=False):
    """One row of arrow cells, with the logits of the links between them and of heads that point east."""
    logits = np.full((1, len(heads), ch.CELL_CHANNELS), -10.0)
    logits[..., ch.ARROW] = logits[..., ch.DIRECTION.start + 2] = 10
    logits[0, :-1, ch.LINKS.start + 1] = logits[0, 1:, ch.LINKS.start + 3] = links
    logits[0, :, ch.HEAD] = heads
    hidden = np.zeros((1, len(heads)), bool)
    hidden[0, -1] = hide_last
    paths = trace_paths(Cells(None, None, logits), hidden)
    return [([x for x, _ in path.cells], path.headed, path.confidence > 0.95) for path in paths]


def test_a_faint_link_between_two_heads_is_cut():
    assert row([9, 1, 9], [-9, 9, -9, 9]) == [([1, 0], True, True), ([3, 2], True, True)]


def test_a_faint_gap_in_a_path_with_one_head_is_closed():
    assert row([9, -1, 9], [-9, -9, -9, 9]) == [([3, 2, 1, 0], True, True)]


def test_clear_evidence_against_the_rule_is_not_overruled():
    assert [sure for *_, sure in row([9, 9, 9], [-9, 9, -9, 9])] == [False]
    assert [sure for *_, sure in row([9, 9], [-9, -9, -9])] == [False]


def test_two_readings_that_are_both_likely_leave_a_doubt():
    assert not any(sure for *_, sure in row([9, 0.5, 9], [-9, 0.2, -9, 9]))


def test_a_body_that_runs_out_of_sight_needs_no_head():
    assert row([9, 9], [-9, -9, -9], hide_last=True) == [([0, 1], False, True)]


def tiles(ways, rival):
    """The direction of the arrow at (0, 0), where a rival is nearly as likely, and whether it is sure."""
    logits = np.full((4, 4, ch.CELL_CHANNELS), -10.0)
    logits[..., ch.EMPTY] = 0
    for (x, y), way in ways.items():
        logits[y, x, [ch.ARROW, ch.HEAD, ch.DIRECTION.start + DIRECTIONS.index(way)]] = 10
    logits[0, 0, ch.DIRECTION.start + DIRECTIONS.index(rival)] = 9
    cells, hidden = Cells(None, None, logits), np.zeros((4, 4), bool)
    extent = Extent(cells, trace_paths(cells, hidden), [], hidden)
    first = trace_paths(without_deadlocks(extent, cells), hidden)[0]
    return first.direction, first.confidence > 0.98


RING = {(2, 0): "S", (2, 2): "W", (0, 2): "N"}


def test_a_rival_direction_that_would_lock_the_board_is_ruled_out():
    assert tiles({(0, 0): "N", **RING}, rival="E") == ("N", True)


def test_a_rival_direction_that_leaves_a_way_out_stays_a_doubt():
    assert tiles({(0, 0): "N", **RING}, rival="W") == ("N", False)


def test_a_deadlock_never_overrules_the_likeliest_direction():
    assert tiles({(0, 0): "E", **RING}, rival="N") == ("E", False)


def test_a_head_that_points_into_its_own_neck_is_a_doubt():
    assert row([9, 9], [-9, -9, 9]) == [([2, 1, 0], True, True)]
    assert row([9, 9], [9, -9, -9]) == [([0, 1, 2], True, False)]
