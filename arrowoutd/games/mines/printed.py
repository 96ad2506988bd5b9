"""A mine counter in ordinary print. Any number could be the clock, so the board must bear it out."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

import cv2
import numpy as np

from arrowoutd.games.mines.board import standard_total
from arrowoutd.games.mines.tiles import KINDS, NEIGHBOURS, SIDE, Window, judge
from arrowoutd.vision.measure import boxes_of, square
from arrowoutd.vision.picture import Array, Picture

REACH = 6
"""Cells around the board in which to look."""
LEAST_HEIGHT, MOST_GLYPHS = 7, 96
CONTRAST = 60
CONFIDENCE = 0.9


def read_printed(picture: Picture, board: Window, flags: int, allowed: Callable[[int], bool]) -> int | None:
    """The mines left, from "flags / total" with the right flags, or the number that the size calls for.

    `allowed` tells whether the board's numbers leave room for a total.
    """
    lines = _lines(picture, board)
    width, height = board.size.tolist()
    fractions = (re.findall(rf"(?<![\d?/]){flags} ?/ ?(\d+)(?![\d?/])", line) for line, _ in lines)
    totals = {int(total) for found in fractions for total in found if _could_be_total(int(total), board)}
    if len(totals) == 1:
        return totals.pop() - flags
    standard = standard_total(width, height)
    if standard is None:
        return None
    numbers = [(re.sub(r"^\? | \?$", "", line), tall) for line, tall in lines if re.search(r"\d", line)]
    for index, (number, size) in enumerate(numbers):
        if re.fullmatch(f"0?{standard - flags}", number):
            # The clock passes through every number, so a second one in the same print must be no counter.
            others = [
                other for other, tall in numbers[:index] + numbers[index + 1 :] if abs(tall / size - 1) < 0.15
            ]
            rivals = {count + flags for other in others for count in _counts(other)} - {standard}
            if others and not any(total < width * height / 2 and allowed(total) for total in rivals):
                return standard - flags
    return None


def _counts(line: str) -> Iterator[int]:
    """What a line would say if it were the counter. A doubtful glyph beside digits may be any digit."""
    for word in re.sub(r"\b\d\d? \d\d\b", "", line).split():  # minutes and seconds; a colon is no glyph
        if re.fullmatch(r"[\d?]{1,3}", word) and word.strip("?"):
            pattern = re.compile(word.replace("?", "."))
            yield from (count for count in range(10 ** len(word)) if pattern.match(f"{count:0{len(word)}}"))


def _could_be_total(mines: int, board: Window) -> bool:
    return bool(0.08 < mines / board.size.prod() < 0.4)


def _lines(picture: Picture, board: Window) -> list[tuple[str, int]]:
    """The text around the board, with ? for all but digits and slashes, and each line's height."""
    halvings = max(0, int(np.log2(board.pitch[1] / 36)))
    pitch, corner = board.pitch / 2**halvings, board.corner / 2**halvings
    (left, top), (right, bottom) = np.maximum([corner, corner + board.size * pitch], 0).astype(int)
    reach, pixels = int(REACH * pitch[1]), picture.halved(halvings)
    wide = slice(max(left - reach // 3, 0), right + reach // 3)
    strips = (
        pixels[max(top - reach, 0) : top, wide],
        pixels[bottom : bottom + reach, wide],
        pixels[top:bottom, right : right + reach],
    )
    runs = [
        run
        for strip in strips
        if strip.size
        for run in _runs(cv2.cvtColor(strip, cv2.COLOR_BGR2GRAY), pitch[1])
    ]
    letters = iter(_letters([glyph for run in runs for _, glyph in run][:MOST_GLYPHS]))
    return [
        ("".join(" " * spaced + next(letters, "?") for spaced, _ in run), len(run[-1][1])) for run in runs
    ]


def _runs(grey: Array, pitch: float) -> Iterator[list[tuple[bool, Array]]]:
    """Rows of glyphs of one height, dark or light: whether a space comes before each, and its ink."""
    kernel = square(2 * round(pitch / 6) + 1)
    for polarity in (cv2.MORPH_BLACKHAT, cv2.MORPH_TOPHAT):
        ink = cv2.morphologyEx(grey, polarity, kernel)
        mask = (ink > CONTRAST) & (ink > cv2.dilate(ink, NEIGHBOURS) // 2)
        boxes = [box for box in boxes_of(mask) if max(LEAST_HEIGHT - 1, box[2] / 2.5) < box[3] < 1.5 * pitch]
        rows: list[list[list[int]]] = []
        for x, y, width, height in sorted(map(list, boxes[-2 * MOST_GLYPHS :])):
            for row in rows:
                last_x, last_y, last_width, last_height = row[-1]
                level = max(abs(y - last_y), abs(y + height - last_y - last_height)) < 0.3 * height
                if level and -2 <= x - last_x - last_width < 0.9 * height:
                    row.append([x, y, width, height])
                    break
            else:
                rows.append([[x, y, width, height]])
        for row in rows:
            gaps = [0] + [after[0] - before[0] - before[2] for before, after in pairwise(row)]
            yield [
                (gap > 0.45 * height, ink[y : y + height, x : x + width])
                for gap, (x, y, width, height) in zip(gaps, row, strict=True)
            ]


def _letters(glyphs: list[Array]) -> list[str]:
    """The tile network reads them, set out as the numbers of a plain board."""
    if not glyphs:
        return []
    columns, tall = 8, 10
    rows = -(-len(glyphs) // columns)
    sheet = np.zeros((rows * SIDE, columns * SIDE), np.uint8)
    sheet[::SIDE] = sheet[:, ::SIDE] = 60
    for index, glyph in enumerate(glyphs):
        wide = min(max(round(tall * glyph.shape[1] / glyph.shape[0]), 1), SIDE - 2)
        y, x = np.array(divmod(index, columns)) * SIDE + ((SIDE - tall) // 2, (SIDE - wide) // 2)
        sheet[y : y + tall, x : x + wide] = cv2.resize(glyph, (wide, tall), interpolation=cv2.INTER_AREA)
    window = Window(np.zeros(2), np.full(2, SIDE), np.array([columns, rows]))
    kinds = judge(window, cv2.cvtColor(255 - sheet, cv2.COLOR_GRAY2BGR)).kinds.reshape(-1, len(KINDS))
    return [
        "/" if _is_slash(glyph) else KINDS[odds.argmax()] if _is_digit(odds) else "?"
        for glyph, odds in zip(glyphs, kinds, strict=False)
    ]


def _is_digit(odds: Array) -> bool:
    return bool(odds.max() >= CONFIDENCE and KINDS[odds.argmax()].isdigit())


def _is_slash(glyph: Array) -> bool:
    moments = cv2.moments(glyph)
    return bool(moments["mu11"] < -0.75 * np.sqrt(moments["mu20"] * moments["mu02"]))
