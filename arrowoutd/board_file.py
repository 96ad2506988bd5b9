"""Boards that a user typed or corrected."""

from typing import Any

from pydantic import BaseModel, ValidationError

from arrowoutd import games
from arrowoutd.documents import DocumentError, parse_json, parse_yaml
from arrowoutd.explain import did_you_mean, problems
from arrowoutd.result import Refusal, Result


def parse(name: str, data: bytes, game: str | None = None) -> tuple[str, Any]:
    """A board file's game and its board, not yet validated. `game` stands in for the file's own."""
    if not data.strip():
        raise Refusal("empty_file", "The file is empty.", "Give it the keys game and board.")
    try:
        document = (parse_json if name.lower().endswith(".json") else parse_yaml)(data)
    except DocumentError as error:
        raise _bad_board(f"The board file can't be read: {error}.") from None
    if not isinstance(document, dict):
        raise _bad_board("A board file holds the keys game and board; this one has no keys.")
    # A result, renamed and corrected, is a board file too.
    if (unknown := next((key for key in document if key not in Result.model_fields), None)) is not None:
        hint = did_you_mean(unknown, ("game", "board")) or " The board's own keys go indented under board."
        raise _bad_board(f"A board file holds the keys game and board, not {unknown[:40]!r}.{hint}")
    named = document.get("game") or game
    choices = ", ".join(games.NAMES)
    if not isinstance(named, str):
        raise _bad_board(f"game: missing. Give one of {choices}.")
    named = named.strip().lower()
    if named not in games.NAMES:
        hint = did_you_mean(named, games.NAMES)
        raise _bad_board(f"game: {named[:40]!r} is not allowed.{hint} Give one of {choices}.")
    if game and named != game:
        raise _bad_board(f"game: the file says {named}, but --game says {game}.")
    if document.get("board") is None:
        raise _bad_board("board: missing or empty.")
    return named, document["board"]


def validate(game: str, board: Any) -> BaseModel:
    model: type[BaseModel] = games.load(game).board_type
    try:
        return model.model_validate(board)
    except ValidationError as error:
        raise _bad_board(" ".join(problems(error, model, "board"))) from None


def _bad_board(message: str) -> Refusal:
    return Refusal("bad_board", message, "Correct the board; docs/result.md shows each game's form.")
