import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arrowoutd.games.cells.generate import random_scenario
from arrowoutd.games.cells.parse import parse
from arrowoutd.games.cells.simulation import Simulation
from arrowoutd.result import Refusal

CLEAN = "10 8\n2\n2 2 1 3 r\n6 2 1 3 b\n1\n1.5 1\n"
ODD = ["", "nan", "inf", "-1", "0", "1e308", "1e-320", "9" * 5000, "²", "\0", "1,5", "r", "2 2"]


@pytest.mark.parametrize(("old", "new"), [("\n", "\r\n\r\n"), (" ", "\t\xa0"), ("r", "Red"), ("b", "BLUE")])
def test_spellings_are_one_scenario(old, new):
    assert parse(CLEAN.replace(old, new)).model_dump() == parse(CLEAN).model_dump()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("1.5 1", "1.5", "short_file", 6),
        ("1.5", "1,5", "bad_number", 6),
        ("10 8", "10 nan", "bad_number", 1),
        ("3 b", "3 pink", "unknown_colour", 4),
        ("1.5 1", "1.5 2", "unknown_cell", 6),
        ("6 2", "3 2", "overlap", 3),
        ("6 2", "9.5 2", "outside_box", 4),
        ("\n2\n", "\n2000000\n", "too_large", 2),
        ("1.5 1", "1.5 1\n2 0", "extra_text", 7),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, code, line, end):
    with pytest.raises(Refusal, match=f"^Line {line}: ") as refusal:
        parse(CLEAN.replace(old, new).replace("\n", end))
    assert refusal.value.failure.code == code


@settings(max_examples=600)
@given(st.dictionaries(st.integers(0, 15), st.sampled_from(ODD) | st.text(max_size=3), max_size=2))
def test_damaged_text_is_refused_with_a_line_or_runs(damage):
    try:
        board = parse(" ".join(damage.get(at, word) for at, word in enumerate(CLEAN.split())))
    except Refusal as refusal:
        assert str(refusal).startswith("Line ")
    else:
        assert len(Simulation(board).answers()) == len(board.queries)


@given(st.integers(1, 300), st.floats(0.01, 1e6), st.floats(0.01, 1e6), st.integers(0, 99))
def test_random_scenarios_are_valid(count, width, height, seed):
    assert len(parse(random_scenario(count, width=width, height=height, seed=seed)).cells) == count
