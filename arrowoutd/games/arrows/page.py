"""The offline page that steps through an answer too long for one picture."""

from base64 import b64encode
from math import ceil
from pathlib import Path
from typing import Any

from arrowoutd.games.arrows.board import Board, Solution
from arrowoutd.games.arrows.layout import View
from arrowoutd.games.arrows.scenes import Screenshot, scene_of
from arrowoutd.games.arrows.stages import fits_one_stage
from arrowoutd.vision.codec import encode_jpeg
from arrowoutd.vision.picture import Picture

_LONGEST_SIDE = 2600


def page(board: Board, solution: Solution, picture: Picture | None) -> str | None:
    scene = scene_of(board, solution, picture)
    layout = scene.layout
    if fits_one_stage(layout):
        return None
    # jinja2 is slow to import, and most answers need no page.
    from arrowoutd.pages import render_page

    answer = {
        "cells": layout.cells.tolist(),
        "starts": layout.starts.tolist(),
        "steps": layout.steps.tolist(),
        "taps": layout.taps,
        "low": layout.low.tolist(),
        "high": layout.high.tolist(),
        "paper": "rgb({2} {1} {0})".format(*scene.paper),
        "screenshot": _embedded(scene) if isinstance(scene, Screenshot) else None,
        "advice": solution.advice,
    }
    return render_page(Path(__file__).with_name("page.html"), answer=answer, summary=solution.summary())


def _embedded(scene: Screenshot) -> dict[str, Any]:
    """The board alone: the rest of the screen is nobody's business when the page is passed on."""
    corner, size = scene.layout.low - 0.5, scene.layout.high - scene.layout.low + 1
    cell = min(scene.pitch.max(), _LONGEST_SIDE / size.max())
    view = View(corner, cell, ceil(size[0] * cell), ceil(size[1] * cell))
    return {
        "url": "data:image/jpeg;base64," + b64encode(encode_jpeg(scene.crop(view))).decode(),
        "box": [*corner.tolist(), view.width / cell, view.height / cell],
    }
