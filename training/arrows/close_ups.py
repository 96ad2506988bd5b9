"""Picks the cells of a tile that the close-up network learns from: mostly those that the other finds hard."""

from random import Random

import cv2
import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.reading.cells import seen_as
from arrowoutd.vision.net import sigmoid, softmax
from arrowoutd.vision.picture import Array, Image
from training.arrows.truth import UNKNOWN

MOST_CLOSE_UPS = 20
HARD = 0.05
"""A cell with this chance of a fault is always worth a close-up."""
ENLARGED = 0.15


def close_ups_of(rng: Random, capture: Image, truth: Array, faults: Array) -> tuple[Array, Array]:
    """The pictures and their truth."""
    truth = truth.copy()
    # Close up, what is left of an arrow that was cut off is no arrow.
    truth["kind"][(truth["clipped"] == 1) & (truth["kind"] == UNKNOWN)] = ch.FOREIGN
    truth["buried"] = truth["under_bar"] = UNKNOWN
    usual = np.select(
        [truth["head"] > 0, truth["kind"] > ch.ARROW, truth["kind"] == ch.ARROW], [0.1, 0.04, 0.015], 0.005
    )
    chances = np.maximum(usual, np.minimum(1, faults / HARD) ** 0.7)
    chances = (chances * (truth["kind"] != UNKNOWN))[1:-1, 1:-1]
    chosen = (
        np.argwhere(np.random.default_rng(rng.getrandbits(32)).random(chances.shape) < chances) + 1
    ).tolist()
    chosen = rng.sample(chosen, min(len(chosen), MOST_CLOSE_UPS))
    known = truth[*np.array(chosen, int).reshape(-1, 2).T]
    pictures = np.empty((len(chosen), ch.CLOSE_PIXELS, ch.CLOSE_PIXELS, 3), np.uint8)
    pitch = len(capture) / len(truth)
    for k, (y, x) in enumerate(chosen):
        scale = pitch / ch.CLOSE_PITCH
        # The reader enlarges unclear heads, and asks only for their direction.
        if known["head"][k] > 0 and rng.random() < ENLARGED:
            scale /= rng.uniform(1.3, 2.7)
            known["kind"][k] = UNKNOWN
        left, top = (np.array([x, y]) + 0.5) * pitch - 0.5 - scale * (ch.CLOSE_PIXELS - 1) / 2
        matrix, flags = np.array([[scale, 0, left], [0, scale, top]]), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        pictures[k] = cv2.warpAffine(capture, matrix, pictures.shape[1:3], flags=flags)
    return pictures, known


def chances_of_a_fault(image: Image, truth: Array) -> Array:
    """For each cell, by the shipped cell network."""
    logits = seen_as(ch.CELLS_MODEL, image[None], 0)[0]

    def one_of(channels: slice, right: Array) -> Array:
        chances = np.take_along_axis(softmax(logits[..., channels]), np.maximum(right, 0)[..., None], 2)
        return np.asarray((1 - chances[..., 0]) * (right >= 0))

    def whether(evidence: Array, right: Array) -> Array:
        return np.asarray(sigmoid(np.where(right > 0, -evidence, evidence)) * (right != UNKNOWN))

    parts = whether(logits[..., ch.LINKS], truth["links"]).sum(2) + whether(
        logits[..., ch.HEAD], truth["head"]
    )
    parts += one_of(ch.DIRECTION, truth["head"] - 1)
    kinds = softmax(logits[..., ch.KIND])
    neither = np.isin(truth["kind"], (ch.EMPTY, ch.FOREIGN)) & truth["is_vague"]
    wrong_kind = np.where(neither, kinds[..., [ch.ARROW, ch.WALL]].sum(2), one_of(ch.KIND, truth["kind"]))
    return np.asarray(wrong_kind + parts * (truth["kind"] == ch.ARROW))
