"""Finds each number a place of its own: on its head, else back along its body, else beside it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arrowoutd.games.arrows.layout import Layout, View
from arrowoutd.vision.picture import Array

PIN = 8
"""The radius of the mark on a head whose number had to move."""

# Points are complex numbers here. Distances from the head are in radii of a number.
_ALONG_BODY = np.arange(1.5, 6, 0.25)
# Round a head that points east: nearest first, and behind it before ahead of it.
_TURNS = np.pi / 8 * np.array(sorted(range(-7, 9), key=abs))
_AROUND = np.outer([1.6, 2.1, 2.7, 3.4, 4.2, 5, 6, 7], -np.exp(1j * _TURNS)).ravel()


@dataclass(frozen=True)
class Numbers:
    radius: float
    leads: list[Array]
    """For each tap, a line of pixels from its head to its number: one point if the two coincide."""


def place_numbers(layout: Layout, first: int, stop: int, view: View, radius: float) -> Numbers | None:
    """No number touches another or covers another's head. None when they are too crowded for that."""
    heads = _complex(view.pixels(layout.heads[first:stop]))
    apart = np.abs(heads[:, None] - heads) + np.diag(np.full(len(heads), np.inf))
    stays = np.zeros(len(heads), bool)
    for index, distances in enumerate(apart):
        stays[index] = distances.min() >= radius + PIN and not (distances[stays] < 2 * radius).any()
    taken, clearance = heads, np.where(stays, 2 * radius, radius + PIN + 1)
    leads = list(heads[:, None])
    for index in np.flatnonzero(~stays).tolist():
        path = _complex(view.pixels(layout.span(first + index, first + index + 1)))
        for spots, corners, reached in _places(path, complex(*layout.steps[first + index]), radius):
            free = (np.abs(spots[:, None] - taken) >= clearance).all(axis=1)
            free &= np.minimum(spots.real, view.width - spots.real) >= radius
            free &= np.minimum(spots.imag, view.height - spots.imag) >= radius
            if free.any():
                best = free.argmax()
                leads[index] = np.append(corners[: reached[best]], spots[best])
                taken, clearance = np.append(taken, spots[best]), np.append(clearance, 2 * radius)
                break
        else:
            return None
    return Numbers(radius, [np.column_stack([lead.real, lead.imag]) for lead in leads])


def _places(path: Array, step: complex, radius: float) -> Iterator[tuple[Array, Array, Array]]:
    """Spots to try, the corners on the way to them, and how many of those lie before each spot."""
    travelled = np.concatenate([[0], np.cumsum(np.abs(np.diff(path)))])
    along = radius * _ALONG_BODY[radius * _ALONG_BODY <= travelled[-1]]
    yield np.interp(along, travelled, path), path, np.searchsorted(travelled, along)
    yield path[0] + radius * _AROUND * np.sign(step), path, np.ones(len(_AROUND), int)


def _complex(points: Array) -> Array:
    return np.asarray(points[:, 0] + 1j * points[:, 1])
