"""Which file names are inputs, and of what kind."""

from typing import Literal

Kind = Literal["picture", "board", "cells"]

ENDINGS: dict[Kind, tuple[str, ...]] = {
    "picture": (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".heic", ".heif"),
    "board": (".board.yaml", ".board.yml", ".board.json"),
    "cells": (".cells", ".cells.txt"),
}


def kind_of(name: str) -> Kind | None:
    return next((kind for kind, endings in ENDINGS.items() if name.lower().endswith(endings)), None)
