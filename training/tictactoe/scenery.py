"""Everything that is not a grid of marks: desks, pages, mazes and other games."""

from itertools import product

import numpy as np

from training.tictactoe import marks
from training.tictactoe.sheet import CIRCLE, Colour, Dice, Sheet, box, mix

_MIDDLE = 1.5 + 1.5j


def clutter(dice: Dice, pitch: int) -> Sheet:
    """A desk or a floor: things with edges."""
    sheet = Sheet(dice, pitch, dice.colour())
    for _ in range(dice.choice((0, 3, 8, 14))):
        at, size, turn = dice.point(-2, 5), dice.scale(0.2, 3), dice.choice((1, dice.heading()))
        match dice.randrange(5):
            case 0:
                sheet.fill(at + size * CIRCLE / 2, dice.colour())
            case 1:
                sheet.line(marks.stroke(dice, at, dice.point(-2, 5), 0.1), dice.colour(), size / 30)
            case 2:
                sheet.text(marks.word(dice, 8), at, dice.choice((0.2, 0.4, 0.8)), dice.colour())
            case _:
                sheet.fill(at + turn * box(0, size * dice.point(0.2, 1.5)), dice.colour())
    return sheet


def backing(sheet: Sheet, corner: complex, opposite: complex, colour: Colour, everywhere: bool) -> None:
    """The paper, plate or window that something lies on."""
    near, far = (9 + 9j if everywhere else sheet.dice.point(0.15, 2.4) for _ in range(2))
    snug = min(near.real, near.imag, far.real, far.imag) < 0.7
    turn = 1 if sheet.is_screen or snug else sheet.dice.heading()
    sheet.fill(_MIDDLE + (box(corner - near, opposite + far) - _MIDDLE) * turn, colour)


def gridless(dice: Dice, pitch: int) -> Sheet:
    """No board, but often something of a board's size and shape where one would be."""
    sheet = clutter(dice, pitch)
    paint = dice.choice((_texture, _maze, _maze, _page, _page, _keys, _fine_grid, _fine_grid, _emblem))
    sheet.is_board, sheet.is_screen = False, paint is not _texture and dice.chance(0.8)
    ground = dice.colour()
    backing(sheet, 0, 3 + 3j, ground, dice.chance(0.7))
    reach = dice.choice((_MIDDLE, _MIDDLE, dice.point(0.8, 3.5), 3.5 + 3.5j))
    if dice.chance(0.4):
        ground = dice.choice((dice.colour(), dice.near(ground, 8, 40)))
        sheet.fill(box(_MIDDLE - reach, _MIDDLE + reach, dice.uniform(0, 0.2)), ground)
    paint(sheet, _MIDDLE - reach, 2 * reach, ground)
    return sheet


def _texture(sheet: Sheet, corner: complex, size: complex, ground: Colour) -> None:
    dice = sheet.dice
    for _ in range(dice.choice((0, 2, 8, 25))):
        start = corner + _within(dice, size)
        colour = dice.choice((dice.colour(), dice.near(ground, 5, 60)))
        sheet.line(marks.stroke(dice, start, start + dice.offset(1.2), 0.15), colour, dice.scale(0.02, 0.7))
    sheet.roughen(dice.scale(2, 50))


def _maze(sheet: Sheet, corner: complex, size: complex, ground: Colour) -> None:
    dice = sheet.dice
    step, ink = dice.scale(abs(size) / 35, 1), dice.against(ground)
    width, colourful = step * dice.scale(0.05, 0.5), dice.chance(0.3)
    columns, rows = int(size.real / step), int(size.imag / step)
    for _ in range(min(130, round(2 + columns * rows * dice.uniform(0.1, 0.5)))):
        turns = [dice.randint(1, 3) * 1j ** dice.randrange(4) for _ in range(dice.randint(1, 4))]
        path = np.cumsum([complex(dice.randint(0, columns), dice.randint(0, rows)), *turns])
        path = path.real.clip(0, columns) + 1j * path.imag.clip(0, rows)
        head = path[-1] + 0.3 * turns[-1] / abs(turns[-1]) * np.array([-1 + 1j, 0, -1 - 1j])
        sheet.line(corner + step * np.append(path, head), dice.against(ground) if colourful else ink, width)


def _page(sheet: Sheet, corner: complex, size: complex, ground: Colour) -> None:
    """Rows of text, buttons, icons and rules."""
    dice = sheet.dice
    ink, y = dice.against(ground), 0.0
    while y < size.imag:
        height, kind = dice.choice((1, dice.scale(0.25, 1.4))), dice.randrange(5)
        middle = corner + complex(size.real / 2, y + height / 2)
        if kind == 0:
            reach = complex(size.real * dice.uniform(0.25, 0.5), 0.42 * height)
            sheet.fill(box(middle - reach, middle + reach, dice.uniform(0, 0.4)), dice.colour())
        elif kind == 1:
            sheet.line(corner + 1j * y + np.array([0, size.real]), mix(ground, ink, dice.random()), 0.02)
        if kind == 2:
            icon, colour = 0.4 * height * CIRCLE[:: dice.choice((1, 4, 6, 8))], dice.against(ground)
            for place in range(-1, dice.randint(1, 4)):
                sheet.line(
                    middle + place * height + icon, colour, height * dice.choice((0.05, 0.3)), closed=True
                )
        elif dice.chance(0.8):
            letters = round(height * dice.uniform(0.3, 1), 1) + 0.1
            words = marks.word(dice, max(1, round(1.6 * size.real / letters * dice.uniform(0.3, 1))))
            sheet.text(words, middle, letters, ink, dice.choice((400, 800)))
        y += height


def _keys(sheet: Sheet, corner: complex, size: complex, ground: Colour) -> None:
    """Keys or dots in rows, with no lines between them."""
    dice = sheet.dice
    ink, key, radius = dice.against(ground), marks.foreign(sheet, ground), dice.uniform(0.05, 0.42)
    kind = dice.randrange(4)
    for x, y in product(range(round(size.real)), range(round(size.imag))):
        at = corner + complex(x + 0.5, y + 0.5)
        if kind == 0:
            sheet.fill(at + radius * CIRCLE, ink)
        if kind in (1, 2):
            sheet.line(at + radius * CIRCLE, ink, 0.03, closed=True)
        if kind >= 2:
            key(at, "?")


def _fine_grid(sheet: Sheet, corner: complex, size: complex, ground: Colour) -> None:
    """The board of a game with more cells, partly filled."""
    dice = sheet.dice
    count = dice.choice((2, 4, 5, 6, 8, 8, 9, 9, 10, 12, 16))
    step, ink = size.real / count, dice.choice((dice.against(ground), dice.near(ground, 3, 25)))
    rows = min(16, max(2, round(size.imag / step)))
    for way, lines, length in ((1, count, 1j * rows), (1j, rows, count)):
        for line in range(lines + 1):
            sheet.line(corner + step * (way * line + np.array([0, length])), ink, 0.02)
    paints, numbered = [dice.against(ground, 25) for _ in range(dice.choice((1, 5)))], dice.chance(0.3)
    filled = dice.cloud(rows, count, dice.randint(1, 3)) > dice.uniform(-0.5, 2)
    for y, x in np.argwhere(filled):
        at = corner + step * complex(x, y)
        if numbered:
            sheet.text(
                str(dice.randint(1, 9)), at + step * (0.5 + 0.5j), round(0.7 * step, 1), dice.choice(paints)
            )
        else:
            sheet.fill(at + step * box(0.06 + 0.06j, 0.94 + 0.94j), dice.choice(paints))


def _emblem(sheet: Sheet, corner: complex, size: complex, ground: Colour) -> None:
    """A logo, a large letter or a few large shapes."""
    dice = sheet.dice
    for _ in range(dice.randint(1, 5)):
        at, colour = corner + size / 4 + _within(dice, size / 2), dice.against(ground, 20)
        if dice.chance(0.4):
            sheet.text(marks.word(dice, dice.randint(1, 3)), at, dice.choice((1, 1.5, 2.5)), colour, 700)
        else:
            shape = dice.uniform(0.4, 1.6) * CIRCLE[dice.choice((0, 3)) :: dice.choice((1, 4, 6, 6))]
            sheet.line(at + shape, colour, dice.scale(0.02, 0.5), closed=True)


def _within(dice: Dice, size: complex) -> complex:
    return complex(dice.random() * size.real, dice.random() * size.imag)
