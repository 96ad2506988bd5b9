"""Boards in three families (discs, drawn, apps), and the grids that must not be taken for one."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise, product

import cv2
import numpy as np

from arrowoutd.games.tictactoe.views import UNIT_MESH, Content, cell_centres
from arrowoutd.vision.picture import Array
from training.tictactoe import marks
from training.tictactoe.scenery import backing, clutter
from training.tictactoe.sheet import BLACK, CIRCLE, WHITE, Colour, Dice, Sheet, box, brightness, mix

_STRIKES = ((0.5j, 3 + 0.5j), (1.5j, 3 + 1.5j), (0.5, 0.5 + 3j), (1.5, 1.5 + 3j), (0, 3 + 3j), (3, 3j))


@dataclass(frozen=True)
class Layout:
    cells: str
    """Nine of X, O, "." and "?", which is anything else."""
    columns: range = range(3)
    rows: range = range(3)

    @property
    def corner(self) -> complex:
        return complex(self.columns.start, self.rows.start)

    @property
    def opposite(self) -> complex:
        return complex(self.columns.stop, self.rows.stop)

    def at(self, column: int, row: int) -> str:
        return self.cells[3 * (row % 3) + column % 3]


def disc_board(dice: Dice, pitch: int, layout: Layout, pale: float = 0.2) -> Sheet:
    """The contest's board: black lines on any colour, with spare discs beside it.

    `pale` is the chance of a white board, on which white discs hardly show.
    """
    sheet = clutter(dice, pitch)
    face = dice.grey(190, 250) if dice.chance(pale) else dice.against(BLACK, 55)
    around = face if dice.chance(0.45) else dice.colour()
    backing(sheet, layout.corner, layout.opposite, around, dice.chance(0.3))
    rim = dice.choice((0, 0, dice.uniform(0, 0.4))) * (1 + 1j)
    sheet.fill(box(layout.corner - rim, layout.opposite + rim), face)
    ink, width = dice.grey(0, 0.5 * brightness(face), 4), dice.choice((1 / 16, dice.scale(0.02, 0.13)))
    framed = dice.chance(0.93)
    for _ in range(dice.choice((0, 0, 0, 3))):
        at, sheen = dice.point(0.3, 2.7), dice.uniform(0.03, 0.1)
        outline = np.array([dice.offset(0.3) for _ in range(4)])
        for layer in range(1, 4):
            sheet.fill(at + outline / layer, mix(face, WHITE, sheen * layer))
    for start, end in _rules(layout, framed):
        sheet.line([start, end], ink, width)
    for _ in range(dice.choice((0, 0, 0, 3, 10))):
        start, crease = dice.point(0, 3), mix(face, WHITE, dice.uniform(0.05, 0.45))
        sheet.line(marks.stroke(dice, start, start + dice.offset(0.6), 0.1), crease, dice.scale(0.01, 0.06))
    if dice.chance(0.06):
        for number, corner in enumerate(UNIT_MESH[:3, :3].ravel(), 1):
            sheet.text(str(number), corner + 0.17 + 0.18j, 0.2, ink)
    stamp = marks.discs(sheet, face)
    gap, step, way = dice.uniform(1.9, 2.8), dice.uniform(0.72, 1), dice.choice((1, 1j))
    pencilled, kept = dice.chance(0.25), dice.choice((0, 0.5, 0.8, 1))
    for (side, mark), place in product(((-1, "X"), (1, "O")), range(-2, 3)):
        at = 1.5 + 1.5j + way * complex(side * gap, place * step)
        if pencilled:
            sheet.line(at + 0.37 * CIRCLE, mix(around, BLACK, 0.35), 0.01, closed=True)
        if dice.chance(kept):
            stamp(at + way * complex(side * abs(dice.gauss(0, 0.08)), dice.gauss(0, 0.04)), mark)
    _populate(sheet, layout, stamp, face, dice.uniform(0.01, 0.075))
    if dice.chance(0.3):
        sheet.roughen(dice.scale(1, 7))
    return sheet


def drawn_board(dice: Dice, pitch: int, layout: Layout) -> Sheet:
    """Pen, pencil, marker or chalk, on a grid that is drawn too or printed."""
    sheet = clutter(dice, pitch)
    paper = dice.grey(150, 250, 10) if dice.chance(0.8) else dice.colour()
    backing(sheet, layout.corner, layout.opposite, paper, dice.chance(0.5))

    def pen() -> Colour:
        return mix(paper, dice.against(paper, 70), dice.choice((1, dice.scale(0.25, 1))))

    ink, width = pen(), dice.scale(0.012, 0.13)
    if dice.chance(0.2):
        _rule_paper(sheet, mix(paper, ink, dice.uniform(0.08, 0.35)))
    rough = dice.chance(0.15)
    if rough:
        sheet.roughen(dice.scale(8, 50) * abs(brightness(ink) - brightness(paper)) / 160)
    elif dice.chance(0.08):
        _crumple(sheet, paper, ink)
    shake = dice.choice((0, 0.4, 0.7, 1, 1.5)) * dice.uniform(0.6, 1)
    sway = shake * dice.choice((0.02, 0.02, 0.02, 0.06))
    bend = _distortion(dice, shake)
    sheet.mesh = bend(UNIT_MESH)
    framed = dice.chance(0.35 if shake else 0.7)
    for start, end in _rules(layout, framed):
        way = (end - start) / abs(end - start)
        spill = [dice.gauss(0, 0.16) * min(shake, 1) for _ in range(2)]
        if framed:
            spill = [dice.uniform(0.2, 0.9) if shake and dice.chance(0.08) else abs(s) / 2 for s in spill]
        along = np.linspace(0, 1, 32)
        waves = np.sin(dice.uniform(6, 25) * along + dice.uniform(0, 6)) * dice.gauss(0, sway)
        path = start - way * spill[0] + (end - start + way * sum(spill)) * along + 1j * way * waves
        sheet.line(bend(path), mix(paper, ink, dice.uniform(1 - shake / 4, 1)), width * dice.scale(0.85, 1.2))
    inks = {mark: ink if dice.chance(0.6) else pen() for mark in "XO"}
    nib = min(0.11, width if dice.chance(0.6) else dice.scale(0.012, 0.1))
    stamp = marks.tokens(sheet, paper) if dice.chance(0.12) else marks.handwriting(sheet, inks, nib)
    _populate(sheet, layout, stamp, paper, dice.uniform(0.03, 0.11), bend)
    _strike(sheet, layout, inks["X"], nib, bend)
    for _ in range(dice.choice((0, 0, 1, 3))):
        at = 1.5 + 1.5j + 1j ** dice.randrange(4) * complex(dice.uniform(-2, 2), dice.uniform(2.25, 3))
        if dice.chance(0.5):
            sheet.line(marks.stroke(dice, at, at + dice.offset(0.4), 0.2), ink, nib)
        else:
            stamp(at, dice.choice("XO"))
    if dice.chance(0.3):
        _captions(sheet, layout, paper)
    for _ in range(dice.choice((0, 0, 0, 4))):
        sheet.fill(dice.point(0, 3) + dice.uniform(0.005, 0.025) * CIRCLE, mix(paper, ink, dice.random()))
    if not rough and dice.chance(0.4):
        sheet.roughen(dice.scale(1, 4))
    return sheet


def app_board(dice: Dice, pitch: int, layout: Layout) -> Sheet:
    """Lines or tiles, among captions, scores and buttons."""
    ground = dice.colour()
    sheet = clutter(dice, pitch) if dice.chance(0.15) else Sheet(dice, pitch, dice.near(ground, 1, 60))
    sheet.is_screen = dice.chance(0.85)
    backing(sheet, layout.corner, layout.opposite, ground, dice.chance(0.6))
    _captions(sheet, layout, ground)
    if dice.chance(0.3):
        rim, ground = dice.uniform(0, 0.25) * (1 + 1j), dice.colour()
        sheet.fill(box(layout.corner - rim, layout.opposite + rim, dice.uniform(0, 0.2)), ground)
    ink = dice.against(ground) if dice.chance(0.65) else dice.near(ground, 10, 50)
    plates: dict[str, Colour] = {}
    if dice.chance(0.5):
        face, room = ground, 0.48
        _lines(sheet, layout, ground, ink)
    else:
        face, room, plates = _tiles(sheet, layout, ground, ink)
    if dice.chance(0.1):
        stamp = marks.handwriting(sheet, {m: dice.against(face) for m in "XO"}, dice.scale(0.03, 0.1))
    else:
        stamp = marks.printed(sheet, face, room)
    shift = dice.choice((0, 0.05j * dice.gauss(0, 1)))
    stamps = {mark: marks.printed(sheet, plate, room) for mark, plate in plates.items()}
    _populate(sheet, layout, lambda at, mark: stamps.get(mark, stamp)(at + shift, mark), face, 0)
    _strike(sheet, layout, dice.against(face), dice.scale(0.02, 0.1), lambda points: points)
    if dice.chance(0.2):
        for mark in "XO":
            stamp(complex(dice.uniform(0, 3), dice.choice((-1, 4)) + dice.uniform(-0.3, 0.3)), mark)
    return sheet


def cover(sheet: Sheet) -> None:
    """A hand or a robot's arm reaches over the board."""
    dice = sheet.dice
    tip, way, width = dice.point(0.2, 2.8), dice.heading(), dice.uniform(0.5, 1.3)
    colour = mix((130, 160, 215), BLACK, dice.uniform(0, 0.6)) if dice.chance(0.5) else dice.colour()
    if dice.chance(0.4):  # it stops on a cell, as round as a disc
        tip, width = dice.choice(cell_centres(sheet.mesh).ravel().tolist()), dice.uniform(0.5, 0.9)
    sheet.line([tip, tip + 8 * way], mix(colour, BLACK, 0.3), width)
    sheet.line([tip, tip + 8 * way], colour, 0.8 * width)
    for index, centre in enumerate(cell_centres(sheet.mesh).ravel()):
        relative = (centre - tip) / way
        clearance = abs(relative.imag if relative.real > 0 else relative) - width / 2
        if clearance < 0.25:
            sheet.contents[index] = Content.OTHER if clearance < -0.05 else None


def _rules(layout: Layout, framed: bool) -> list[tuple[complex, complex]]:
    columns, rows, skip = layout.columns, layout.rows, int(not framed)
    down = range(columns.start + skip, columns.stop + 1 - skip)
    across = range(rows.start + skip, rows.stop + 1 - skip)
    return [(complex(x, rows.start), complex(x, rows.stop)) for x in down] + [
        (complex(columns.start, y), complex(columns.stop, y)) for y in across
    ]


def _distortion(dice: Dice, shake: float) -> Callable[[Array], Array]:
    """Outer cells wider or narrower than the middle one, and lines that lean, bow and converge."""
    ends = [dice.scale(0.72, 1.45) ** min(shake, 1) for _ in range(4)]
    lean = [dice.offset(0.022 * shake) for _ in range(5)]

    def bend(points: Array) -> Array:
        x = np.interp(points.real, (-9, 1, 2, 12), (1 - 10 * ends[0], 1, 2, 2 + 10 * ends[1])) - 1.5
        y = np.interp(points.imag, (-9, 1, 2, 12), (1 - 10 * ends[2], 1, 2, 2 + 10 * ends[3])) - 1.5
        bent: Array = x + 1j * y + 2 * lean[0] * x * y + lean[1] * x * x + lean[2] * y * y
        bent += 2 * lean[3] * np.sin(2 * x + y) + 2 * lean[4] * np.sin(2 * y - x)
        return bent + 1.5 + 1.5j

    return bend


def _crumple(sheet: Sheet, paper: Colour, ink: Colour) -> None:
    """The facets of foil or of crumpled paper."""
    dice = sheet.dice
    depth = dice.uniform(0.2, 0.75)
    for _ in range(dice.randint(40, 160)):
        size, way = dice.scale(0.05, 0.7), dice.heading()
        spots = np.array([dice.offset(size) for _ in range(4)])
        facet = dice.point(-1, 4) + way * (spots.real + 1j * spots.imag * dice.scale(0.15, 1))
        sheet.fill(facet, mix(paper, dice.choice((WHITE, ink, ink)), depth * dice.random()))
    sheet.pixels = cv2.GaussianBlur(sheet.pixels, (0, 0), sheet.pitch * dice.scale(0.01, 0.05))


def _rule_paper(sheet: Sheet, colour: Colour) -> None:
    dice = sheet.dice
    turn, step = np.exp(1j * dice.gauss(0, 0.05)), dice.scale(0.18, 0.7)
    for way in (turn, 1j * turn)[: dice.randint(1, 2)]:
        for place in np.arange(-3.5 + dice.random(), 3.5, step):
            sheet.line(1.5 + 1.5j + way * (1j * place + np.array([-4, 4])), colour, 0.01)


def _lines(sheet: Sheet, layout: Layout, ground: Colour, ink: Colour) -> None:
    dice = sheet.dice
    width, framed = dice.scale(0.01, 0.13), dice.chance(0.4)
    dashes = dice.choice((1, 1, 2, 4)) if dice.chance(0.12) else 0
    inset = (
        dice.uniform(0.1, 0.2) / dashes
        if dashes
        else dice.choice((0, 0, dice.uniform(0, 0.2))) * (not framed)
    )
    for glow in (0.25, 1) if dice.chance(0.15) else (1,):
        for start, end in _rules(layout, framed):
            trim = inset * (end - start) / abs(end - start)
            for near, far in pairwise(np.linspace(start, end, max(1, round(dashes * abs(end - start))) + 1)):
                sheet.line([near + trim, far - trim], mix(ground, ink, glow), width + 0.12 * (1 - glow))


def _tiles(
    sheet: Sheet, layout: Layout, ground: Colour, ink: Colour
) -> tuple[Colour, float, dict[str, Colour]]:
    """Returns the tiles' colour, the room on each, and the colours of tiles that a mark repaints."""
    dice = sheet.dice
    half, radius = 0.5 - dice.scale(0.008, 0.2), dice.choice((0, dice.uniform(0, 0.2)))
    reach = half * (1 + 1j)
    if dice.chance(0.25):  # wide gaps one way
        reach = complex(*dice.sample((dice.uniform(0.26, 0.4), dice.uniform(0.42, 0.49)), 2))
        half = min(reach.real, reach.imag)
    outlined, raised = dice.chance(0.35), dice.chance(0.25)
    face = ground if outlined and dice.chance(0.5) else ink
    edge, width = dice.against(face, 25), dice.scale(0.01, 0.05)
    tints = {mark: mix(face, dice.colour(), dice.uniform(0.1, 0.45)) for mark in "XO"}
    tinted = dice.choice((0, 0, 0, 0.4, 1))
    plates = {mark: dice.against(ground, 25) for mark in "XO" if tinted and dice.chance(0.4)}
    chequered = dice.chance(0.06)
    tile = box(-reach, reach, radius)
    for column, row in product(layout.columns, layout.rows):
        outline = complex(column + 0.5, row + 0.5) + tile
        colour = tints.get(layout.at(column, row), face) if dice.chance(tinted) else face
        colour = plates.get(layout.at(column, row), colour)
        if raised:
            sheet.fill(outline + 0.05j, mix(ground, BLACK, 0.35))
        sheet.fill(outline, mix(colour, edge, 0.2) if chequered and (column + row) % 2 else colour)
        if outlined:
            sheet.line(outline, edge, width, closed=True)
    if dice.chance(0.2):
        top, height = layout.rows.stop + 0.5 - half, dice.uniform(0.3, 0.6)
        for column in layout.columns:
            corner = complex(column + 0.5 - half, top)
            sheet.fill(box(corner, corner + complex(2 * half, height), radius), dice.colour())
            sheet.text(marks.word(dice, 3), corner + complex(half, height / 2), 0.2, edge)
    return face, half - 0.04, plates


def _captions(sheet: Sheet, layout: Layout, ground: Colour) -> None:
    dice = sheet.dice
    for edge, way in ((layout.rows.start, -1), (layout.rows.stop, 1)) * 2:
        at = complex(dice.choice((1.5, dice.uniform(0, 3))), edge + way * dice.uniform(0.4, 1.7))
        plate, reach = ground, complex(dice.uniform(0.4, 1.6), dice.uniform(0.14, 0.3))
        if dice.chance(0.25):
            plate = dice.colour()
            sheet.fill(box(at - reach, at + reach, dice.uniform(0, 0.2)), plate)
        if dice.chance(0.6):
            words = marks.word(dice, dice.randint(3, 12))
            sheet.text(words, at, dice.choice((0.15, 0.2, 0.3, 0.5)), dice.against(plate))


def _populate(
    sheet: Sheet,
    layout: Layout,
    stamp: marks.Stamp,
    ground: Colour,
    scatter: float,
    bend: Callable[[Array], Array] = lambda points: points,
) -> None:
    other = marks.foreign(sheet, ground)
    places = list(product(layout.columns, layout.rows))
    centres = bend(np.array([complex(*place) + 0.5 + 0.5j for place in places]))
    for (column, row), centre in zip(places, centres, strict=True):
        mark, content = layout.at(column, row), Content.EMPTY
        if mark != ".":
            content = (other if mark == "?" else stamp)(centre + sheet.dice.offset(scatter), mark)
        if 0 <= column < 3 and 0 <= row < 3:
            sheet.contents[3 * row + column] = content
    sheet.corner, sheet.opposite = layout.corner, layout.opposite
    sheet.is_board = layout.columns == layout.rows == range(3) and layout.cells.count("?") <= 2


def _strike(sheet: Sheet, layout: Layout, ink: Colour, width: float, bend: Callable[[Array], Array]) -> None:
    """The line through three in a row."""
    for start, end in _STRIKES:
        crossed = {layout.at(int(p.real), int(p.imag)) for p in np.linspace(start, end, 7)[1::2]}
        if crossed in ({"X"}, {"O"}) and sheet.dice.chance(0.6):
            path = marks.stroke(sheet.dice, start, end, 0 if sheet.is_screen else 0.015)
            sheet.line(bend(path + (1.5 + 1.5j - path) * sheet.dice.uniform(0, 0.2)), ink, width)
            return
