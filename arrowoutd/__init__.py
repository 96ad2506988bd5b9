"""Read a puzzle from a screenshot and solve it. The names load on first use, so commands start fast."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arrowoutd.api import solve_board, solve_image
    from arrowoutd.result import Result
    from arrowoutd.settings import Settings

__all__ = ["Result", "Settings", "solve_board", "solve_image"]
_HOMES = {"Result": "result", "Settings": "settings", "solve_board": "api", "solve_image": "api"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
