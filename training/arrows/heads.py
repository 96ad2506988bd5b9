"""Random arrowheads and one-cell glyphs, pointing east from the centre of their cell."""

from dataclasses import dataclass, field
from random import Random

from training.arrows.pen import BLACK, WHITE, Shape, any_colour, arc, disc, mirrored, placed, square


@dataclass
class Head:
    neck: float = 0
    """How far past the cell's centre the body runs."""
    shapes: list[Shape] = field(default_factory=list)
    """In the arrow's colour."""
    marks: list[Shape] = field(default_factory=list)
    """On top, in a colour that shows on the arrow's."""

    @property
    def span(self) -> tuple[float, float]:
        """Where its shapes start and end, along its axis."""
        along = [point.real for shape in self.shapes for point in shape.points]
        return min(along), max(along)


def point(rng: Random, stroke: float, tip: float, half: float, length: float) -> Head:
    """A triangle, barb, kite or chevron on a shaft of that stroke."""
    base, kind = tip - length, rng.random()
    if kind < 0.24 and half > 1.3 * stroke:
        width = stroke * rng.choice((1, 1, rng.uniform(0.7, 1.3)))
        tip, half = tip - width / 2, half - width / 3
        wings = Shape(mirrored([tip, complex(tip - min(length, 1.3 * half), half)]), width)
        head = Head(tip, [wings])
        if rng.random() < 0.1:  # the shaft stops short of the chevron
            head.neck -= rng.uniform(1.2, 2.2) * min(width, 0.15)
        elif rng.random() < 0.25:
            head.shapes.append(Shape(mirrored([tip + 0.65 * width, complex(tip, 0.65 * width)]), filled=True))
        return head
    outline = [tip, complex(base, half)]
    neck = base + 0.12 * length
    if kind < 0.45:
        neck = base + rng.uniform(0.12, 0.42) * length
        outline.append(neck)
    elif kind < 0.47:
        outline.append(base - 0.1 * length)
    elif kind < 0.52:
        outline.insert(1, complex(tip - length / 2, half * rng.uniform(0.33, 0.68)))
    elif kind < 0.56 and stroke < 0.13 and half > 0.2:
        return Head(base, [Shape([*mirrored(outline), complex(base, -half)], stroke)])
    rounding = rng.choice((0, 0, rng.uniform(0, 0.45))) * min(half, length)
    centre, shrink = base + length / 3, 1 - 0.55 * rounding / min(half, length)
    shapes = [Shape([centre + (p - centre) * shrink for p in mirrored(outline)], rounding, True)]
    if stroke < 1.2 * half and rng.random() < 0.13:  # the shaft runs on through the tip
        shapes.append(Shape([neck, tip - stroke * rng.uniform(0, 0.6)], stroke))
    return Head(neck, shapes)


def plain_head(rng: Random, stroke: float) -> Head:
    least = max(0.1, 0.62 * stroke + 0.055)
    half = rng.uniform(least, max(least, min(0.52, 0.2 + 1.1 * stroke + 0.14 * rng.random())))
    length = min(0.85, half * rng.uniform(1.05, rng.choice((2.5, 2.5, 2.5, 3.3))))
    if rng.random() < 0.14:  # the tip is where the line ends, and the head lies behind it
        length = min(length, 0.9 - stroke / 2)
        return point(rng, stroke, rng.choice((0, rng.uniform(0, 0.25))), half, length)
    tip = rng.choice((length, length * rng.uniform(0.35, 1), rng.uniform(0.2, 0.52), rng.uniform(0.03, 0.78)))
    return point(rng, stroke, min(max(tip, length - 0.45), 0.97 - stroke / 2, 0.78), half, length)


def glyph(rng: Random, size: float) -> list[Shape]:
    """A whole arrow that reaches `size` each way from the centre."""
    kind = rng.random()
    if kind < 0.13:
        shapes = point(rng, 0.35, 0.85, rng.uniform(0.6, 0.95), rng.uniform(1.4, 1.8)).shapes
    elif kind < 0.26:
        count, depth, half = rng.choice((1, 1, 2, 2, 3)), rng.uniform(0.55, 1.1), rng.uniform(0.55, 0.9)
        width, gap = rng.uniform(0.15, 0.5 if count == 1 else 0.3), 0.7 if count == 2 else 0.55
        tips = [depth / 2 + gap * (k - (count - 1) / 2) for k in range(count)]
        shapes = [Shape(mirrored([tip, complex(tip - depth, half)]), width) for tip in tips]
        if rng.random() < 0.4:
            shapes = [
                Shape(mirrored([t + width, complex(t - depth, half), t - width]), filled=True) for t in tips
            ]
    else:
        stroke = rng.choice((rng.uniform(0.1, 0.35), rng.uniform(0.2, 0.85)))
        half = rng.uniform(0.6 * stroke + 0.27, rng.choice((1, min(1, 0.6 * stroke + 0.5))))
        head = point(rng, stroke, 1, half, min(1.25, half * rng.uniform(0.95, 2.1)))
        if stroke < 0.35 and rng.random() < 0.3:  # as fonts and icon sets draw it
            wings = [1 - stroke / 2, complex(1 - stroke / 2 - half * rng.uniform(0.8, 1.1), half)]
            head = Head(wings[0].real, [Shape(mirrored(wings), stroke)])
        shaft = Shape([-1 + stroke / 2, head.neck], stroke)
        if rng.random() < 0.5:
            rear = complex(-1, stroke / 2 * rng.choice((1, 1, 1, 1, 0.4, 1.25)))
            shaft = Shape(mirrored([head.neck, complex(head.neck, stroke / 2), rear]), filled=True)
        shapes = [shaft, *head.shapes]
        if stroke < 0.35 and rng.random() < 0.2:
            spread = min(half, rng.uniform(0.25, 0.45))
            shapes += [Shape(mirrored([x, complex(x - 0.4, spread)]), 0.11) for x in (-0.65, -0.4)]
    return placed(shapes, 0, size)


def inset_head(rng: Random, stroke: float) -> Head:
    """A small mark inside the end of a fat body."""
    radius = min(0.48, stroke / 2 * rng.choice((1, 1, rng.uniform(1, 1.5))))
    knob = disc(0, radius) if rng.random() < 0.8 else square(0, radius, radius / 2)
    ahead = rng.uniform(-0.03, 0.14)
    marks = placed(glyph(rng, max(0.14, radius * rng.uniform(0.5, 0.85))), ahead)
    return Head(ahead, [knob], marks)


def face_head(rng: Random, stroke: float) -> Head:
    """Two eyes set forward or looking forward, perhaps with a tongue or a pointer."""
    radius = min(0.48, max(0.22, stroke / 2 * rng.choice((1.08, rng.uniform(1, 1.55)))))
    stretch = rng.choice((1, 1, rng.uniform(1, 1.4)))
    centre = rng.choice((0, 0, rng.uniform(0, 0.15)))
    head = Head(0, [Shape(arc(centre, complex(radius * stretch, radius)), filled=True)])
    if rng.random() < 0.3:
        head.marks.append(
            Shape(arc(centre, complex(radius * stretch, radius)), 0.015, colour=(110, 110, 110))
        )
    eye, extra = radius * rng.uniform(0.22, 0.42), rng.random()
    # Eyes in the middle of the face show no direction, so they come only with a tongue or a pointer.
    forward = centre + radius * rng.uniform(
        0 if extra < 0.6 else 0.2, 0.5 if extra < 0.3 or extra > 0.6 else 0.3
    )
    apart = max(0.9 * eye, radius * rng.uniform(0.2, 0.7))
    whites, look = rng.random() < 0.8, rng.uniform(0, 0.5)
    for at in (complex(forward, apart), complex(forward, -apart)):
        head.marks += (
            [disc(at, eye, WHITE), disc(at + look * eye, 0.55 * eye, BLACK)] if whites else [disc(at, eye)]
        )
    front = centre + radius * stretch
    if extra < 0.22:
        red, end = any_colour(rng, (0.6, 1), (0.7, 1)), front + rng.uniform(0.08, 0.22)
        head.marks += [
            Shape([front, end], 0.06, colour=red),
            Shape(mirrored([end, end + 0.07 + 0.06j]), 0.04, colour=red),
        ]
    elif extra < 0.6:
        start, size = front + rng.uniform(0, 0.22), rng.uniform(0.06, 0.12)
        colour = rng.choice((WHITE, (215, 215, 215), (180, 180, 180), None))
        pointer = Shape(
            mirrored([start + rng.uniform(1.5, 2.6) * size, complex(start, size)]), 0, True, colour
        )
        if rng.random() < 0.3:
            pointer = Shape([start + 0.05, start + 0.05 + size], size, False, colour)
        if rng.random() < 0.25:
            head.marks.append(Shape([front, start], 0.04, colour=colour))
        (head.marks if colour else head.shapes).append(pointer)
    return head


def loose_head(rng: Random, stroke: float) -> Head:
    """A triangle that floats ahead of the body's round end."""
    base, half = stroke / 2 + rng.uniform(0, 0.1), rng.uniform(0.12, 0.24)
    tip = min(base + half * rng.uniform(1.3, 2.3), 0.97 - stroke / 2)
    return Head(0, [Shape(mirrored([tip, complex(base, half)]), filled=True)])


def pencil_head(rng: Random, stroke: float) -> Head:
    """The body itself comes to a point."""
    tip = rng.uniform(0.3, 0.5)
    base = tip - stroke * rng.uniform(0.6, 1.1)
    outline = mirrored([tip, complex(base, stroke / 2), complex(min(base, 0) - 0.05, stroke / 2)])
    return Head(min(0, base), [Shape(outline, filled=True)])
