"""Bytes to a result and its pictures: decode, recognise, read, solve, check. Knows no folders."""

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

import numpy as np

from arrowoutd import board_file, games
from arrowoutd.documents import to_text
from arrowoutd.games.protocol import SURE, NotThisGame
from arrowoutd.inputs import Kind, is_our_picture, kind_of
from arrowoutd.result import PLEASE_REPORT, Input, Outcome, Refusal, Result
from arrowoutd.settings import Settings
from arrowoutd.vision.codec import decode, encode_jpeg
from arrowoutd.vision.picture import Image, Picture

# No board fits in a smaller or thinner picture, so no reader has to cope with one.
MIN_SIDE = 24
MAX_ASPECT = 32


def process(
    name: str, data: bytes, settings: Settings, previous: Result | None = None, game: str | None = None
) -> Outcome:
    """The outcome of one file. Every refusal is a failed outcome; only a fault of ours raises.

    `previous` is the result of the preceding frame, and `game` the game that the user says it is.
    """
    job = Job(Input.of(name, data), settings, previous)
    if is_our_picture(data):
        return job.ignored("drawn by arrowoutd")
    kind = kind_of(name) or _kind_when_named(name, game)
    try:
        if kind == "picture":
            return job.from_pixels(job.timed("decode", decode, data), game)
        if kind == "board":
            return job.from_board(*job.timed("read", board_file.parse, name, data, game))
        parse = games.load(kind).parse
        assert parse
        return job.from_board(kind, job.timed("read", parse, to_text(data)))
    except Refusal as refusal:
        return job.failed(refusal, kind if kind in games.NAMES else None)


def _kind_when_named(name: str, game: str | None) -> Kind:
    """The kind of a file that is not watched for, but that the user handed over."""
    if name.lower().endswith((".yaml", ".yml", ".json")):
        return "board"
    return "cells" if game == "cells" else "picture"


def warm_up(settings: Settings) -> None:
    """Load the decoders, and every game's models and compiled code."""
    decode(encode_jpeg(np.zeros((8, 8, 3), np.uint8)))
    for name in settings.games:
        game = games.load(name)
        game.board_type.model_rebuild()
        if game.warm_up:
            game.warm_up()


class Job:
    """One input on its way through the stages."""

    def __init__(self, source: Input, settings: Settings, previous: Result | None = None) -> None:
        self.source, self.settings, self.previous = source, settings, previous
        self.started = perf_counter()
        self.seconds: dict[str, float] = {}

    def timed[**P, T](self, stage: str, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        started = perf_counter()
        try:
            return work(*args, **kwargs)
        finally:
            self.seconds[stage] = self.seconds.get(stage, 0) + perf_counter() - started

    def from_pixels(self, pixels: Image, game: str | None = None) -> Outcome:
        picture = Picture(pixels)
        self.source.width, self.source.height = picture.width, picture.height
        refusals: list[tuple[float, Refusal, str]] = []
        for name, read, likeness in self._readers(picture, game):
            try:
                reading = self.timed("read", read, picture, self.settings.of(name))
            except NotThisGame:
                continue
            except Refusal as refusal:
                if refusal.proven:
                    return self.failed(refusal, name)
                refusals.append((likeness, refusal, name))
                continue
            if reading.proven or not any(claim >= SURE for claim, *_ in refusals):
                return self._answer(name, reading.board, picture, reading.debug)
        if refusals:
            return self.failed(*refusals[0][1:])
        if self.settings.output.report_ignored:
            sought = game or ", ".join(name for name in self.settings.games if games.load(name).reader)
            message = f"No board was found in the picture (looked for: {sought or 'no picture game'})."
            return self.failed(Refusal("no_puzzle", message, "Show the whole board, with nothing over it."))
        return self.ignored("no puzzle")

    def _readers(self, picture: Picture, game: str | None) -> Iterator[tuple[str, Callable[..., Any], float]]:
        """The games that the picture may show. One that is sure comes at once, the rest likeliest first."""
        short, long = sorted((picture.width, picture.height))
        if short < MIN_SIDE or long > MAX_ASPECT * short:
            return
        unsure = []
        for name in (game,) if game else self.settings.games:
            if reader := games.load(name).reader:
                likeness = 1 if game else self.timed("recognise", reader.glance, picture)
                if likeness >= SURE:
                    yield name, reader.read, likeness
                elif likeness > 0:
                    unsure.append((name, reader.read, likeness))
        yield from sorted(unsure, key=lambda entry: -entry[2])

    def from_board(self, name: str, board: Any) -> Outcome:
        try:
            valid = board_file.validate(name, board)
        except Refusal as refusal:
            return self.failed(refusal, name)
        return self._answer(name, valid, None, None)

    def _answer(
        self, name: str, board: Any, picture: Picture | None, debug: Callable[[], Image] | None
    ) -> Outcome:
        game, settings = games.load(name), self.settings.of(name)
        try:
            solution = self.timed("solve", game.solve, board, settings)
            if fault := self.timed("check", game.check, board, solution, settings):
                raise Refusal("check_failed", f"The solution does not replay: {fault}.", PLEASE_REPORT)
        except Refusal as refusal:
            refusal.debug = refusal.debug or debug
            return self.failed(refusal, name, board.model_dump(mode="json"))
        if game.follow and self.previous and self.previous.game == name and self.previous.answered:
            solution = game.follow(game.board_type.model_validate(self.previous.board), board, solution)
        page = game.page
        return Outcome(
            self._result(
                status="partial" if solution.is_partial() else "solved",
                game=name,
                board=board.model_dump(mode="json"),
                solution=solution.model_dump(mode="json"),
                summary=solution.summary(),
            ),
            answer=lambda: encode_jpeg(game.draw(board, solution, picture)),
            page=(lambda: page(board, solution, picture)) if page else None,
            debug=_as_jpeg(debug) if self.settings.output.debug_image == "always" else None,
        )

    def failed(
        self, refusal: Refusal, game: str | None = None, board: dict[str, Any] | None = None
    ) -> Outcome:
        failure = refusal.failure
        result = self._result(
            status="failed", game=game, board=board, failure=failure, summary=failure.message
        )
        wanted = self.settings.output.debug_image != "never"
        return Outcome(result, debug=_as_jpeg(refusal.debug) if wanted else None)

    def ignored(self, reason: str) -> Outcome:
        return Outcome(self._result(status="ignored", summary=reason))

    def _result(self, **fields: Any) -> Result:
        self.seconds["total"] = perf_counter() - self.started
        timings = {stage: int(seconds * 1e6) / 1000 for stage, seconds in self.seconds.items()}
        return Result(input=self.source, timings_ms=timings, **fields)


def _as_jpeg(paint: Callable[[], Image] | None) -> Callable[[], bytes] | None:
    return (lambda: encode_jpeg(paint())) if paint else None
