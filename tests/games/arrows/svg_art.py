"""The look of a board in the SVG test renderer. One unit is one cell."""

import colorsys
import math
from dataclasses import dataclass

from arrowoutd.games.arrows.board import STEP

# Each points east, about the middle of its cell.
FILLED_GLYPHS = [
    "M.32 0L0 .28V.11H-.3V-.11H0V-.28Z",
    "M.34 0L.06 .2V.06H-.32V-.06H.06V-.2Z",
    "M.3 0L-.24 .25L-.1 0L-.24 -.25Z",
]
TRIANGLE = "M.3 0L-.22 .21V-.21Z"
STROKED_GLYPHS = [
    "M-.27 0H.26M.04 -.22L.27 0L.04 .22",
    "M-.3 0H.3M.14 -.14L.3 0L.14 .14",
    "M-.1 -.22L.14 0L-.1 .22",
    "M-.21 -.19L-.02 0L-.21 .19M.05 -.19L.24 0L.05 .19",
]
FONT_ARROWS = ["→↘↓↙←↖↑↗", "⇨⬂⇩⬃⇦⬁⇧⬀", "➡⬊⬇⬋⬅⬉⬆⬈"]


def tag(name, inside="", **attributes):
    written = (
        f'{key.replace("_", "-")}="{round(value, 3) if isinstance(value, float) else value}"'
        for key, value in attributes.items()
    )
    return f"<{name} {' '.join(written)}>{inside}</{name}>"


def colour(hue, lightness, saturation):
    return "#" + bytes(round(255 * v) for v in colorsys.hls_to_rgb(hue % 1, lightness, saturation)).hex()


def _ink(hue, lightness, saturation, dark):
    """Blue is lightened on a dark page and yellow darkened on a light one, as a designer would."""
    while True:
        brightness, _, _ = colorsys.rgb_to_yiq(*colorsys.hls_to_rgb(hue % 1, lightness, saturation))
        if brightness >= 0.5 if dark else brightness <= 0.56:
            return colour(hue, lightness, saturation)
        lightness += 0.02 if dark else -0.02


@dataclass(frozen=True)
class Theme:
    dark: bool
    page: str
    page_end: str
    card: str
    faint: str
    text: str
    accent: str
    inks: list[str]


def random_theme(rng):
    hue, dark, tint = rng.random(), rng.random() < 0.42, rng.choice([0, 0.15, 0.35, 0.6])
    level = rng.uniform(0.03, 0.17) if dark else rng.uniform(0.88, 1)
    shift = 1 if dark else -1
    vivid = rng.uniform(0.55, 0.7) if dark else rng.uniform(0.36, 0.48)
    text = colour(hue, 0.93 if dark else rng.uniform(0.05, 0.25), rng.choice([0, 0.4]))
    count, first = rng.choice([3, 5, 8, 12]), rng.random()
    rainbow = [_ink(first + k / count, vivid, rng.uniform(0.6, 0.95), dark) for k in range(count)]
    return Theme(
        dark=dark,
        page=colour(hue, level, tint),
        page_end=colour(hue + 0.08, level + shift * 0.06, tint)
        if rng.random() < 0.3
        else colour(hue, level, tint),
        card=colour(hue, min(1, level + 0.05), tint),
        faint=colour(hue, level + shift * rng.uniform(0.11, 0.19), tint / 2),
        text=text,
        accent=colour(rng.random(), 0.5, 0.7),
        inks=rng.choice([[text], [text], rainbow[:1], rainbow, rainbow, rainbow]),
    )


def _at_head(arrow, inside):
    (x, y), (dx, dy) = arrow["cells"][0], STEP[arrow["dir"]]
    return tag("g", inside, transform=f"translate({x} {y}) rotate({math.degrees(math.atan2(dy, dx)):.0f})")


def _stroke(path, ink, width):
    return tag("path", d=path, fill="none", stroke=ink, stroke_width=width)


def _square(cell, side, **attributes):
    return tag("rect", x=cell[0] - side / 2, y=cell[1] - side / 2, width=side, height=side, **attributes)


def _spine(cells, bend, tail):
    """Through the cells, with corners rounded by `bend` and the end drawn out by `tail`."""
    points = [complex(*cell) for cell in cells]
    if len(points) > 1:
        points[-1] += tail * (points[-1] - points[-2])
    path = "M{} {}".format(*cells[0])
    for before, at, after in zip(points, points[1:], points[2:], strict=False):
        start, end = (at + bend * (other - at) / abs(other - at) for other in (before, after))
        path += f"L{start.real:.2f} {start.imag:.2f}Q{at.real} {at.imag} {end.real:.2f} {end.imag:.2f}"
    return path + f"L{points[-1].real:.2f} {points[-1].imag:.2f}"


def _is_turned(arrow):
    (x, y), neck = arrow["cells"][:2]
    return STEP[arrow["dir"]] != (x - neck[0], y - neck[1])


def thin_snakes(rng, theme, arrows):
    width, bend, tail = rng.uniform(0.08, 0.3), rng.choice([0, 0, 0.15, 0.3, 0.5]), rng.choice([0, 0, 0.2])
    tip = rng.uniform(0.3, 0.46)
    half = min(0.4, width / 2 + rng.uniform(0.13, 0.24))
    base = min(0.08, tip - half * rng.uniform(1.2, 1.9))
    form = rng.choice(["triangle", "triangle", "soft", "dart", "open" if width < 0.19 else "triangle"])
    if any(_is_turned(arrow) for arrow in arrows):
        # Only a slim head on a neck of its own shows which way it is turned.
        width, tip, half, base = min(width, 0.13), 0.52, 0.18, 0.14
    dotted_tail = width < 0.16 and rng.random() < 0.2
    drawn = []
    for arrow in arrows:
        ink = rng.choice(theme.inks)
        if form == "open":
            head = _stroke(f"M0 0H{tip - 0.1}m{-half} {-half}l{half} {half}l{-half} {half}", ink, width)
        else:
            notch = f"L{base + 0.1} 0" if form == "dart" else ""
            outline = f"M{tip} 0L{base} {half}{notch}L{base} {-half}Z"
            head = _stroke(f"M0 0H{max(base, 0) + 0.08}", ink, width)
            head += tag("path", d=outline, fill=ink, stroke=ink, stroke_width=0.08 * (form == "soft"))
        x, y = arrow["cells"][-1]
        end = tag("circle", cx=x, cy=y, r=width, fill=ink) if dotted_tail else ""
        body = _stroke(_spine(arrow["cells"], bend, 0 if dotted_tail else tail), ink, width)
        drawn.append(body + end + _at_head(arrow, head))
    return "".join(drawn)


def fat_snakes(rng, theme, arrows):
    form = rng.choice(["big", "inset", "chevron", "face"])
    width = rng.uniform(0.34, 0.48) if form == "big" else rng.uniform(0.6, 0.8)
    bend, outlined, shiny = rng.choice([0, 0.25, 0.5]), rng.random() < 0.35, rng.random() < 0.35
    mark, drawn = theme.page if theme.dark else "#fff", []
    for arrow in arrows:
        ink, spine = rng.choice(theme.inks), _spine(arrow["cells"], bend, 0)
        body = _stroke(spine, "#0009", width + 0.08) * outlined + _stroke(spine, ink, width)
        body += _stroke(spine, "#ffffff38", width / 3) * shiny
        if form == "big":
            head = tag("path", d="M.46 0L-.1 .41V-.41Z", fill=ink, stroke=ink, stroke_width=0.05)
        elif form == "inset":
            head = tag("path", d="M.25 0L-.14 .19V-.19Z", fill=mark)
        elif form == "chevron":
            head = _stroke("M-.07 -.17L.13 0L-.07 .17", mark, 0.1)
        else:
            head = _stroke("M.35 0H.5", "#e33", 0.07) + tag("circle", r=width / 2 + 0.04, fill=ink)
            for y in (-0.16, 0.16):
                head += tag("circle", cx=0.11, cy=y, r=0.125, fill="#fff")
                head += tag("circle", cx=0.16, cy=y, r=0.065, fill="#111")
        drawn.append(body + _at_head(arrow, head))
    return "".join(drawn)


def tiles(rng, theme, arrows):
    backing = rng.choice(["coloured", "coloured", "plain", "none"])
    side, corner = rng.uniform(0.82, 0.95), rng.choice([0, 0.08, 0.16, 0.25, 0.5])
    raised, by_direction = rng.random() < 0.4, rng.random() < 0.5
    size, weight = rng.uniform(0.85, 1.1), rng.uniform(0.05, 0.12)
    # A bare triangle can't be told from one turned by three eighths.
    straight = all(len(arrow["dir"]) == 1 for arrow in arrows)
    glyph = rng.choice(FILLED_GLYPHS + STROKED_GLYPHS + FONT_ARROWS + [TRIANGLE] * straight)
    drawn = []
    for arrow in arrows:
        (x, y), turn = arrow["cells"][0], (list(STEP).index(arrow["dir"]) - 2) % 8
        ink = theme.inks[(turn + turn // 2) % len(theme.inks)] if by_direction else rng.choice(theme.inks)
        if backing != "none":
            drawn.append(_square((x, y + 0.05), side, rx=corner, fill="#0005") * raised)
            drawn.append(_square((x, y), side, rx=corner, fill=ink if backing == "coloured" else theme.faint))
        if backing == "coloured":
            ink = theme.page if theme.dark else "#fff"
        if glyph in FONT_ARROWS:
            # Set large and scaled down, as browsers hint and round tiny fonts.
            letter = tag("text", glyph[turn], y=22, font_size=66, fill=ink, font_family="DejaVu Sans")
            drawn.append(tag("g", letter, transform=f"translate({x} {y}) scale({size / 100})"))
        else:
            shape = _stroke(glyph, ink, weight) if glyph in STROKED_GLYPHS else tag("path", d=glyph, fill=ink)
            drawn.append(_at_head(arrow, tag("g", shape, transform=f"scale({size})")))
    return "".join(drawn)


SKINS = {"thin": thin_snakes, "fat": fat_snakes, "tiles": tiles}


def _floor(rng, theme, cells):
    dot = rng.uniform(0.04, 0.09)
    mark = rng.choice(
        [
            lambda cell: "",
            lambda cell: tag("circle", cx=cell[0], cy=cell[1], r=dot, fill=theme.faint),
            lambda cell: tag("circle", cx=cell[0], cy=cell[1], r=dot, fill=theme.faint),
            lambda cell: _square(cell, 1, fill="none", stroke=theme.faint, stroke_width=0.025),
            lambda cell: _square(cell, 0.92, rx=0.12, fill=theme.faint, opacity=0.4),
            lambda cell: _square(cell, 1, fill=theme.faint, opacity=0.3) * (sum(cell) % 2),
        ]
    )
    return "".join(map(mark, sorted(cells)))


def _walls(rng, theme, walls):
    fill = colour(0.08, 0.42 if theme.dark else 0.33, rng.choice([0, 0.05, 0.3]))
    pattern = rng.choice(["", "m-.2 -.2l.4 .4m0 -.4l-.4 .4", "m-.45 -.15h.9m-.9 .3h.9m-.45 0v-.3"])
    corner = rng.choice([0, 0.12])
    return "".join(
        _square((x, y), 0.9, rx=corner, fill=fill) + _stroke(f"M{x} {y}{pattern}", "#0006", 0.05)
        for x, y in sorted(walls)
    )


def board_art(rng, theme, skin, cells, arrows, walls):
    pieces = SKINS[skin](rng, theme, arrows)
    if rng.random() < (0.35 if theme.dark else 0.15):
        # A glow on a dark page, a shadow on a light one.
        blur = tag("filter", tag("feGaussianBlur", stdDeviation=0.12 if theme.dark else 0.05), id="blur")
        under = {"opacity": 0.8} if theme.dark else {"opacity": 0.3, "transform": "translate(.03 .07)"}
        pieces = blur + tag("g", pieces, filter="url(#blur)", **under) + pieces
    art = _floor(rng, theme, cells) + _walls(rng, theme, walls) + pieces
    return tag("g", art, stroke_linecap="round", stroke_linejoin=rng.choice(["round", "round", "miter"]))
