"""What lies in a cell: discs, crosses and rings by hand or in print, and things that are none of these."""

import cmath
from collections.abc import Callable

import numpy as np

from arrowoutd.games.tictactoe.views import Content
from arrowoutd.vision.picture import Array
from training.tictactoe.sheet import BLACK, CIRCLE, WHITE, Colour, Dice, Sheet, box, brightness, mix

Stamp = Callable[[complex, str], Content]
"""Draws "X" or "O" at a point, in one board's style, and says what it drew."""

# No character here could pass for a cross or a ring.
_CHARACTERS = "123456789" * 5 + "ABCEFGHJKLMNPRSTUVWZabdefghkmnrstuwz#?=%$&@<>/"
_STEPS = np.linspace(0, 1, 7)
_SWEEP = np.linspace(0, 1, 22)


def stroke(dice: Dice, start: complex, end: complex, bow: float) -> Array:
    """A line as a hand draws it."""
    bend = dice.gauss(0, bow) * np.sin(np.pi * _STEPS) + dice.gauss(0, bow / 2) * np.sin(2 * np.pi * _STEPS)
    path: Array = start + (end - start) * (_STEPS + 1j * bend)
    return path


def discs(sheet: Sheet, face: Colour) -> Stamp:
    dice = sheet.dice
    radius = dice.choice((11 / 32, dice.uniform(0.25, 0.42)))
    dark = dice.grey(4, min(75, 0.5 * brightness(face)), 4)
    light = mix(dice.grey(max(175, brightness(face) - 25), 255), face, dice.uniform(0, 0.12))
    shadow, shade = dice.heading() * dice.uniform(0.01, 0.1), dice.uniform(0.04, 0.5)
    height, gloss = dice.offset(0.03), dice.choice((0, dice.random()))
    gleam, gleam_size = dice.heading() * dice.uniform(0, 0.6) * radius, dice.uniform(0.08, 0.35) * radius
    if brightness(light) - brightness(face) < 25:
        shade = max(shade, 0.15)
    rim, dimple = dice.chance(0.2), dice.chance(0.08)

    def stamp(at: complex, mark: str) -> Content:
        colour = mix(dark if mark == "X" else light, face, dice.uniform(0, 0.1))
        outline = at + radius * CIRCLE
        sheet.fill(at + shadow + 1.04 * radius * CIRCLE, mix(face, BLACK, shade))
        sheet.fill(outline - height, mix(colour, BLACK, 0.25))
        sheet.fill(outline, colour)
        if rim:
            sheet.line(outline, mix(colour, (110, 110, 110), 0.4), 0.02, closed=True)
        if dimple:
            sheet.fill(at + 0.4 * radius * CIRCLE, mix(colour, (128, 128, 128), 0.25))
        if gloss:
            sheet.fill(at + gleam / 2 + 0.6 * radius * CIRCLE, mix(colour, WHITE, 0.1 * gloss))
            sheet.fill(at + gleam + gleam_size * CIRCLE, mix(colour, WHITE, 0.8 * gloss * dice.random()))
        return Content.DARK_DISC if mark == "X" else Content.LIGHT_DISC

    return stamp


def handwriting(sheet: Sheet, inks: dict[str, Colour], width: float) -> Stamp:
    dice = sheet.dice
    usual, tall = dice.uniform(0.15, 0.38), dice.scale(0.75, 1.45)
    script, bow = dice.chance(0.05), dice.choice((0.04, 0.04, 0.09))

    def stamp(at: complex, mark: str) -> Content:
        size = max(usual * dice.scale(0.8, 1.25), 1.25 * width + 0.05)
        strokes = []
        if mark == "X" and script:
            for side in (1, -1):
                arc = np.exp(1j * np.linspace(dice.uniform(-2.2, -1.2), dice.uniform(1.2, 2.2), 11))
                strokes.append(side * (0.75 * (1 - arc.real) - dice.uniform(0, 0.12)) + 0.8j * arc.imag)
        elif mark == "X":
            for arm in (1 + 1j, 1 - 1j):
                reach, hub = 0.85 * (arm + dice.offset(0.16)), dice.offset(0.1)
                ends = hub - reach * dice.scale(0.7, 1.25), hub + reach * dice.scale(0.7, 1.25)
                strokes.append(stroke(dice, *ends, bow))
            if dice.chance(0.06):
                strokes.append(strokes[0] + dice.offset(0.12))
        else:
            turns = dice.uniform(1.3, 2.3) if dice.chance(0.1) else dice.uniform(0.9, 1.2)
            way = np.exp(2j * np.pi * turns * _SWEEP)
            lumps = (dice.offset(0.06) * way**2 + dice.offset(0.03) * way**3).real
            strokes.append(dice.heading() * way * (1 + dice.gauss(0, 0.15) * (_SWEEP - 0.5) + lumps))
        slant, aspect = dice.gauss(0, 0.2), (tall * dice.scale(0.85, 1.18)) ** 0.5
        turn = cmath.rect(1, dice.gauss(0, 0.17))
        for path in strokes:
            shaped = (path.real + slant * path.imag) / aspect + 1j * aspect * path.imag
            sheet.line(at + size * turn * shaped, inks[mark], width * dice.scale(0.8, 1.2))
        return Content.CROSS if mark == "X" else Content.RING

    return stamp


def printed(sheet: Sheet, ground: Colour, room: float) -> Stamp:
    """Marks as apps draw them, or as cut-out tokens; `room` is the largest half-width."""
    dice = sheet.dice
    inks = {"X": dice.against(ground, 25), "O": dice.against(ground, 25)}
    if dice.chance(0.35):
        inks["O"] = inks["X"]
    size = room * dice.uniform(0.3, 1)
    width = max(0.02, size * dice.scale(0.07, 0.62))
    narrow = dice.choice((1, 1, dice.uniform(0.65, 1), dice.scale(0.55, 1.6)))
    size /= max(narrow, 1)
    form = dice.choice(("round", "round", "square", "square", "letter", "letter", "serif"))
    effect = dice.choice(("", "", "", "", "glow", "outline", "shadow", "hollow"))
    edge, letter, weight = dice.colour(), dice.chance(0.85), dice.choice((300, 400, 500, 700, 900))
    arm = complex(narrow, 1) * (size - width / 2) * dice.uniform(0.8, 1)

    def shape(at: complex, mark: str, colour: Colour, thick: float) -> None:
        if form == "letter":
            sheet.text(mark if letter else mark.lower(), at, round(size * 2.6, 1), colour, weight)
        elif mark == "O":
            ring = (size - width / 2) * (narrow * CIRCLE.real + 1j * CIRCLE.imag)
            for shift in (-thick / 3, thick / 3) if form == "serif" else (0,):
                sheet.line(at + shift + ring, colour, thick / 2 if form == "serif" else thick, closed=True)
        elif form == "square":
            for reach in (arm, arm.conjugate()):
                side = 0.5j * thick * reach / abs(reach)
                sheet.fill(at + np.array([reach + side, reach - side, -reach - side, side - reach]), colour)
        else:
            sheet.line([at - arm, at + arm], colour, thick)
            thin = thick / 2 if form == "serif" else thick
            sheet.line([at - arm.conjugate(), at + arm.conjugate()], colour, thin)
            for tip in (arm, -arm, arm.conjugate(), -arm.conjugate()) if form == "serif" else ():
                sheet.line([at + tip - 0.3 * size, at + tip + 0.3 * size], colour, thin / 2)

    def stamp(at: complex, mark: str) -> Content:
        ink = inks[mark]
        if effect == "glow":
            shape(at, mark, mix(ground, ink, 0.15), width + 0.14)
            shape(at, mark, mix(ground, ink, 0.4), width + 0.06)
        elif effect == "outline":
            shape(at, mark, edge, width + 0.05)
        elif effect == "shadow":
            shape(at + 0.03 + 0.04j, mark, mix(ground, BLACK, 0.5), width)
        shape(at, mark, ink, width)
        if effect == "hollow" and form != "letter" and width > 0.09:
            shape(at, mark, ground, width - 0.06)
        return Content.CROSS if mark == "X" else Content.RING

    return stamp


def tokens(sheet: Sheet, ground: Colour) -> Stamp:
    """Printed marks that are put down by hand: crosses on cards, and rings that stand proud."""
    dice = sheet.dice
    flat, card, ink = printed(sheet, ground, 0.36), dice.near(ground, 4, 25), dice.against(ground)
    radius, height, width = dice.uniform(0.17, 0.3), dice.offset(0.035), dice.uniform(0.04, 0.11)
    standing = dice.chance(0.6)

    def stamp(at: complex, mark: str) -> Content:
        if mark == "O" and standing:
            sheet.fill(at + radius * CIRCLE, mix(ground, ink, dice.uniform(0, 0.4)))
            for shift in (height, 0):
                sheet.line(at + shift + radius * CIRCLE, ink, width, closed=True)
            return Content.RING
        outline = at + cmath.rect(1, dice.gauss(0, 0.1)) * box(-0.38 - 0.38j, 0.38 + 0.38j)
        sheet.fill(outline + height / 2, mix(ground, BLACK, 0.2))
        sheet.fill(outline, card)
        return flat(at, mark)

    return stamp


def foreign(sheet: Sheet, ground: Colour) -> Stamp:
    """What keypads, calendars, menus and other games have in their cells."""
    dice = sheet.dice
    ink, size = dice.against(ground, 25), round(dice.uniform(0.25, 0.9), 1)
    weight = dice.choice((300, 400, 700))
    kind = dice.choice(("key",) * 5 + ("date", "words", "icon", "icon", "patch", "grid", "block", "arrow"))
    corner, plate, paint = dice.choice((0, dice.point(-0.25, 0.25))), dice.chance(0.4), dice.against(ground)

    def stamp(at: complex, _mark: str) -> Content:
        if kind == "key":
            sheet.text(dice.choice(_CHARACTERS), at, size, ink, weight)
            if plate and size < 0.6:
                sheet.text(word(dice, 3), at + 0.3j, 0.15, ink)
        elif kind == "date":
            sheet.text(str(dice.randint(11, 31)), at + corner, min(size, 0.5), ink, weight)
        elif kind == "words":
            sheet.text(word(dice, dice.randint(3, 6)), at + 1j * corner.imag, 0.25, ink, weight)
        elif kind == "icon":
            if plate:
                sheet.fill(at + box(-0.36 - 0.36j, 0.36 + 0.36j, size / 2), dice.colour())
            for _ in range(3):
                spots = [at + dice.point(-0.28, 0.28) for _ in range(dice.randint(3, 5))]
                sheet.fill(spots, dice.colour() if plate else ink)
        elif kind == "patch":
            sheet.fill(at + box(-0.43 - 0.43j, 0.43 + 0.43j, 0.06), dice.against(ground, 30))
            for _ in range(4 * plate):
                sheet.fill([at + dice.point(-0.43, 0.43) for _ in range(4)], dice.colour())
        elif kind == "grid":
            for share in (-1 / 6, 1 / 6) if size > 0.4 else (0,):
                for way in (1, 1j):
                    sheet.line([at + way * (share - 0.5j), at + way * (share + 0.5j)], ink, 0.01)
            for _ in range(3 * plate):
                spot = complex(dice.randint(-1, 1), dice.randint(-1, 1)) / 3
                sheet.text(str(dice.randint(1, 9)), at + spot, 0.25, ink)
        elif kind == "block":
            corners = at + box(-0.48 - 0.48j, 0.48 + 0.48j)
            sheet.fill(corners, mix(paint, BLACK, 0.35))
            sheet.fill(corners[1:], mix(paint, WHITE, 0.4))
            sheet.fill(at + (corners - at) * (0.6 + size / 4), paint)
        else:
            way = 0.3 * 1j ** dice.randrange(4)
            sheet.line([at - way, at + way], ink, size / 8)
            sheet.line([at + 0.6j * way, at + way, at - 0.6j * way], ink, size / 8)
        return Content.OTHER

    return stamp


def word(dice: Dice, length: int) -> str:
    return "".join(dice.choices(_CHARACTERS[36:], k=length))
