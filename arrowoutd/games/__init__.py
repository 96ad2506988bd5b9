"""The registry. A game is a folder with `Settings` in settings.py and `GAME` in game.py."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arrowoutd.games.protocol import Game
    from arrowoutd.schema import Strict

NAMES: tuple[str, ...] = ("arrows", "mines", "blocks", "cells", "tictactoe")


@cache
def load(name: str) -> Game[Any, Any, Any]:
    game: Game[Any, Any, Any] = import_module(f"{__name__}.{name}.game").GAME
    return game


def settings_type(name: str) -> type[Strict]:
    """A game's settings, without the cost of importing the game."""
    model: type[Strict] = import_module(f"{__name__}.{name}.settings").Settings
    return model
