import json
import re

import jsonschema
import pytest

from arrowoutd import Settings, games, solve_image
from arrowoutd.pipeline import process
from tests.reference import FILES, ROOT, result_schema

EXAMPLES = (ROOT / "docs/result.md").read_text(encoding="utf-8").split("```yaml\n")[1:]


@pytest.mark.parametrize("name", FILES)
def test_the_reference_matches_the_models(name):
    assert (ROOT / name).read_text(encoding="utf-8") == FILES[name](), "run `python -m tests.reference`"


def test_each_board_file_in_the_docs_is_solved_and_its_result_is_a_board_file():
    solved = set()
    for example in EXAMPLES:
        result = process("a.board.yaml", example.partition("```")[0].encode(), Settings()).result
        assert result.status == "solved", result.summary
        jsonschema.validate(json.loads(result.model_dump_json()), result_schema())
        for name in ("a.board.json", "a.board.yaml"):
            again = process(name, result.model_dump_json(indent=1).encode(), Settings())
            assert again.result.solution == result.solution
            assert again.answer().startswith(b"\xff\xd8")
        solved.add(result.game)
    assert solved == {name for name in games.NAMES if games.load(name).reader}


def test_the_schema_holds_each_game_to_its_own_form(sample):
    result = solve_image(sample).model_dump(mode="json")
    for sound in (result, solve_image(b"").model_dump(mode="json")):
        jsonschema.validate(sound, result_schema())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(result | {"game": "mines"}, result_schema())


@pytest.mark.parametrize(
    ("name", "game"), [("a.cells", None), ("A.CELLS.TXT", None), ("sample.txt", "cells")]
)
def test_a_cell_scenarios_result_fits_the_schema(name, game):
    result = process(name, "2 2  1  1 1 0.5 0 r  1  1 0".encode("utf-16"), Settings(), game=game).result
    assert (result.status, result.game) == ("solved", "cells")
    jsonschema.validate(result.model_dump(mode="json"), result_schema())


def test_the_failures_page_lists_exactly_the_codes_in_the_source():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "arrowoutd").rglob("*.py"))
    raised = re.findall(r'(?:(?:[Rr]efusal|[Dd]oubt|Misfit)\(\s*|\bcode=)"([a-z_]+)"', source)
    page = (ROOT / "docs/failures.md").read_text(encoding="utf-8")
    assert set(re.findall(r"[|,] `([a-z_]+)`(?=,| \|)", page)) == set(raised)
