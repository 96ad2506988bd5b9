"""Turns a pool of rendered tiles into endless training batches for the three networks."""

import math
from collections.abc import Iterator
from random import Random

import cv2
import numpy as np

from arrowoutd.games.arrows.channels import ARROW, BLOCK, CELL_PIXELS, NODE_STRIDE, SHARP_PITCHES
from arrowoutd.vision.picture import Array, Image
from training.arrows.tiles import SIDE, Tile
from training.arrows.truth import UNKNOWN
from training.deck import Deck

Pool = Tile
"""Many tiles, with each field stacked."""
THUMBNAIL = 128
KEPT_THUMBNAILS = 3000


def varied(rng: Random, image: Image, truth: Array) -> tuple[Image, Array]:
    """One of the eight turns and mirrorings, in other colours."""
    truth = truth.copy()
    if rng.random() < 0.5:
        image, truth = cv2.transpose(image), truth.T.copy()
        truth["links"], truth["offset"] = truth["links"][..., [3, 2, 1, 0]], truth["offset"][..., [1, 0]]
        truth["head"] = np.where(truth["head"] > 0, 1 + (7 - truth["head"]) % 8, truth["head"])
    for axis, links, mirror in ((0, [2, 1, 0, 3], 5), (1, [0, 3, 2, 1], 1)):
        if rng.random() < 0.5:
            image, truth = cv2.flip(image, axis), np.flip(truth, axis).copy()
            truth["links"] = truth["links"][..., links]
            truth["offset"][..., 1 - axis] *= -1
            truth["head"] = np.where(truth["head"] > 0, 1 + (mirror - truth["head"]) % 8, truth["head"])
    return recoloured(rng, image), truth


def recoloured(rng: Random, image: Image) -> Image:
    gain = rng.choice((1, rng.uniform(0.6, 1))) * rng.choice((1, 1, 1, 1, -1))
    grey = rng.choice((0, 0, 0, rng.random()))
    mixing = gain * ((1 - grey) * np.eye(3)[rng.sample(range(3), 3)] + grey / 3)
    lift = 255 * (rng.random() * (1 - abs(gain)) - min(gain, 0))
    return cv2.transform(image, np.column_stack([mixing, [lift] * 3]).astype(np.float32))


def cell_batches(rng: Random, pool: Pool, deck: Deck, size: int = 16) -> Iterator[tuple[Array, Array]]:
    while True:
        tiles = [varied(rng, pool.image[k], pool.truth[k]) for k in deck.draw(size)]
        truth = np.stack([truth for _, truth in tiles])
        # On the rim, the tip of a head may lie outside the tile.
        for rim in (truth[:, 0], truth[:, -1], truth[:, :, 0], truth[:, :, -1]):
            rim["links"] = rim["clipped"] = UNKNOWN
            rim["head"][rim["head"] > 0] = UNKNOWN
        yield np.stack([image for image, _ in tiles]), truth


def close_batches(rng: Random, pool: Pool, deck: Deck, size: int = 128) -> Iterator[tuple[Array, Array]]:
    """Close-ups are varied a few at a time, stacked as the cells of a tile one cell wide."""
    alike = 8
    while True:
        images, truths = [], []
        for picks in deck.draw(size).reshape(-1, alike):
            truth = pool.close_truth[picks, None]
            truth["node"][:, 0] = range(alike)
            image, truth = varied(rng, np.concatenate(pool.close_ups[picks]), truth)
            order = truth["node"].ravel().argsort()  # a mirroring may have reversed the stack
            images.append(np.stack(np.split(image, alike, axis=truth.shape.index(alike)))[order])
            truths.append(truth.reshape(alike, 1, 1)[order])
        yield np.concatenate(images), np.concatenate(truths)


def scout_batches(rng: Random, pool: Pool, deck: Deck, size: int = 24) -> Iterator[tuple[Array, list[Array]]]:
    """A thumbnail costs as much to make as to learn from, so each is kept for a while and used again."""
    arrows = (pool.truth["kind"] == ARROW).sum(axis=(1, 2))
    on_lattice = (pool.truth["head"] != UNKNOWN).any(axis=(1, 2))
    one_cell = (pool.truth["links"] != 1).all(axis=(1, 2, 3))
    others = np.flatnonzero((arrows == 0) & on_lattice).tolist()
    # One-cell arrows, and the last few of a game, are the hardest to find, so they come more often.
    boards = np.repeat(np.arange(len(arrows)), (arrows > 0) * (1 + one_cell + 2 * (arrows < 16))).tolist()
    kept = [_thumbnail(rng, pool, boards, others) for _ in range(KEPT_THUMBNAILS)]
    while True:
        for k in rng.sample(range(KEPT_THUMBNAILS), size // 3):
            kept[k], deck.shares[k] = _thumbnail(rng, pool, boards, others), deck.most
        images, *truth = zip(*(kept[k] for k in deck.draw(size)), strict=True)
        planes = [np.stack([recoloured(rng, image) for image in images]), *map(np.stack, truth)]
        turns = rng.randrange(4)
        planes = [np.ascontiguousarray(np.rot90(plane, turns, (1, 2))) for plane in planes]
        yield planes[0], planes[1:]


def _thumbnail(
    rng: Random, pool: Pool, boards: list[int], others: list[int]
) -> tuple[Image, Array, Array, Array]:
    """Tiles pasted at random pitches; the nodes' heat, where it counts, and the pitch (0 off boards)."""
    image = np.empty((THUMBNAIL, THUMBNAIL, 3), np.uint8)
    heat, weight, pitches = (np.zeros((THUMBNAIL, THUMBNAIL), np.float32) for _ in range(3))
    for layer, choices in enumerate([others, *[boards] * rng.choice((0, 1, 1, 1, 2, 2, 3))]):
        k = rng.choice(choices)
        tile, truth = varied(rng, pool.image[k], pool.truth[k])
        low, high = rng.choice((SHARP_PITCHES, SHARP_PITCHES, SHARP_PITCHES, (1.7, 5), (3.5, 34)))
        side = round(SIDE * math.exp(rng.uniform(math.log(low), math.log(high))))
        pitch = side / SIDE
        if pitch < CELL_PIXELS / 2:
            tile = cv2.resize(tile, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        tile = cv2.resize(tile, (side, side), interpolation=cv2.INTER_AREA if pitch < 6 else cv2.INTER_LINEAR)
        nodes = np.zeros((side, side), np.float32)
        y, x = np.nonzero(truth["node"] == 1)
        centres = (np.column_stack([x, y]) + 0.5 + truth["offset"][y, x]) * pitch
        nodes[tuple(np.clip(centres[:, ::-1].astype(int), 0, side - 1).T)] = 1
        sharp = 0.92 * SHARP_PITCHES[0] < pitch < 1.15 * SHARP_PITCHES[1]
        on_board = (truth["kind"] == ARROW).astype(np.float32)
        counts = (truth["node"] != UNKNOWN) & (sharp | (choices is others))
        planes: list[Array] = [tile, nodes]
        planes += [
            cv2.resize(plane, (side, side), interpolation=cv2.INTER_NEAREST_EXACT)
            for plane in (counts.astype(np.float32), on_board * np.float32(pitch))
        ]
        repeats = -(-THUMBNAIL // side) if layer == 0 else rng.randint(1, max(1, 100 // side))
        extent = side * repeats
        slack = (THUMBNAIL - extent) if layer == 0 or extent > THUMBNAIL else THUMBNAIL - extent * 2 // 3
        left, top = (rng.randint(min(0, slack), max(0, slack)) for _ in range(2))
        targets: list[Array] = [image, heat, weight, pitches]
        for target, plane in zip(targets, planes, strict=True):
            whole = cv2.copyMakeBorder(plane, 0, extent - side, 0, extent - side, cv2.BORDER_REFLECT)
            window = target[max(top, 0) : top + extent, max(left, 0) : left + extent]
            window[:] = whole[max(-top, 0) :, max(-left, 0) :][: window.shape[0], : window.shape[1]]
    heat = np.minimum(1, cv2.GaussianBlur(heat, (0, 0), 1.1) * 9)
    coarse_heat, coarse_weight = (
        cv2.resize(plane, None, fx=1 / NODE_STRIDE, fy=1 / NODE_STRIDE, interpolation=cv2.INTER_AREA)
        for plane in (heat, weight)
    )
    return (
        image,
        coarse_heat,
        coarse_weight,
        cv2.dilate(pitches, np.ones((6, 6), np.uint8))[BLOCK // 2 :: BLOCK, BLOCK // 2 :: BLOCK],
    )
