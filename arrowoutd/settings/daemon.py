"""How folders are watched."""

from pathlib import Path

from arrowoutd.schema import Strict, setting


class WatchSettings(Strict):
    folders: tuple[Path, ...] = setting((), "The folders to watch when the command names none.")
