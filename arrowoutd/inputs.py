"""Which files are inputs, and how much of one is read. Imports nothing slow."""

from pathlib import Path
from typing import Literal

from arrowoutd.result import Refusal

Kind = Literal["picture", "board", "cells"]

ENDINGS: dict[Kind, tuple[str, ...]] = {
    "picture": (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".heic", ".heif"),
    "board": (".board.yaml", ".board.yml", ".board.json"),
    "cells": (".cells", ".cells.txt"),
}
MAX_BYTES = 100_000_000
_TO_SHRINK: dict[Kind | None, str] = {
    "picture": "Save the screenshot as PNG or JPEG at the screen's own size.",
    "board": "Check that it is a board file, and holds one board.",
    "cells": "Use fewer cells or queries, or fewer digits.",
    None: "Check that it is the file you meant.",
}
MARK = b"Drawn by arrowoutd"
"""The comment at the start of every JPEG that we write, so that a renamed answer is never an input."""


def kind_of(name: str) -> Kind | None:
    return next((kind for kind, endings in ENDINGS.items() if name.lower().endswith(endings)), None)


def is_our_picture(data: bytes) -> bool:
    """The first 64 bytes are enough."""
    return data.startswith(b"\xff\xd8") and MARK in data[:64]


def read_input(path: Path) -> bytes:
    """A file's bytes. Raises `OSError`, or `Refusal` from the size alone."""
    _check_size(path, path.stat().st_size)
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    _check_size(path, len(data))  # a pipe has no size, and a file may grow
    return data


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        message = f"The file has {size:,} bytes; the limit is {MAX_BYTES:,}."
        raise Refusal("too_large", message, _TO_SHRINK[kind_of(path.name)])
