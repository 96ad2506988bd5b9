"""What surrounds a board in the SVG test renderer: devices, bars, buttons, adverts, hands and pop-ups."""

from dataclasses import dataclass
from typing import NamedTuple

from tests.games.arrows.svg_art import colour, tag

# Width and height in points, and pixels a point.
DEVICES = {
    "phone": [(390, 844, 3), (360, 800, 3), (412, 915, 2.625), (375, 667, 2), (360, 780, 2), (393, 852, 1.5)],
    "tablet": [(820, 1180, 2), (800, 1280, 1.5), (1024, 768, 2)],
    "desktop": [(1366, 768, 1), (1920, 1080, 1), (1440, 900, 2), (1536, 864, 1.25)],
}
FONTS = ["DejaVu Sans", "Liberation Sans", "URW Gothic", "URW Bookman", "Liberation Mono"]
ICONS = "⚙↻?☰★⌂✎♪#←◀⚡↶"
ADVERTS = ["Merge Castle: play free", "50% off this week →", "Learn Spanish fast", "Word Garden 2"]
HAND = (
    "M-7 6a7 7 0 0 1 14 0V30a6 6 0 0 1 12 2a6 6 0 0 1 12 3a6 6 0 0 1 11 4V62q0 20-20 22H6"
    "q-10-2-16-14L-25 48q2-10 11-3L-7 52Z"
)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self):
        return self.right - self.left

    @property
    def height(self):
        return self.bottom - self.top

    def svg(self, **attributes):
        return tag("rect", x=self.left, y=self.top, width=self.width, height=self.height, **attributes)


@dataclass(frozen=True)
class Screen:
    width: int
    height: int
    scale: float
    stage: Box
    """Where the board may show: between the bars."""
    behind: str
    in_front: str


def _words(text, x, y, size, fill):
    return tag("text", text, x=x, y=y + 0.35 * size, font_size=size, fill=fill)


def _button(rng, theme, x, y, radius, corner):
    face = Box(x - radius, y - radius, x + radius, y + radius).svg(rx=corner * radius, fill=theme.faint)
    return face + _words(rng.choice(ICONS), x, y, 1.1 * radius, theme.text)


def _status_bar(rng, theme, app):
    right, y = app.right, app.top + 22
    signal = (Box(right - 84 + 5 * k, y + 2 - 2.5 * k, right - 81 + 5 * k, y + 6) for k in range(4))
    return (
        _words(f"{rng.randint(1, 23)}:{rng.randint(10, 59)}", app.left + 46, y, 15, theme.text)
        + "".join(bar.svg(fill=theme.text) for bar in signal)
        + Box(right - 52, y - 6, right - 28, y + 6).svg(rx=3, fill="none", stroke=theme.text)
        + Box(right - 50, y - 4, right - rng.randint(30, 44), y + 4).svg(rx=2, fill=theme.text)
    )


def _header(rng, theme, app, top):
    middle, corner = (app.left + app.right) / 2, rng.choice([0.3, 1])
    title = rng.choice(["Level {}", "LEVEL {}", "Stage {} · Hard", "Daily #{}"]).format(rng.randint(1, 900))
    drawn = _words(title, middle, top + 24, rng.randint(17, 25), rng.choice([theme.text, theme.accent]))
    drawn += "".join(_button(rng, theme, x, top + 26, 18, corner) for x in (app.left + 34, app.right - 34))
    if rng.random() < 0.75:
        lives, sign = rng.randint(1, 3), rng.choice("♥♥♥★●")
        for k in range(3):
            drawn += _words(
                sign, middle + 28 * (k - 1), top + 58, 24, "#ee4056" if k < lives else theme.faint
            )
    else:
        drawn += Box(middle - 100, top + 54, middle + 100, top + 62).svg(rx=4, fill=theme.faint)
        drawn += Box(middle - 100, top + 54, middle + rng.randint(-80, 80), top + 62).svg(
            rx=4, fill=theme.accent
        )
    if rng.random() < 0.3:
        drawn += _words(f"➚ {rng.randint(3, 200)}", app.left + 44, top + 60, 14, theme.text)
    return drawn, top + 80


def _advert(rng, box):
    hue, y = rng.random(), box.top + 26
    return (
        box.svg(fill=colour(hue, rng.choice([0.25, 0.4]), 0.6))
        + Box(box.left + 8, y - 18, box.left + 44, y + 18).svg(rx=8, fill=colour(hue + 0.4, 0.6, 0.9))
        + _words(rng.choice(ADVERTS), box.left + box.width / 2 - 10, y, min(14, box.width / 26), "#fff")
        + Box(box.right - 72, box.bottom - 40, box.right - 8, box.bottom - 12).svg(rx=14, fill="#2fb457")
        + _words("Install", box.right - 40, box.bottom - 26, 12, "#fff")
    )


def _footer(rng, theme, app):
    middle, top, drawn = (app.left + app.right) / 2, app.bottom - 14, ""
    if rng.random() < 0.4:
        drawn += _advert(rng, Box(middle - 170, top - 52, middle + 170, top))
        top -= 58
    if count := rng.choice([0, 1, 2, 3, 4]):
        corner = rng.choice([0.3, 1])
        for k in range(count):
            x = middle + 78 * (k - (count - 1) / 2)
            drawn += _button(rng, theme, x, top - 36, 25, corner)
            drawn += tag("circle", cx=x + 20, cy=top - 55, r=9, fill=theme.accent)
            drawn += _words(rng.randint(1, 9), x + 20, top - 55, 11, "#fff")
        top -= 74
    return drawn, top


def _desktop(rng, width, height):
    """A browser window on a wallpaper, and the part of it that the game fills."""
    inset = rng.choice([0, 40, 70])
    window = Box(2 * inset, inset / 2, width - inset, height - 44 - inset / 2)
    left, top = window.left, window.top
    drawn = Box(0, 0, width, height).svg(fill=colour(rng.random(), 0.35, 0.4))
    drawn += Box(0, height - 44, width, height).svg(fill="#202226")
    for k in range(7):
        icon = Box(width / 2 - 150 + 44 * k, height - 36, width / 2 - 122 + 44 * k, height - 8)
        drawn += icon.svg(rx=6, fill=colour(rng.random(), 0.55, 0.7))
    drawn += window.svg(rx=8, fill="#dee1e6")
    drawn += Box(left + 110, top + 9, window.right - 60, top + 37).svg(rx=14, fill="#fff")
    drawn += _words("← → ↻", left + 54, top + 23, 17, "#555")
    drawn += _words("games.example/arrow-escape", left + 240, top + 23, 13, "#333")
    app = window._replace(top=top + 46)
    if rng.random() < 0.5:
        drawn += _advert(rng, Box(app.right - 290, app.top + 20, app.right - 10, app.top + 270))
        app = app._replace(right=app.right - 300)
    return drawn, app


def random_screen(rng, theme, bare_sides):
    """`bare_sides` have no bar, so that a board can run to the edge of the screen there."""
    kind = rng.choices(list(DEVICES), [7, 1.5, 1.5])[0]
    width, height, scale = rng.choice(DEVICES[kind])
    behind, app = _desktop(rng, width, height) if kind == "desktop" else ("", Box(0, 0, width, height))
    stops = tag("stop", stop_color=theme.page) + tag("stop", offset=1, stop_color=theme.page_end)
    behind += tag("linearGradient", stops, id="page", x2=0, y2=1) + app.svg(fill="url(#page)")
    bars, top, bottom = "", app.top, app.bottom
    if "N" not in bare_sides:
        has_status = kind != "desktop" and rng.random() < 0.75
        bars, top = _header(rng, theme, app, top + (44 if has_status else 8))
        bars += _status_bar(rng, theme, app) * has_status
    if "S" not in bare_sides:
        footer, bottom = _footer(rng, theme, app)
        bars += footer
    if rng.random() < 0.5:
        behind += app._replace(bottom=top).svg(fill=theme.card) + app._replace(top=bottom).svg(
            fill=theme.card
        )
    in_front = tag("g", bars, font_family=rng.choice(FONTS), font_weight=rng.choice([400, 700]))
    return Screen(width, height, scale, app._replace(top=top, bottom=bottom), behind, in_front)


def hand(rng, x, y, size):
    """Its fingertip is at (x, y), and it is about 85 times `size` long."""
    return tag(
        "path",
        d=HAND,
        fill=rng.choice(["#fff", "#ffd2a8", "#ffcc4d"]),
        stroke="#333",
        stroke_width=2,
        transform=f"translate({x} {y}) rotate({rng.randint(-35, 10)}) scale({size})",
    )


def pop_up(rng, theme, x, y, size):
    fill, ink = rng.choice([(theme.accent, "#fff"), ("#333", "#fff"), ("#fff", "#222")])
    half = rng.choice([24, 40, 60])
    box = Box(-90, -half, 90, half).svg(rx=12, fill=fill, stroke=theme.faint, stroke_width=2)
    words = _words(rng.choice(["Tap to move!", "Need a hint?", "Combo x3", "Pinch to zoom"]), 0, 0, 19, ink)
    return tag("g", box + words, transform=f"translate({x} {y}) scale({size})")
