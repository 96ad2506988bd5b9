"""The Python API. It writes nothing."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from arrowoutd.pipeline import Job, process
from arrowoutd.result import Input, Result
from arrowoutd.settings import Settings
from arrowoutd.vision.picture import Image


def solve_image(image: str | os.PathLike[str] | Image, settings: Settings | None = None) -> Result:
    """Recognise, read and solve a picture: a file, or a uint8 BGR array as OpenCV gives it."""
    if isinstance(image, str | os.PathLike):
        return process(Path(image).name, Path(image).read_bytes(), settings or Settings()).result
    source = Input(name="array", sha256=hashlib.sha256(image.tobytes()).hexdigest())
    return Job(source, settings or Settings()).from_pixels(image).result


def solve_board(game: str, board: dict[str, Any], settings: Settings | None = None) -> Result:
    """Solve a board given in the form that results use."""
    source = Input(name="board", sha256=hashlib.sha256(json.dumps(board).encode()).hexdigest())
    return Job(source, settings or Settings()).from_board(game, board).result
