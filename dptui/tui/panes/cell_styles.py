"""Three ways to paint one cell: its value over its arrows, a compass of q values, or one glyph."""

from abc import ABC, abstractmethod

import numpy as np
from rich.segment import Segment
from rich.style import Style

from dptui.numerals import Digits
from dptui.problems.problem import Kind
from dptui.tui.page import Line
from dptui.tui.palette import Palette
from dptui.tui.panes.heat import Shading, shading
from dptui.tui.scene import Scene

MARKS = {Kind.PLAIN: " ", Kind.START: "S", Kind.GOAL: "█", Kind.FORBIDDEN: "▒", Kind.WALL: "░"}
COLOURED = (Kind.GOAL, Kind.FORBIDDEN)
DIRECTIONS = "↑↓←→"
WIDEST = 18
BOLD = Style(bold=True)


def swatch(palette: Palette, kind: Kind) -> Line:
    """A sample of a kind of cell, for a legend."""
    fill = palette(palette.kind(kind))
    return [_mark(palette, kind, fill), Segment(MARKS[kind] if kind == Kind.WALL else " ", fill)]


def _mark(palette: Palette, kind: Kind, fill: Style) -> Segment:
    """Tells the kinds apart without colour."""
    return Segment(MARKS[kind], fill + palette.roles.get(f"{kind.name.lower()}_mark"))


class Painter(ABC):
    lines: int  # that its content needs
    width: int

    def __init__(self, palette: Palette, scene: Scene, share: int) -> None:
        """`share` is the width at which every column would fit."""
        self.palette, self.scene, self.problem = palette, scene, scene.problem
        self.shade: Shading | None = shading(palette, scene, 0) if scene.view == "heat map" else None
        self._actions, glyphs = scene.actions(), scene.problem.glyphs
        self.order = sorted(
            range(len(glyphs)), key=lambda action: (DIRECTIONS + glyphs[action]).index(glyphs[action])
        )

    @abstractmethod
    def content(self, state: int, fill: Style, mark: Segment, edge: str) -> list[Line]: ...

    def cell(self, state: int, row: int, column: int, height: int) -> list[Line]:
        kind, selected = Kind(self.problem.kinds[state]), state == self.scene.look.selected
        if kind == Kind.WALL:
            wall = f"[{' ' * (self.width - 2)}]" if selected else MARKS[kind] * self.width
            return [[Segment(wall, self.palette("selected" if selected else "wall"))]] * height
        fill = self.fill(state, kind, is_odd=(row + column) % 2 == 1)
        mark = _mark(self.palette, kind if kind in COLOURED else Kind.PLAIN, fill)
        edge = "┃" if (row, column) in self.problem.fences else " "
        blank = [mark, Segment(self.texture(state) * (self.width - 2) + edge, fill)]
        above = (height - self.lines) // 2
        return (
            [blank] * above + self.content(state, fill, mark, edge) + [blank] * (height - self.lines - above)
        )

    def fill(self, state: int, kind: Kind, is_odd: bool) -> Style:
        palette, on_trail = self.palette, state in self.scene.trail
        if self.shade and not on_trail:
            return self.shade.style(state) or palette("cell")
        if kind not in COLOURED and (on_trail or state == self.scene.look.selected):
            return palette("selected" if state == self.scene.look.selected else "trail")
        if kind not in COLOURED and state in self.scene.reads:
            return palette("read")
        return palette("other_cell" if is_odd and kind == Kind.PLAIN else palette.kind(kind))

    def texture(self, state: int) -> str:
        """What stands in for the heat map's colour where there is none."""
        return self.shade.character(state) if self.shade and not self.palette.has_colour else " "

    def differs(self, state: int) -> bool:
        return self.scene.marked is not None and bool(self.scene.marked[state])

    def arrows(self, state: int, width: int) -> str:
        if self._actions is None:
            return ""
        marked = self._actions[:, state].tolist()
        names = [self.problem.glyphs[action] for action in self.order if marked[action]]
        text = ("" if self.problem.arrows else "|").join(names)
        return text if len(text) <= width else "+" if self.problem.arrows else "~"


class ValueAndArrows(Painter):
    lines = 2

    def __init__(self, palette: Palette, scene: Scene, share: int) -> None:
        super().__init__(palette, scene, share)
        digits = scene.digits
        cramped = digits.width >= share and scene.look.decimals is None and not digits.scientific
        if cramped and scene.problem.size <= 10_000 and not (np.nan_to_num(scene.values) % 1).any():
            digits = Digits(scene.values, 0)  # whole numbers lose nothing without their zeros
        self._digits = digits
        self._longest = (
            digits.width if scene.texts is None else max(map(len, scene.texts.values()), default=1)
        )
        snug = max(4, self._longest + 1)
        self.width = min(share, max(WIDEST, snug + 1)) if share >= snug else snug + 1

    def content(self, state: int, fill: Style, mark: Segment, edge: str) -> list[Line]:
        scene, inner, roles = self.scene, self.width - 2, self.palette.roles
        selected = state == scene.look.selected
        plain = fill + BOLD if selected or state in scene.trail else fill
        # (style, sign) of the value, and of the arrows
        value, action = (plain, edge), (plain, "+" if state in scene.trail else edge)
        if state in scene.reads and not selected:
            action = plain, "•"
        if scene.changed[state]:
            changed = fill + (BOLD if self.shade else roles["changed"]), "*"
            by_action = scene.frame.step.kind == "improvement" and not scene.frame.following
            value, action = (value, changed) if by_action else (changed, action)
        if self.differs(state):
            differs = fill + roles["differs"], "≠"
            by_action = scene.value_agrees is not None and bool(scene.value_agrees[state])
            value, action = (value, differs) if by_action else (differs, action)

        number = scene.text(state, self._digits).rjust(min(self._longest, inner)).center(inner)
        top = [mark] * (len(number) <= inner) + [Segment(number + value[1], value[0])]
        arrows = self.arrows(state, inner)
        if selected and max(len(arrows), 3) + 2 > inner:
            return [top, [Segment(f"[{arrows:^{inner}}]", action[0])]]
        arrows = f"[{arrows:^3}]" if selected else arrows
        lead = Segment("S", fill) if self.problem.kinds[state] == Kind.START else mark
        return [top, [lead, Segment(arrows.center(inner, self.texture(state)) + action[1], action[0])]]


class Compass(Painter):
    """Each direction's q on its own side, and any other actions' in the right-hand corners."""

    lines = 3

    def __init__(self, palette: Palette, scene: Scene, share: int) -> None:
        super().__init__(palette, scene, share)
        self._digits = Digits(scene.frame.q_extremes, scene.digits.decimals)
        self.width = max(2 * self._digits.width + 3, min(share, WIDEST + 4))

    def content(self, state: int, fill: Style, mark: Segment, edge: str) -> list[Line]:
        frame, glyphs = self.scene.frame, self.problem.glyphs
        q, best = frame.q[:, state].tolist(), frame.chosen.best[:, state].tolist()
        bright = fill + self.palette.roles["changed"] + Style(underline=True)
        entries = {
            glyphs[action]: Segment(
                glyphs[action] + self._digits(q[action]), bright if best[action] else fill
            )
            for action in self.order
            if q[action] > -np.inf
        }
        others = [glyph for glyph in entries if glyph not in DIRECTIONS]
        rows = ["↑", *others[1:2]], ["←", "→"], ["↓", *others[:1]]
        return [self._spread([entries[glyph] for glyph in row if glyph in entries], fill) for row in rows]

    def _spread(self, entries: list[Segment], fill: Style) -> Line:
        spare = self.width - sum(len(entry.text) for entry in entries)
        gap = max(1, spare // 3) * (len(entries) == 2)
        before = (spare - gap + 1) // 2
        left, middle, right = (Segment(" " * size, fill) for size in (before, gap, spare - gap - before))
        return [left, *entries[:1], middle, *entries[1:], right]


class Compact(Painter):
    """Only the action, on a colour."""

    lines = 1

    def __init__(self, palette: Palette, scene: Scene, share: int) -> None:
        super().__init__(palette, scene, share)
        self.shade = shading(palette, scene, 1)
        self.width = max(2, *map(len, self.problem.glyphs), min(share, 4))

    def content(self, state: int, fill: Style, mark: Segment, edge: str) -> list[Line]:
        kind, width, palette = Kind(self.problem.kinds[state]), self.width, self.palette
        if self.problem.arrows:
            text = MARKS[kind] + self.arrows(state, 1)
        else:
            text = self.arrows(state, width).rjust(max(2, width - 1))
        if state == self.scene.look.selected:
            fill = palette("chosen")
        elif self.differs(state) or kind in COLOURED:
            fill = palette("differs" if self.differs(state) else palette.kind(kind))
        return [[Segment(text.ljust(width), fill)]]
