"""The course's text format. `Board` judges the values; this finds the line that each came from."""

import re
from itertools import islice

from pydantic import ValidationError

from arrowoutd.games.cells.board import MOST_CELLS, MOST_QUERIES, Board, Misfit
from arrowoutd.games.cells.film import USE_RUN
from arrowoutd.result import Refusal
from arrowoutd.text import counted

FIELDS = {"cells": ("x", "y", "radius", "range", "colour"), "queries": ("time", "cell number")}
FORM = (
    "Give the width and height, the number of cells, `x y radius range colour` for each, the number of "
    "queries, and `time cell-number` for each. Decimals take a point; colours are r, g, b, y or their names."
)


def parse(text: str, most_cells: int = MOST_CELLS) -> Board:
    """Raises `Refusal`, naming the line. Too many cells are refused from their count, before any is read."""
    words = _Words(text, most_cells)
    cells = words.section("cells", 2, most_cells)
    queries = words.section("queries", words.end, MOST_QUERIES)
    if words.end < len(words.all):
        announced = counted(len(queries), "query", "queries")
        message = f"{words.quote(words.end)} follows the {announced} that the file announces"
        raise words.refusal("extra_text", words.end, message)
    try:
        return Board.model_validate(
            {"width": words.all[0], "height": words.all[1], "cells": cells, "queries": queries}
        )
    except ValidationError as error:
        raise words.explain(error) from None


class _Words:
    def __init__(self, text: str, most_cells: int) -> None:
        self.text = text
        self.all = text.split(maxsplit=4 + 5 * most_cells + 2 * MOST_QUERIES)
        self.starts: dict[str, int] = {}
        self.end = 0

    def section(self, name: str, at: int, most: int) -> list[tuple[str, ...]]:
        """The rows that follow the count at word `at`."""
        if at >= len(self.all):
            raise self.refusal("short_file", at, f"the file ends before the number of {name}")
        if not (digits := re.fullmatch(r"\+?([0-9]{1,30})(\.0*)?", self.all[at])):
            message = f"the number of {name} must be a whole number, not {self.quote(at)}"
            raise self.refusal("bad_number", at, message)
        count, width = int(digits[1]), len(FIELDS[name])
        if count > most:
            message = f"{count:,} {name}; the limit is {most:,}"
            advice = USE_RUN if name == "cells" and count <= MOST_CELLS else f"Use fewer {name}."
            raise self.refusal("too_large", at, message, advice)
        start = self.starts[name] = at + 1
        self.end = start + count * width
        if name == "cells":
            self._require_colours(start)
        if self.end > len(self.all):
            message = f"the file ends after {(len(self.all) - start) // width} of {count} {name}"
            raise self.refusal("short_file", self.end, message)
        return list(zip(*(self.all[start + k : self.end : width] for k in range(width)), strict=True))

    def _require_colours(self, start: int) -> None:
        """A missing value shifts all that follow, so name the cell where the shift begins."""
        for cell, word in enumerate(self.all[start + 4 : self.end : 5]):
            if not word.isalpha():
                at = start + 5 * cell + 4
                message = f"cell {cell} has {self.quote(at)} for a colour; is a value or a cell missing?"
                raise self.refusal("unknown_colour", at, message)

    def explain(self, error: ValidationError) -> Refusal:
        fault = error.errors(include_input=False)[0]
        if isinstance(misfit := fault.get("ctx", {}).get("error"), Misfit):
            places = [self.starts[misfit.section] + len(FIELDS[misfit.section]) * row for row in misfit.rows]
            others = "".join(f" (the other is on line {self.line(at)})" for at in places[1:])
            return self.refusal(misfit.code, places[0], f"{misfit}{others}", "Correct that line.")
        name, *within = fault["loc"]
        if name == "cells" and not within:
            return self.refusal("bad_number", 2, "there must be at least one cell")
        if within:
            fields, row, column = FIELDS[str(name)], int(within[0]), int(within[1])
            at, name = self.starts[str(name)] + len(fields) * row + column, fields[column]
        else:
            at = ("width", "height").index(str(name))
        if name == "colour":
            return self.refusal("unknown_colour", at, f"{self.quote(at)} is not a colour")
        reason = fault["msg"].removeprefix("Input ").split(", unable")[0]
        return self.refusal("bad_number", at, f"the {name} {self.quote(at)} {reason}")

    def quote(self, at: int) -> str:
        return repr(self.all[at][:40])

    def line(self, at: int) -> int:
        """Of a word, or of the last word when the file is shorter."""
        word = next(islice(re.finditer(r"\S+", self.text), max(min(at, len(self.all) - 1), 0), None), None)
        before = self.text[: word.start()] if word else ""
        return 1 + before.count("\n") + before.count("\r") - before.count("\r\n")

    def refusal(self, code: str, at: int, message: str, advice: str = FORM) -> Refusal:
        stop = "" if message.endswith("?") else "."
        return Refusal(code, f"Line {self.line(at)}: {message}{stop}", advice)
