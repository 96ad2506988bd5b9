import json

import pytest

from arrowoutd import Settings
from arrowoutd.pipeline import process

TYPED = """\
game: arrows
board:
  arrows:
    - {id: 1, gx: 0, gy: 0, dir: E}
    - {id: 2, gx: 1, gy: 0, dir: S}
"""


def solve(text, name="a.board.yaml", game=None):
    return process(name, text.encode(), Settings(), game=game).result


@pytest.mark.parametrize("name", ["a.board.yaml", "A.BOARD.YML", "board.yaml"])
def test_a_typed_board_is_solved(name):
    assert solve(TYPED.replace("game: arrows", "game: Arrows"), name).solution["order"] == [2, 1]


@pytest.mark.parametrize("name", ["a.board.json", "a.board.yaml"])
def test_a_corrected_result_is_a_board_file(name):
    result = solve(TYPED).model_dump(mode="json")
    result["board"]["arrows"][0]["dir"], result["board"]["arrows"][1]["dir"] = "S", "W"
    assert solve(json.dumps(result, indent=2), name).solution["order"] == [1, 2]


def test_the_game_option_stands_in_for_the_key():
    assert solve(TYPED.removeprefix("game: arrows\n"), game="arrows").status == "solved"
    assert "the file says arrows, but --game says mines" in solve(TYPED, game="mines").failure.message


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("game: arrows\n", "", "game: missing. Give one of arrows"),
        ("game: arrows", "game: arows", "'arows' is not allowed. Did you mean arrows?"),
        ("game: arrows", "game: ../x", "'../x' is not allowed"),
        ("board:", "borad:", "not 'borad'. Did you mean board?"),
        ("board:\n  arrows", "arrows", "not 'arrows'. The board's own keys go indented under board."),
        (
            "dir: S",
            "dir: 5",
            "board.arrows[1].dir: '5' is not allowed. Give one of N, NE, E, SE, S, SW, W, NW.",
        ),
        ("dir: S", "dri: S", "board.arrows[1].dri: no such key. Did you mean dir?"),
        (", dir: S", "", "board.arrows[1].dir: missing. Give one of N,"),
        ("gx: 1", "gx: 1.5", "board.arrows[1].gx: '1.5' is not allowed. Give a whole number"),
        ("gx: 1", "gx: 1, gx: 2", "line 5: the key 'gx' is given twice"),
        (TYPED, "just words", "has no keys"),
        (TYPED, "game: arrows\nboard:", "board: missing or empty"),
        (TYPED, "game: arrows\nboard: [1]", "board: ['1'] is not allowed. Give the keys arrows"),
    ],
)
def test_a_faulty_board_names_its_cause(old, new, message):
    failure = solve(TYPED.replace(old, new)).failure
    assert failure.code == "bad_board"
    assert message in failure.message


@pytest.mark.parametrize("count", [100, 30_000])
def test_many_faults_make_a_short_message(count):
    text = json.dumps({"game": "arrows", "board": {"arrows": ["x" * 200] * count}})
    assert len(solve(text, "a.board.json").failure.message) < 1000


def test_an_empty_file_may_still_be_on_its_way():
    assert solve("").failure.code == "empty_file"


@pytest.mark.parametrize(
    "text", ['{"game": "\\ud800"}', '{"game": "arrows", "board": {"\\ud800": "\\ud800"}}']
)
def test_half_a_character_still_gives_a_result(text):
    assert json.loads(solve(text, "a.board.json").model_dump_json())["failure"]["code"] == "bad_board"
