"""The order of the stages, shown with stand-in games whose verdicts the test chooses."""

import dataclasses
import json

import cv2
import numpy as np
import pytest

from arrowoutd import Settings, games
from arrowoutd.games.protocol import SURE, Answer, Game, NotThisGame, Reader, Reading
from arrowoutd.inputs import is_our_picture
from arrowoutd.pipeline import process, warm_up
from arrowoutd.result import Refusal
from arrowoutd.schema import Strict
from arrowoutd.settings.output import OutputSettings

PIXELS = np.full((60, 80, 3), 200, np.uint8)
PNG = cv2.imencode(".png", PIXELS)[1].tobytes()
DOUBT = Refusal("doubt", "Unsure.", "Look.", lambda: PIXELS)


class Board(Strict):
    number: int = 1


class Solution(Answer):
    before: int | None = None

    def summary(self):
        return "done"


def stand_in(likeness, verdict=None, proven=False, **changes):
    def read(picture, settings):
        if verdict:
            raise verdict
        return Reading(Board(), lambda: PIXELS, proven)

    game = Game(
        board_type=Board,
        solve=lambda *_: Solution(),
        check=lambda *_: None,
        draw=lambda *_: PIXELS,
        reader=Reader(lambda _: likeness, read),
        follow=lambda before, _, __: Solution(before=before.number),
    )
    return dataclasses.replace(game, **changes)


@pytest.fixture
def run(monkeypatch):
    def run(*, output=None, previous=None, game=None, **known):
        monkeypatch.setattr(games, "load", known.get)
        fields = {"games": tuple(known), "output": OutputSettings(**output or {})} | dict.fromkeys(known)
        return process("a.png", PNG, Settings().model_copy(update=fields), previous, game)

    return run


def test_the_likeliest_game_that_reads_the_picture_answers(run):
    result = run(low=stand_in(0.2), high=stand_in(0.9, NotThisGame()), middle=stand_in(0.5)).result
    assert (result.status, result.game, result.input.width, result.input.height) == (
        "solved",
        "middle",
        80,
        60,
    )
    assert result.timings_ms.keys() == {"decode", "recognise", "read", "solve", "check", "total"}


def test_no_other_game_looks_once_one_is_sure(run):
    late = stand_in(1, reader=Reader(lambda _: pytest.fail("glanced"), None))
    assert run(unsure=stand_in(0.8), sure=stand_in(SURE), late=late).result.game == "sure"


@pytest.mark.parametrize(("likeness", "verdict"), [(SURE, ("failed", "one")), (0.8, ("solved", "other"))])
def test_another_game_may_answer_only_after_an_unsure_games_refusal(run, likeness, verdict):
    result = run(one=stand_in(likeness, DOUBT), other=stand_in(0.5)).result
    assert (result.status, result.game) == verdict


def test_a_proven_reading_overrides_a_sure_games_refusal(run):
    assert run(one=stand_in(1, DOUBT), other=stand_in(0.5, proven=True)).result.game == "other"


def test_a_game_ruled_out_at_a_glance_is_read_only_when_named(run):
    assert run(one=stand_in(0)).result.status == "ignored"
    assert run(one=stand_in(0), other=stand_in(1), game="one").result.game == "one"


def test_a_refusal_is_a_failure_with_its_debug_image(run):
    outcome = run(one=stand_in(1, DOUBT))
    assert (outcome.result.status, outcome.result.game, outcome.result.failure.code) == (
        "failed",
        "one",
        "doubt",
    )
    assert outcome.answer is None
    assert is_our_picture(outcome.debug())


def test_a_solution_that_does_not_replay_is_never_given(run):
    outcome = run(one=stand_in(1, check=lambda *_: "tap 2 is blocked"))
    assert outcome.result.failure.code == "check_failed"
    assert outcome.result.solution is None and outcome.answer is None


def test_a_fault_of_ours_is_not_disguised(run):
    with pytest.raises(ZeroDivisionError):
        run(one=stand_in(1, ZeroDivisionError()))


@pytest.mark.parametrize(
    ("when", "drawn"), [("always", [True, True]), ("on_failure", [False, True]), ("never", [False, False])]
)
def test_the_debug_image_setting(run, when, drawn):
    outcomes = [run(one=stand_in(1, verdict), output={"debug_image": when}) for verdict in (None, DOUBT)]
    assert [outcome.debug is not None for outcome in outcomes] == drawn


def test_no_puzzle_can_be_reported(run):
    assert run(one=stand_in(0), output={"report_ignored": True}).result.failure.code == "no_puzzle"


def test_only_the_same_games_answer_is_followed(run):
    previous = run(one=stand_in(1)).result
    assert run(one=stand_in(1), previous=previous).result.solution == {"before": 1}
    assert run(other=stand_in(1), previous=previous).result.solution == {"before": None}


def test_our_own_picture_is_ignored_under_any_name(run):
    answer = run(one=stand_in(1)).answer()
    assert process("copy.png", answer, Settings(output={"report_ignored": True})).result.status == "ignored"


@pytest.mark.parametrize(
    "shape",
    [(1, 1), (1, 60_000), (60_000, 1), (2, 3), (24, 24), (24, 768), (768, 24), (40, 1280), (3200, 100)],
)
@pytest.mark.parametrize("game", [None, *games.NAMES])
def test_extreme_shapes_get_no_answer_from_the_real_games(shape, game):
    noise = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    for pixels in (noise, np.zeros_like(noise)):
        result = process("a.png", cv2.imencode(".png", pixels)[1].tobytes(), Settings(), game=game).result
        assert result.status == "ignored"


def test_a_name_that_is_not_utf8_still_makes_json():
    result = process("caf\udce9.png", b"", Settings()).result
    assert json.loads(result.model_dump_json())["input"]["name"] == "caf\ufffd.png"


def test_warming_up_reaches_each_chosen_game(monkeypatch):
    warmed = []
    monkeypatch.setattr(games, "load", lambda name: stand_in(1, warm_up=lambda: warmed.append(name)))
    warm_up(Settings(games=["arrows"]))
    assert warmed == ["arrows"]
