import pytest

from arrowoutd.inputs import MAX_BYTES, read_input
from arrowoutd.result import Refusal


@pytest.mark.parametrize(
    ("name", "word"),
    [("a.PNG", "screenshot"), ("a.board.yaml", "board"), ("a.cells", "cells"), ("a.txt", "file")],
)
def test_the_advice_for_a_huge_file_suits_its_kind(tmp_path, name, word):
    with (tmp_path / name).open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(Refusal) as refusal:
        read_input(tmp_path / name)
    assert word in refusal.value.failure.advice
