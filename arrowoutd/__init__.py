"""Read a puzzle from a screenshot and solve it. The names load on first use, so commands start fast."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arrowoutd.api import solve_board, solve_image
    from arrowoutd.result import Result
    from arrowoutd.settings import Settings
    from arrowoutd.settings.load import SettingsError, load_settings

__all__ = ["Result", "Settings", "SettingsError", "load_settings", "solve_board", "solve_image"]
__version__ = "0.1.0"
_HOMES = {
    "Result": "result",
    "Settings": "settings",
    "SettingsError": "settings.load",
    "load_settings": "settings.load",
    "solve_board": "api",
    "solve_image": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]
