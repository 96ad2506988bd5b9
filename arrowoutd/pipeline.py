"""Bytes to a result and its pictures: decode, recognise, read, solve, check. Knows no folders."""

import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import yaml
from pydantic import ValidationError

from arrowoutd import games
from arrowoutd.games.protocol import NotThisGame
from arrowoutd.inputs import is_our_picture, kind_of
from arrowoutd.result import Input, Outcome, Refusal, Result
from arrowoutd.settings import Settings
from arrowoutd.vision.codec import decode, encode_jpeg
from arrowoutd.vision.picture import Image, Picture


def process(name: str, data: bytes, settings: Settings, previous: Result | None = None) -> Outcome:
    """The outcome of one file. `previous` is the result of the preceding frame, where there is one."""
    job = Job(Input(name=name, sha256=hashlib.sha256(data).hexdigest()), settings, previous)
    if is_our_picture(data):
        return Outcome(job._result(status="ignored", summary="drawn by arrowoutd"))
    try:
        match kind_of(name):
            case "board":
                document = yaml.safe_load(data)
                return job.from_board(document["game"], document["board"])
            case "cells":
                parse = games.load("cells").parse
                assert parse
                return job.from_board("cells", parse(data.decode("utf-8-sig", errors="replace")))
        with job.timed("decode"):
            pixels = decode(data)
    except Refusal as refusal:
        return job.failed(refusal)
    return job.from_pixels(pixels)


def warm_up(settings: Settings) -> None:
    """Load every game's models and compiled code."""
    for name in settings.games:
        if load := games.load(name).warm_up:
            load()


class Job:
    """One input on its way through the stages."""

    def __init__(self, source: Input, settings: Settings, previous: Result | None = None) -> None:
        self.source, self.settings, self.previous = source, settings, previous
        self.started = time.perf_counter()
        self.timings: dict[str, float] = {}

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.timings[stage] = self.timings.get(stage, 0) + 1000 * (time.perf_counter() - started)

    def from_pixels(self, pixels: Image) -> Outcome:
        picture = Picture(pixels)
        self.source.width, self.source.height = picture.width, picture.height
        readers = {name: reader for name in self.settings.games if (reader := games.load(name).reader)}
        with self.timed("recognise"):
            likeness = {name: reader.glance(picture) for name, reader in readers.items()}
        refusals: list[tuple[Refusal, str]] = []
        for name in sorted((name for name in readers if likeness[name] > 0), key=lambda n: -likeness[n]):
            try:
                with self.timed("read"):
                    reading = readers[name].read(picture, self.settings.of(name))
            except NotThisGame:
                continue
            except Refusal as refusal:
                refusals.append((refusal, name))
                continue
            return self._answer(name, reading.board, picture, reading.debug)
        if refusals:
            return self.failed(*refusals[0])
        if self.settings.output.report_ignored:
            return self.failed(Refusal("no_puzzle", "No puzzle was found.", "Show the whole board."))
        return Outcome(self._result(status="ignored", summary="no puzzle"))

    def from_board(self, name: str, board: Any) -> Outcome:
        try:
            valid = games.load(name).board_type.model_validate(board)
        except ValidationError as error:
            return self.failed(Refusal("bad_board", str(error), "Correct the board."), name)
        return self._answer(name, valid, None, None)

    def _answer(
        self, name: str, board: Any, picture: Picture | None, debug: Callable[[], Image] | None
    ) -> Outcome:
        game, settings = games.load(name), self.settings.of(name)
        try:
            with self.timed("solve"):
                solution = game.solve(board, settings)
                if fault := game.check(board, solution, settings):
                    raise Refusal(
                        "check_failed",
                        f"The solution does not replay: {fault}.",
                        "This is a fault in arrowoutd; please report it with the input.",
                    )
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

    def _result(self, **fields: Any) -> Result:
        timings = self.timings | {"total": 1000 * (time.perf_counter() - self.started)}
        return Result(input=self.source, timings_ms={k: round(v, 2) for k, v in timings.items()}, **fields)


def _as_jpeg(paint: Callable[[], Image] | None) -> Callable[[], bytes] | None:
    return (lambda: encode_jpeg(paint())) if paint else None
