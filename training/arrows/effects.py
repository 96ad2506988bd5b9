"""Light and shade on the arrows, and the marks that games put on a hinted one."""

from random import Random

import cv2
import numpy as np

from arrowoutd.vision.picture import Array
from training.arrows.pen import Colour, Pen, Shape, against, arc, mix, square


def relief(rng: Random, pen: Pen, shapes: list[Shape], reach: float) -> None:
    """Light the shapes from above: a bevel if `reach` is small, a gradient across each if it is large."""
    points = [point for shape in shapes for point in shape.points]
    left, top = pen.pixel(complex(min(p.real for p in points) - 1, min(p.imag for p in points) - 1))
    right, bottom = pen.pixel(complex(max(p.real for p in points) + 1, max(p.imag for p in points) + 1))
    left, top = max(left, 0), max(top, 0)
    area = pen.image[top : max(bottom, 0), left : max(right, 0)]
    if not area.size:
        return
    mask = np.zeros(area.shape[:2], np.uint8)
    Pen(mask, pen.origin - complex(left, top), pen.pitch).draw(shapes, (255, 255, 255), 1e-3)
    size = max(2, round(reach * pen.pitch))
    soft = cv2.blur(mask, (size, size))
    shift = np.array([rng.choice((0, 0.4, 0.8)), 1]) * size / 2
    lower, upper = (_shifted(soft, sign * shift) for sign in (-1, 1))
    for change, apply in ((cv2.subtract(lower, upper), cv2.add), (cv2.subtract(upper, lower), cv2.subtract)):
        light = cv2.convertScaleAbs(cv2.min(change, mask), alpha=rng.uniform(0.05, 0.3))
        area[:] = apply(area, cv2.cvtColor(light, cv2.COLOR_GRAY2BGR))


def _shifted(plane: Array, by: Array) -> Array:
    return cv2.warpAffine(plane, np.column_stack([np.eye(2), by.round()]), plane.shape[::-1])


def hint(rng: Random, pen: Pen, shapes: list[Shape], head: complex, ground: Colour) -> None:
    """A halo, ring or frame, for the arrow to be painted over."""
    colour, width, sort = against(rng, ground, vivid=True), rng.uniform(0.03, 0.07), rng.random()
    if sort < 0.5:
        pen.draw(shapes, mix(ground, colour, rng.uniform(0.3, 0.8)), rng.uniform(0.05, 0.14))
    elif sort < 0.75:
        pen.draw([Shape(arc(head, rng.uniform(0.38, 0.55) * (1 + 1j)), width)], colour)
    else:
        frame = [square(head, rng.uniform(0.42, 0.49), rng.uniform(0, 0.15))]
        pen.draw(frame, colour, width)
        pen.draw(frame, mix(ground, colour, rng.uniform(0, 0.3)))
