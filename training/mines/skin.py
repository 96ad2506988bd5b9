"""A random skin: one picture for each kind of tile."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from arrowoutd.vision.picture import Array
from training.mines import glyphs

SYMBOLS = ".12345678#F*?09xabcdefghHXE"
"""The reader's kinds, then dimmed 1 to 8, a hovered tile, a crossed-out flag and the exploded mine."""
MEANINGS = ".12345678#F*?09x12345678#F*"
FAMILIES = {"bevel": 0.28, "chequer": 0.12, "gaps": 0.24, "gloss": 0.14, "lines": 0.14, "blob": 0.08}
USUAL_INKS = np.array(
    [(230, 40, 10), (20, 130, 10), (20, 20, 230), (130, 10, 20), (10, 10, 130), (130, 130, 0), (0, 0, 0),
     (110, 110, 110)], np.float32,
)  # fmt: skip


@dataclass(frozen=True)
class Skin:
    family: str
    tiles: Array
    """Chequer colour x SYMBOLS x side x side x 3, uint8."""
    covered: Array
    opened: Array
    gap: Array


def colour(rng: Generator) -> Array:
    """Greys and tints as often as strong colours."""
    level = rng.choice([rng.uniform(0, 70), rng.uniform(170, 255), rng.uniform(0, 255)])
    tint = rng.normal(0, (0, 6, 25, 70, 110)[rng.integers(5)], 3)
    return np.asarray(np.clip(level + tint, 0, 255), np.float32)


def apart(rng: Generator, ground: Array, least: float) -> Array:
    """A colour that differs from `ground` in brightness above all, as JPEG keeps little else."""
    while True:
        found = colour(rng)
        if abs((found - ground).mean()) + 0.25 * np.abs(found - ground).max() >= least:
            return found


def shade(base: Array, by: float) -> Array:
    """Lighter or darker, whichever there is room for."""
    return np.asarray(np.clip(base + (by if 0 <= base.mean() + by <= 255 else -by), 0, 255))


def _ground(rng: Generator, side: int, family: str, raised: bool, shape: Array) -> tuple[Array, Array]:
    """How much of each pixel is tile rather than gap, and the light on it."""
    y, x = (np.mgrid[:side, :side].astype(np.float32) + 0.5) / side
    u = rng.uniform
    inset, radius, lopsided, bevelled = shape
    light, cover = np.zeros((side, side), np.float32), np.ones((side, side), np.float32)
    if family in ("gaps", "gloss") or (family == "blob" and not raised):
        across, down = (np.maximum(np.abs(axis - 0.5) - (0.5 - inset - radius), 0) for axis in (x, y))
        depth = radius - np.hypot(across, down)
        cover = np.clip(depth * side + 0.5, 0, 1)
        if rng.random() < 0.3:
            light += u(-70, 60) * (depth < u(0.04, 0.1))
        if raised and rng.random() < 0.25:
            light -= u(20, 60) * (y > 1 - inset - u(0.05, 0.15))
    elif family == "lines" or (family == "bevel" and (not raised or rng.random() < 0.2)):
        nearest = (
            np.minimum(x, y) if lopsided > 0.4 else 2 * np.minimum(np.minimum(x, y), 1 - np.maximum(x, y))
        )
        cover = np.clip((nearest - max(1 / side, u(0.02, 0.07))) * side + 0.5, 0, 1)
    if (family == "bevel" and (raised or rng.random() < 0.12)) or (
        raised and family != "blob" and bevelled < (0.6 if family == "gloss" else 0.12)
    ):
        width = max(1 / side, u(0.05, 0.16)) + (family == "gaps") * inset
        near, far = np.minimum(x, y), 1 - np.maximum(x, y)
        rim = np.clip((width - np.minimum(near, far)) * side + 0.5, 0, 1)
        light += rim * np.where(near < far, u(20, 80), -u(25, 90)) * (1 if raised else -0.4)
    if family == "gloss" or (family in ("gaps", "lines") and rng.random() < 0.2):
        light += (u(-70, 20) * (y - 0.5) + u(-40, 10) * (x - 0.5) * rng.integers(2)) * (1 if raised else 0.4)
    if family == "gloss" or (raised and family in ("gaps", "lines") and rng.random() < 0.15):
        spot = np.hypot(x - u(0.2, 0.7), (y - u(0.15, 0.7)) * u(1, 2)) / u(0.2, 0.5)
        light += u(-25, 55) * np.exp(-(spot ** rng.choice([2, 6]))) * (1 if raised else 0.3)
    if raised and family != "blob" and rng.random() < 0.1:
        ring = np.maximum(np.abs(x - 0.5), np.abs(y - 0.5)) - u(0.25, 0.38)
        light += u(-40, 40) * (np.abs(ring) < 0.04 if rng.random() < 0.5 else ring < 0)
    if family != "blob" and rng.random() < 0.07:
        grain = rng.normal(0, u(3, 12), (8, 8)).astype(np.float32)
        light += cv2.resize(grain, (side, side))
    return cover[..., None], light[..., None]


def _stamp(tiles: Array, mask: Array, ink: Array, height: float, stretch: float, centre: Array) -> None:
    """Paint a mask on both chequer colours of a tile; `height` and `centre` are shares of its side."""
    side = tiles.shape[1]
    tall = min(side, max(5, round(height * side)))
    wide = min(side - 2, max(1, round(tall * stretch * mask.shape[1] / mask.shape[0])))
    alpha = cv2.resize(mask, (wide, tall), interpolation=cv2.INTER_AREA)[..., None] * np.float32(1 / 255)
    left = min(max(round(centre[0] * side - wide / 2), 0), side - wide)
    top = min(max(round(centre[1] * side - tall / 2), 0), side - tall)
    patch = tiles[:, top : top + tall, left : left + wide]
    patch += alpha * (ink - patch)


def random_skin(rng: Generator, side: int, fonts: tuple[Path, ...] = (), family: str | None = None) -> Skin:
    u = rng.uniform
    family = family or str(rng.choice(list(FAMILIES), p=list(FAMILIES.values())))
    covered = colour(rng)
    if family == "bevel" and rng.random() < 0.75:
        covered = np.float32(u(175, 225) if rng.random() < 0.6 else u(55, 200)) + rng.normal(0, 4, 3)
        opened = shade(covered, float(rng.choice([0, u(-30, 10)])))
    else:
        opened = (
            apart(rng, covered, 20) if rng.random() < 0.7 else shade(covered, rng.choice([-1, 1]) * u(22, 70))
        )
    gap = apart(rng, covered, 20) if rng.random() < 0.5 else shade(opened, u(-80, -15))
    if family == "bevel":
        gap = shade(opened, u(-75, -20))
    elif family == "blob" or (family == "gaps" and rng.random() < 0.2):
        gap = shade(opened, float(rng.choice([0, u(-20, 20)])))
    chequered = family == "chequer" or rng.random() < (0.6 if family == "blob" else 0.08)
    step = chequered * u(5, 20) * rng.choice([-1, 1])
    steps = {
        True: step * u(0.5, 1) * (family == "chequer" or (family != "blob" and rng.random() < 0.4)),
        False: step,
    }
    inset = u(0.015, 0.1)
    shape = np.array([inset, rng.choice([0.02, u(0.04, 0.22), 0.5 - inset], p=(0.3, 0.63, 0.07)), u(), u()])
    grounds = {raised: _ground(rng, side, family, raised, shape) for raised in (True, False)}

    def tile(raised: bool, base: Array) -> Array:
        cover, light = grounds[raised]
        pair = np.stack([base, shade(base, steps[raised])])[:, None, None]
        return np.asarray(gap + cover * (pair + light - gap), np.float32)

    tiles = np.empty((2, len(SYMBOLS), side, side, 3), np.float32)
    tiles[:] = tile(False, opened)[:, None]
    of = {symbol: tiles[:, index] for index, symbol in enumerate(SYMBOLS)}
    of["#"][:] = of["?"][:] = tile(True, covered)
    of["H"][:] = tile(True, shade(covered, u(10, 40)) if rng.random() < 0.7 else 255 - covered)

    face = glyphs.typeface(rng, fonts, 0.6 if family == "bevel" else 0.12)
    height = max(u(0.27, 0.85) if rng.random() < 0.5 else u(0.5, 0.7), 7.5 / side)
    place = (height, u(0.85, 1.2), 0.5 + rng.normal(0, 0.025, 2))
    pips = u(0.13, 0.22) if side >= 20 and rng.random() < 0.06 else 0
    tinted, usual, one_ink = rng.random() < 0.16, rng.random() < 0.4, apart(rng, opened, 70)
    single, fade, shadow = rng.random() < 0.25, u(0.12, 0.5), rng.random() < 0.1
    blend, halo = rng.choice([0.1, 0.5, 0.9]), apart(rng, opened, 40) if rng.random() < 0.05 else None
    numbered = apart(rng, covered, 25) if rng.random() < 0.08 else opened
    for symbol, dimmed in zip("1234567809x", "abcdefgh   ", strict=True):
        base = opened + blend * (colour(rng) - opened) + rng.normal(0, 20, 3) if tinted else numbered
        base = np.clip(base, 0, 255)
        ink = one_ink if single or tinted else apart(rng, base, 55)
        if usual and dimmed != " ":
            ink = USUAL_INKS[int(symbol) - 1] + (110 if base.mean() < 110 else 0) + rng.normal(0, 15, 3)
        if abs((ink - base).mean()) < 25:
            ink = apart(rng, base, 60)
        if tinted or numbered is not opened:
            of[symbol][:] = tile(False, base)
        ground = of[symbol].copy()
        if pips and dimmed != " ":
            _stamp(of[symbol], glyphs.dots(rng, int(symbol), pips), ink, u(0.75, 0.9), 1, place[2])
        else:
            mask = face(
                str(rng.choice([*"ACEHKMNRUVWY/%+ehkmnw", "10", "12", "21", "25"]))
                if symbol == "x"
                else symbol
            )
            if halo is not None and abs((halo - ink).mean()) > 60:
                wider = cv2.dilate(np.pad(mask, 4), np.ones((9, 9), np.uint8))
                _stamp(of[symbol], wider, halo, 1.17 * height, *place[1:])
            elif shadow:
                _stamp(of[symbol], mask, base * 0.4, *place[:2], place[2] + 0.05)
            _stamp(of[symbol], mask, ink, *place)
        if dimmed != " ":
            of[dimmed][:] = ground + max(fade, 14 / (abs((ink - base).mean()) + 14)) * (of[symbol] - ground)
    _stamp(of["?"], face("?"), apart(rng, covered, 60), *place)

    size, centre = max(u(0.42, 0.85), 9 / side), 0.5 + rng.normal(0, 0.02, 2)
    under = colour(rng) if rng.random() < 0.25 else covered
    of["F"][:] = tile(rng.random() < 0.92, under)
    cloth, pole = glyphs.flag(rng)
    red = np.array([u(0, 60), u(0, 80), u(200, 255)])
    ink = red if rng.random() < 0.55 and np.abs(red - under).max() > 90 else apart(rng, under, 60)
    _stamp(of["F"], pole, ink if rng.random() < 0.45 else apart(rng, under, 45), size, 1, centre)
    _stamp(of["F"], cloth, ink, size, 1, centre)
    of["X"][:] = of["F"]

    body, glint = glyphs.mine(rng, plain_disc=not pips)
    size, raised, bare = max(u(0.5, 0.9), 9 / side), rng.random() < 0.35, rng.random() < 0.4
    for symbol, under in (
        ("*", colour(rng) if rng.random() < 0.2 else covered if raised else opened),
        ("E", red),
    ):
        of[symbol][:] = tile(raised, under)
        ink = under * u(0, 0.4) if under.mean() > 90 and rng.random() < 0.7 else apart(rng, under, 30)
        if not (symbol == "E" and bare and min(np.abs(red - c).max() for c in (covered, opened)) > 110):
            _stamp(of[symbol], body, ink, size, 1, centre)
            _stamp(of[symbol], glint, shade(ink, 150), size, 1, centre)
    if rng.random() < 0.6:
        of["X"][:] = of["*"] if rng.random() < 0.7 else of["#"]
    _stamp(of["X"], glyphs.cross(rng), red, u(0.7, 0.9), 1, centre)
    return Skin(family, np.clip(tiles, 0, 255).astype(np.uint8), covered, opened, gap)
