"""The Python API. It writes nothing, and reads no settings file unless asked to with `load_settings`."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pydantic_core import PydanticSerializationError, to_json

from arrowoutd import games
from arrowoutd.explain import did_you_mean
from arrowoutd.inputs import read_input
from arrowoutd.pipeline import Job, process
from arrowoutd.result import Input, Refusal, Result
from arrowoutd.settings import Settings
from arrowoutd.vision.codec import check_size
from arrowoutd.vision.colour import to_bgr
from arrowoutd.vision.picture import Array

_defaults = cache(Settings)


def solve_image(image: str | os.PathLike[str] | bytes | Array, settings: Settings | None = None) -> Result:
    """Recognise, read and solve a picture: a file, a file's bytes, or an array as OpenCV gives it.

    An array is uint8 or uint16, and grey, BGR or BGRA; any other raises `ValueError`. A file that can't be
    opened raises `OSError`. A picture that gets no answer is a result with the status failed or ignored.
    """
    settings = settings or _defaults()
    if isinstance(image, np.ndarray):
        return _solve_array(image, settings)
    if isinstance(image, bytes):
        return process("bytes", image, settings).result
    if not isinstance(image, str | os.PathLike):
        raise TypeError(f"image must be a path, bytes or a numpy array, not {type(image).__name__}")
    path = Path(image)
    try:
        return process(path.name, read_input(path), settings).result
    except Refusal as refusal:
        return Job(Input.unread(path.name), settings).failed(refusal).result


def _solve_array(array: Array, settings: Settings) -> Result:
    if array.dtype not in (np.uint8, np.uint16):
        raise ValueError(f"the array must be uint8 or uint16, not {array.dtype}")
    if array.ndim < 2 or array.shape[2:] not in ((), (1,), (3,), (4,)) or array.size == 0:
        raise ValueError(f"the array must be height x width, with 1, 3 or 4 channels, not {array.shape}")
    try:
        check_size(array.shape[1], array.shape[0])
    except Refusal as refusal:
        return Job(Input.unread("array"), settings).failed(refusal).result
    own = np.array(array, order="C")
    return Job(Input.of("array", own.data), settings).from_pixels(to_bgr(own)).result


def solve_board(game: str, board: dict[str, Any], settings: Settings | None = None) -> Result:
    """Solve a board in the form that results use.

    An unknown game raises `ValueError`. A faulty board is a failed result with the code bad_board.
    """
    if game not in games.NAMES:
        hint = did_you_mean(game, games.NAMES)
        raise ValueError(f"There is no game {game!r}.{hint} The games are {', '.join(games.NAMES)}.")
    try:
        source = Input.of("board", to_json(board, fallback=repr))
    except PydanticSerializationError:
        source = Input.unread("board")  # validation says what is wrong with it
    return Job(source, settings or _defaults()).from_board(game, board).result
