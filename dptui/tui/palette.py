"""The styles of each theme, by role."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from rich.color import Color
from rich.style import Style

from dptui.problems.problem import Kind

Theme = Literal["dark", "light", "ansi", "mono"]
LEVELS = 32

# role: (dark, light, 16 colours, no colour)
ROLES = {
    "text": ("#d5dae3 on #14171f", "#20242c on #fbfaf7", "default on default", "none"),
    "dim": ("#8690a2", "#667080", "dim", "dim"),
    "faint": ("#3a4252", "#c5c9d0", "dim", "dim"),
    "title": ("bold #ffffff", "bold #000000", "bold", "bold"),
    "accent": ("#6cb6ff", "#0a5cc2", "cyan", "none"),
    "key": ("bold #6cb6ff", "bold #0a5cc2", "bold cyan", "bold"),
    "good": ("#6fdd8b", "#12692c", "green", "none"),
    "bad": ("bold #ff8080", "bold #c01c28", "bold red", "bold"),
    "changed": ("bold #ffdf7e", "bold #7a4a00", "bold", "bold"),
    "bar": ("on #1f2532", "on #e9e7e0", "none", "none"),
    "chosen": ("bold #0d1117 on #6cb6ff", "bold #ffffff on #0a5cc2", "bold reverse", "bold reverse"),
    "differs": ("bold #ffffff on #b3263e", "bold #ffffff on #c01c28", "bold white on red", "bold underline"),
    "cell": ("on #1c212c", "on #f1efe9", "none", "none"),
    "other_cell": ("on #232936", "on #e7e4dc", "none", "none"),
    "selected": ("#ffffff on #264f82", "#000000 on #b5d5fb", "reverse", "reverse"),
    "read": ("on #20344f", "on #dde9f7", "none", "none"),
    "trail": ("#ffffff on #4b3b85", "#000000 on #d6c8f7", "white on magenta", "underline"),
    "start": ("on #2c3a4a", "on #d9e4ee", "none", "none"),
    "goal": ("#ffffff on #1d7a3e", "#06240f on #8fdca3", "black on green", "none"),
    "forbidden": ("#ffffff on #b3560d", "#2e1500 on #ffb866", "black on yellow", "none"),
    "goal_mark": ("#4fd67c", "#1d8a45", "bright_green", "none"),
    "forbidden_mark": ("#ffb066", "#c4620a", "black", "none"),
    "wall": ("#596273 on #3a414f", "#8b909a on #a9adb5", "default", "none"),
}
# From low to high. The first is after viridis (van der Walt and Smith, CC0).
HEAT = ((58, 16, 92), (59, 82, 139), (33, 145, 140), (94, 201, 98), (250, 230, 50))
TWO_SIDED = ((44, 106, 196), (140, 185, 235), (226, 226, 222), (240, 165, 120), (200, 60, 40))


@dataclass(frozen=True, eq=False)
class Palette:
    theme: Theme
    roles: dict[str, Style]
    heat: list[Style]
    two_sided: list[Style]

    @cache  # noqa: B019  (palettes live as long as the program)
    def __call__(self, *roles: str) -> Style:
        """The roles laid over the plain text style, in order."""
        return Style.chain(self.roles["text"], *(self.roles[role] for role in roles if role))

    def pixel(self, role: str) -> Style:
        """A fill that is visible with no text on it."""
        solid = (
            {"wall": "on bright_black", "chosen": "on bright_white"}
            if self.theme == "ansi"
            else {"chosen": "on #ff4fd8"}
        )
        return self(role) if role not in solid else Style.parse(solid[role])

    def kind(self, kind: int) -> str:
        return "cell" if kind == Kind.PLAIN else Kind(kind).name.lower()

    @property
    def has_colour(self) -> bool:
        return self.theme != "mono"


@cache
def palette(theme: Theme) -> Palette:
    column = ("dark", "light", "ansi", "mono").index(theme)
    roles = {role: Style.parse(styles[column]) for role, styles in ROLES.items()}
    ramps = (_ramp(stops) if theme != "mono" else [roles["text"]] * LEVELS for stops in (HEAT, TWO_SIDED))
    return Palette(theme, roles, *ramps)


def _ramp(stops: tuple[tuple[int, int, int], ...]) -> list[Style]:
    places = np.linspace(0, len(stops) - 1, LEVELS)
    channels = (np.interp(places, range(len(stops)), channel) for channel in zip(*stops, strict=True))
    black, white = Color.from_rgb(0, 0, 0), Color.from_rgb(255, 255, 255)
    return [
        Style(color=black if 0.3 * r + 0.59 * g + 0.11 * b > 125 else white, bgcolor=Color.from_rgb(r, g, b))
        for r, g, b in zip(*channels, strict=True)
    ]
