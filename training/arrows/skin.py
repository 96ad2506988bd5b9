"""A random look for a board: every choice that holds for all of its arrows."""

from random import Random

from training.arrows import heads
from training.arrows.layout import Rules
from training.arrows.pen import (
    BLACK,
    WHITE,
    Colour,
    Shape,
    against,
    any_colour,
    box,
    disc,
    mix,
    opposite,
    square,
)

KINDS = {"line": 39, "fat": 10, "inset": 7, "face": 8, "glyph": 15, "tile": 17, "sleeve": 4}


def motif(rng: Random, stroke: float) -> list[Shape]:
    """What is repeated along a fat body that runs east: scales, spots, windows, sleepers or a zigzag."""
    along, across, width = rng.uniform(0.05, 0.2), stroke * rng.uniform(0.15, 0.4), rng.uniform(0.02, 0.07)
    return rng.choice((
        [Shape([-along, 1j * across, along, -1j * across], filled=True)],
        [disc(side * across, rng.uniform(0.1, 0.2) * stroke) for side in (1j, -1j)[: rng.randint(1, 2)]],
        [box(complex(-along, -across), complex(along, across), width)],
        [square(side * across, 0.1 * stroke) for side in (0.8j, -0.8j)],
        [Shape([-along, along], 1.5 * width)],
        [Shape([-along - 1j * across, 1j * across, along - 1j * across], width)],
        [Shape([-along / 2 - 1j * across, along / 2 + 1j * across], 1.5 * width)],
        [Shape([-1j * across, 0.05 - 0.5j * across, 0.05 + 0.5j * across, 1j * across], width)],
    ))  # fmt: skip


class Skin:
    def __init__(self, rng: Random, kind: str | None = None) -> None:
        self.kind = kind or rng.choices(list(KINDS), list(KINDS.values()))[0]
        self.one_cell = self.kind in ("glyph", "tile")
        self._choose_colours(rng)
        self._choose_head(rng)
        self._choose_body(rng)
        self._choose_rules(rng)
        self.hint_chance, self.hints = 0.12, 1

    @property
    def has_fine_detail(self) -> bool:
        """Whether no one could read it at the smallest pitches."""
        return self.kind not in ("line", "fat") or self.stroke < 0.12 or self.rules.diagonals

    @property
    def least_pitch(self) -> float:
        """In pixels. Smaller heads hold too little to learn from."""
        return max(12, 2.8 / self.glyph_size) if self.one_cell else 10 if self.has_fine_detail else 7.5

    def _choose_colours(self, rng: Random) -> None:
        light, dark = any_colour(rng, (0, 0.15), (0.9, 1)), any_colour(rng, (0, 0.7), (0.02, 0.25))
        self.ground = rng.choice((light, light, WHITE, dark, dark, dark, any_colour(rng)))
        count = rng.choice((1, 1, 1, 4, 8, 12) if self.kind == "line" else (1, 4, 4, 8, 12))
        # A tile may be hardly different from the ground, since its glyph is what shows.
        least = rng.choice((45, 70, 100))
        self.palette: list[Colour] = [against(rng, self.ground, least, vivid=count > 1) for _ in range(count)]
        if count == 1 and rng.random() < 0.5:
            self.palette = [mix(opposite(self.ground), any_colour(rng), rng.uniform(0, 0.3))]
        self.mark: Colour | None = rng.choice((WHITE, WHITE, BLACK, None, None))
        if self.kind == "tile" and rng.random() < 0.3:
            self.palette = [
                mix(self.ground, rng.choice((WHITE, opposite(self.ground))), rng.uniform(0.05, 0.25))
            ]
            self.mark = None
        self.vivid_marks = self.mark is None and rng.random() < 0.4
        self.tint = rng.uniform(0.06, 0.3) if self.kind in ("tile", "sleeve") and rng.random() < 0.18 else 0
        """How much of its glyph's colour a pale tile takes."""
        if self.tint:
            self.palette = [against(rng, self.ground, 80, vivid=count > 1) for _ in range(count)]
        self.dimmed = rng.uniform(0.2, 0.45) if least > 60 and not self.tint and rng.random() < 0.08 else 0
        """How far some arrows fade, as blocked ones do in a few games."""

    def _choose_head(self, rng: Random) -> None:
        uniform = rng.uniform
        self.stroke = {
            "line": rng.choice((uniform(0.055, 0.16), uniform(0.1, 0.3), uniform(0.18, 0.36))),
            "fat": uniform(0.33, 0.66),
            "inset": uniform(0.45, 0.88),
            "face": uniform(0.35, 0.85),
        }.get(self.kind, uniform(0.08, 0.22))
        make = {"inset": heads.inset_head, "face": heads.face_head}.get(self.kind, heads.plain_head)
        if self.kind == "fat" and rng.random() < 0.1:
            make = heads.pencil_head
        elif self.kind in ("line", "fat") and self.stroke < 0.45 and rng.random() < 0.04:
            make = heads.loose_head
        self.head = make(rng, self.stroke)
        if self.kind == "sleeve":
            self.head = heads.point(
                rng, self.stroke, uniform(0.15, 0.33), uniform(0.2, 0.28), uniform(0.3, 0.45)
            )
        self.tile = uniform(0.36, 0.495)
        self.tile_rounding = rng.choice((0, uniform(0, 0.25), uniform(0.05, 0.2), 0.5))
        size = rng.choice((uniform(0.15, 0.35), uniform(0.2, 0.5), uniform(0.25, 0.45)))
        if self.kind == "tile":
            size = self.tile * (uniform(0.22, 0.4) if rng.random() < 0.1 else uniform(0.4, 0.8))
        self.glyph_size = size
        self.glyph = heads.glyph(rng, size)
        self.glyph_ahead = rng.choice((0, 0, uniform(-1, 1))) * min(0.15, 0.48 - size)
        self.glyph_shift = rng.choice((0, 0, 1)) * complex(uniform(-0.04, 0.04), uniform(-0.09, 0.09))
        self.hollow = self.kind in ("glyph", "fat") and rng.random() < 0.08

    def _choose_body(self, rng: Random) -> None:
        uniform, fat = rng.uniform, self.stroke > 0.3

        def sometimes(chance: float, low: float, high: float) -> float:
            return uniform(low, high) if rng.random() < chance else 0

        self.square = self.kind in ("line", "fat") and rng.random() < 0.25
        self.bend = 0 if self.square else sometimes(0.45, 0.05, 0.6)
        room = max(0, 0.48 - (0 if self.square else self.stroke / 2))
        self.tail = sometimes(0.45, 0, room) or sometimes(0.08, -0.12, 0)
        self.lone_ahead = max(0, min(0.47 - self.head.span[1], -self.head.neck)) * (
            self.kind in ("line", "fat")
        )
        self.stub = max(uniform(0.3, 1) * room, min(room, 0.2 - self.head.neck)) + self.lone_ahead
        """The tail of a one-cell arrow among snakes, which is moved ahead to make room for one."""
        self.tail_dot = 0 if fat else sometimes(0.16, 0.6 * self.stroke + 0.02, 0.6 * self.stroke + 0.1)
        self.fletching = not fat and not self.tail_dot and rng.random() < 0.03
        self.taper = sometimes(0.4 if self.kind == "face" else 0.04 * fat, 0.25, 0.7)
        self.fade = sometimes(0.1, 0.2, 0.5)
        self.fade_to = rng.choice((self.ground, WHITE, any_colour(rng, (0.5, 1), (0.6, 1))))
        self.beads = sometimes(0.15 * (self.kind in ("face", "inset")), 0.5, 0.85)
        self.square_beads = rng.random() < 0.4
        self.knots = 0 if fat else sometimes(0.03, 0.6 * self.stroke + 0.01, 0.6 * self.stroke + 0.04)
        self.stripes = rng.choice((1, 2, 3)) if fat and rng.random() < 0.15 else 0
        self.motif = motif(rng, self.stroke) if fat and rng.random() < 0.13 else []
        self.motif_spacing = rng.choice((1, 0.5, 0.5, 1 / 3, 0.25))
        self.motif_shade = (rng.choice((WHITE, BLACK, any_colour(rng))), uniform(0.2, 0.8))
        self.bare_singles = (
            self.kind == "line" and self.head.span[1] - self.head.span[0] > 0.25 > rng.random() * 3
        )
        """Whether a one-cell arrow among snakes is a head and no more."""
        self.core = sometimes(0.35 if fat else 0.07, 0.15, 0.6)
        self.core_shift = rng.choice((0, -0.15j - 0.1)) * self.stroke
        self.outline = sometimes(0.35 if fat or self.one_cell else 0.08, 0.015, 0.06)
        self.outline_shade = (rng.choice((BLACK, BLACK, WHITE, self.ground)), uniform(0.3, 1))
        self.shadow = sometimes(0.25 if fat or self.one_cell else 0.07, 0.03, 0.11) * complex(
            rng.random() ** 3, 1
        )
        self.glow = sometimes(0.16, 0.05, 0.22)
        self.halo = 0 if fat else sometimes(0.05, 0.04, 0.12)
        self.relief = sometimes(
            0.35 if self.kind == "tile" else 0.2 if fat or self.one_cell else 0, 0.04, 0.5
        )
        self.mark_shadow = sometimes(0.2, 0.015, 0.04) * complex(rng.random(), 1)
        self.mark_outline = sometimes(0.14 * (self.kind == "tile"), 0.015, 0.035)
        self.head_shade = (rng.choice((WHITE, BLACK, any_colour(rng))), sometimes(0.09, 0.2, 1))

    def _choose_rules(self, rng: Random) -> None:
        # A turned head is readable only where it stands clear of the body.
        clear = self.kind in ("face", "inset") or self.head.span[0] > -0.1
        turned = rng.uniform(0.2, 0.7) if clear and rng.random() < 0.5 else 0
        slanting = {"glyph": 0.25, "tile": 0.25, "line": 0.7 * (turned > 0), "inset": 0.2 * (turned > 0)}
        self.rules = Rules(
            longest=1 if self.one_cell else rng.choice((3, 4, 6, 6, 9, 14, 30)),
            singles=self.one_cell or rng.random() < 0.5,
            turned=turned,
            diagonals=rng.random() < slanting.get(self.kind, 0),
            walls=rng.uniform(0.02, 0.1) if rng.random() < (0.45 if self.one_cell else 0.07) else 0,
        )

    def make_harder(self, rng: Random) -> None:
        """For training: more of what is rare on a screen and often misread."""
        self.hint_chance, self.hints = 0.3, rng.choice((1, 2, 3))
        if self.kind == "line" and rng.random() < 0.08:  # a tail meets the tip behind it
            cap = 0 if self.square else self.stroke / 2
            self.tail = min(0.49, rng.uniform(0.9, 1.05) - self.head.span[1]) - cap

    def make_plain(self, ground: Colour, ink: Colour, stroke: float, head: heads.Head) -> None:
        self.ground, self.palette, self.stroke, self.head, self.square = ground, [ink], stroke, head, False
        self.tail = self.tail_dot = self.bend = self.taper = self.fade = self.core = self.outline = (
            self.glow
        ) = 0
        self.shadow, self.stripes, self.fletching, self.head_shade = 0, 0, False, (ink, 0)
        self.mark_outline = self.halo = self.relief = self.knots = self.dimmed = 0
        self.motif, self.bare_singles = [], False
