"""The pitch of the dots, lines or tiles that many boards are drawn on. A few arrows say little of it."""

from typing import NamedTuple

import cv2
import numpy as np

from arrowoutd.schema import Point
from arrowoutd.vision.picture import Array, Picture

MOST_SIDE = 600
STRONG_EDGE = 14
"""Grey levels. Edges count as no stronger than this, so that faint dots have their say."""
FAINT, PLAIN = 0.12, 0.3
"""The strengths from which a ruling is worth a try, and from which it is hardly chance."""


class Ruling(NamedTuple):
    pitch: float
    strength: float
    """Up to about 1."""
    axes: Point
    """Where it is its own mirror image: across and down, either the middle of a cell or its side."""


def ruling_around(picture: Picture, place: Point) -> Ruling:
    """How the picture best repeats both across and down."""
    times = max(0, int(np.ceil(np.log2(min(picture.width, picture.height) / MOST_SIDE))))
    image = picture.halved(times)
    reach = max(min(image.shape[:2]) // 3, 8)
    x, y = np.clip(np.array(place) / (1 << times), 0, image.shape[1::-1]).astype(int).tolist()
    left, top = max(x - reach, 0), max(y - reach, 0)
    grey = cv2.cvtColor(image[top : y + reach, left : x + reach], cv2.COLOR_BGR2GRAY)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = cv2.threshold(edges, STRONG_EDGE, 0, cv2.THRESH_TRUNC)[1]
    profiles = [_detrended(edges.mean(axis=axis, dtype=np.float32), reach // 2 | 1) for axis in (0, 1)]
    echoes = [_echo(profile) for profile in profiles]

    def at(lags: Array) -> Array:
        return np.array([np.interp(lags, np.arange(len(echo)), echo, right=0) for echo in echoes])

    pitches = np.geomspace(6, 0.8 * reach, 400)
    third, half, once, twice, thrice = (at(share * pitches) for share in (1 / 3, 0.5, 1, 2, 3))
    # What also repeats at a half or a third of the pitch is more likely to have that pitch.
    scores = (
        0.5 * once + 0.35 * twice + 0.25 * thrice - 0.5 * np.maximum(half, third * (third > PLAIN)).clip(0)
    )
    score = scores.min(axis=0) + 0.3 * scores.max(axis=0)
    near = pitches[score.argmax()] * np.linspace(0.97, 1.03, 121)
    pitch = near[at(np.outer(np.arange(1, 13), near)).sum(axis=(0, 1)).argmax()]
    axes = (np.array([_mirror(profile, pitch) for profile in profiles]) + (left, top) + 0.5) * (
        1 << times
    ) - 0.5
    return Ruling(float(pitch) * (1 << times), float(score.max()), tuple(axes.tolist()))


def _detrended(profile: Array, trend: int) -> Array:
    profile = np.sqrt(profile)
    return np.asarray(profile - cv2.blur(profile[None], (trend, 1))[0])


def _mirror(profile: Array, pitch: float) -> float:
    """A place about which the repeating part of the profile is symmetric. The next is half a pitch on."""
    waves = 2j * np.pi * np.arange(1, 6)[:, None] / pitch
    harmonics = np.exp(waves * np.arange(len(profile))) @ profile
    places = np.linspace(0, pitch / 2, 40, endpoint=False)
    return float(places[(harmonics**2 @ np.exp(-2 * waves * places)).real.argmax()])


def _echo(profile: Array) -> Array:
    """How like itself the profile is at each lag."""
    echo = np.correlate(profile, profile, "full")[len(profile) - 1 :]
    return np.asarray(echo / (echo[0] + 1))
