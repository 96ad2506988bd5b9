"""The pitch of the dots, lines or tiles that many boards are drawn on. A few arrows say little of it."""

import cv2
import numpy as np

from arrowoutd.schema import Point
from arrowoutd.vision.picture import Array, Picture

MOST_SIDE = 600
STRONG_EDGE = 14
"""Grey levels. Edges count as no stronger than this, so that faint dots have their say."""
FAINT, PLAIN = 0.12, 0.3
"""The strengths from which a ruling is worth a try, and from which it is hardly chance."""


def ruling_around(picture: Picture, place: Point) -> tuple[float, float]:
    """The pitch at which the picture best repeats both across and down, and how strongly, up to about 1."""
    times = max(0, int(np.ceil(np.log2(min(picture.width, picture.height) / MOST_SIDE))))
    image = picture.halved(times)
    reach = max(min(image.shape[:2]) // 3, 8)
    x, y = np.clip(np.array(place) / (1 << times), 0, image.shape[1::-1]).astype(int).tolist()
    grey = cv2.cvtColor(
        image[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach], cv2.COLOR_BGR2GRAY
    )
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = cv2.threshold(edges, STRONG_EDGE, 0, cv2.THRESH_TRUNC)[1]
    echoes = [_echo(edges.mean(axis=axis, dtype=np.float32), reach // 2 | 1) for axis in (0, 1)]

    def at(lags: Array) -> Array:
        return np.array([np.interp(lags, np.arange(len(echo)), echo, right=0) for echo in echoes])

    pitches = np.geomspace(6, 0.8 * reach, 400)
    half, once, twice, thrice = (at(share * pitches) for share in (0.5, 1, 2, 3))
    # What also repeats at half the pitch is more likely to have that pitch.
    scores = 0.5 * once + 0.35 * twice + 0.25 * thrice - 0.5 * np.maximum(half, 0)
    score = scores.min(axis=0) + 0.3 * scores.max(axis=0)
    near = pitches[score.argmax()] * np.linspace(0.97, 1.03, 121)
    pitch = near[at(np.outer(np.arange(1, 13), near)).sum(axis=(0, 1)).argmax()]
    return float(pitch) * (1 << times), float(score.max())


def _echo(profile: Array, trend: int) -> Array:
    """How like itself the profile is at each lag."""
    profile = np.sqrt(profile)
    profile -= cv2.blur(profile[None], (trend, 1))[0]
    echo = np.correlate(profile, profile, "full")[len(profile) - 1 :]
    return np.asarray(echo / (echo[0] + 1))
