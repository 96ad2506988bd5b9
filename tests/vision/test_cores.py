import multiprocessing
import subprocess
import sys
import threading

import pytest

from arrowoutd import solve_image
from arrowoutd.games.arrows.reading import close
from arrowoutd.vision import cores
from arrowoutd.vision.cores import side_by_side
from training.arrows.screen import random_screen

needs_two_cores = pytest.mark.skipif(cores.CORES < 2, reason="one core")


@pytest.mark.parametrize("count", [0, 1, 2, 7, 100])
def test_nested_work_comes_back_in_order(count):
    table = side_by_side(lambda row: side_by_side(lambda column: (row, column), range(3)), range(count))
    assert table == [[(row, column) for column in range(3)] for row in range(count)]


@pytest.mark.parametrize("place", range(3))
def test_a_fault_in_any_part_reaches_the_caller(place):
    with pytest.raises(ZeroDivisionError):
        side_by_side(lambda part: 1 / (part - place), range(3))


def test_a_thread_that_outlives_the_main_one_still_gets_its_answer():
    program = """
import threading
from arrowoutd.vision.cores import side_by_side

def late():
    threading.main_thread().join()
    print(side_by_side(abs, [-1, -2]))

threading.Thread(target=late).start()
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[1, 2]\n"


def meet():
    both = threading.Barrier(2, timeout=30)
    assert sorted(side_by_side(lambda _: both.wait(), range(2))) == [0, 1]


@needs_two_cores
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_parts_run_at_once_and_do_so_in_a_forked_child_too():
    meet()
    child = multiprocessing.get_context("fork").Process(target=meet)
    child.start()
    child.join()
    assert child.exitcode == 0


@needs_two_cores
@pytest.mark.parametrize("seed", range(3))
def test_one_core_reads_a_board_as_several_do(seed, monkeypatch):
    image = random_screen(seed, kind="line", columns=20).image
    shared = solve_image(image)
    for module in (cores, close):
        monkeypatch.setattr(module, "CORES", 1)
    alone = solve_image(image)
    assert shared.status == "solved"
    assert (alone.board, alone.solution) == (shared.board, shared.solution)
