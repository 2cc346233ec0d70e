"""A grid as cells, scrolled to keep the selected one in sight."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region

from dptui.engine.arrays import Floats
from dptui.numerals import Digits
from dptui.problems.problem import Kind
from dptui.tui.page import Line, Page
from dptui.tui.panes.heat import shading
from dptui.tui.scene import Scene

MARKS = {Kind.PLAIN: " ", Kind.START: "S", Kind.GOAL: "█", Kind.FORBIDDEN: "▒", Kind.WALL: "░"}
WIDEST, TALLEST = 16, 6
READING_ORDER = "↑↓←→"
BOLD = Style(bold=True)


def swatch(page: Page, kind: Kind) -> Line:
    """A sample of a kind of cell, for a legend."""
    role = page.palette.kind(kind)
    tone = f"{role}_mark" if kind in (Kind.GOAL, Kind.FORBIDDEN) else ""
    return [page.text(MARKS[kind], role, tone), page.text(MARKS[kind] if kind == Kind.WALL else " ", role)]


def draw_cells(
    page: Page, region: Region, scene: Scene, select: Callable[[int], object], compact: bool
) -> int:
    """Returns the height used."""
    problem, look = scene.problem, scene.look
    sheet_number, row, column = problem.place(look.selected)
    sheet, first = problem.layout[sheet_number], problem.first_index
    margin = len(str(len(sheet) - 1 + first)) + 1
    room = region.width - margin, region.height - 1
    painter = _Painter(page, scene, compact, sheet.shape, room)
    width, height = painter.width, painter.height

    rows, columns = min(len(sheet), max(1, room[1] // height)), min(sheet.shape[1], max(1, room[0] // width))
    top, left = look.scroll((row, column), (rows, columns), sheet.shape)
    shown = sheet[top : top + rows, left : left + columns]

    every = next(step for step in (1, 2, 5, 10) if step * width > len(str(left + columns)) or step == 10)
    numbers = "".join(
        str(number).center(width).ljust(width * every)
        if number % every == 0
        else " " * width * (number < -(-(left + first) // every) * every)
        for number in range(left + first, left + columns + first)
    )
    numbers = (
        numbers[: columns * width - 1].ljust(columns * width - 1) + "›"
        if left + columns < sheet.shape[1]
        else numbers
    )
    lines = [[page.text(("‹" if left else "").rjust(margin), "key"), page.text(numbers, "dim")]]
    for y, states in enumerate(shown.tolist(), top):
        painted = [painter.cell(state, y, x) for x, state in enumerate(states, left)]
        more = "▲" if y == top > 0 else "▼" if y == top + rows - 1 < len(sheet) - 1 else " "
        for part in range(height):
            label = str(y + first).rjust(margin - 1) + more if part == (height - 1) // 2 else " " * margin
            lines.append([page.text(label, "dim"), *(segment for cell in painted for segment in cell[part])])
    page.put(Region(region.x, region.y, region.width, min(region.height, len(lines))), lines)
    area = Region(region.x + margin, region.y + 1, columns * width, rows * height).intersection(region)
    page.on_click(area, lambda x, y: select(int(shown[y // height, x // width])))
    return min(region.height, len(lines))


class _Painter:
    def __init__(
        self, page: Page, scene: Scene, compact: bool, shape: tuple[int, ...], room: tuple[int, int]
    ) -> None:
        self._palette, self._scene, self._compact = page.palette, scene, compact
        self._problem, self._actions = scene.problem, scene.actions()
        self._shows_q = scene.view == "q values" and not compact and bool(scene.problem.arrows)
        self._shade = (
            shading(page.palette, scene, int(compact)) if compact or scene.view == "heat map" else None
        )
        self._order = sorted(
            range(len(self._problem.actions)), key=lambda a: READING_ORDER.find(self._problem.glyphs[a]) % 9
        )
        self._digits = scene.digits
        share = room[0] // shape[1]
        if compact:
            needed, lines = max(map(len, self._problem.glyphs)) + bool(self._problem.arrows), 1
        elif self._shows_q:
            self._digits = Digits(self._q[np.isfinite(self._q)], scene.look.decimals)
            needed, lines = 2 * self._digits.width + 3, 3
        else:
            needed, lines = self._number_width(share) + 1, 2
            needed = max(needed, 4) + (share < needed)
        self.width = max(needed, min(share, 4 if compact else WIDEST + 6 * self._shows_q))
        self.height = lines if compact else max(lines, min(room[1] // shape[0], TALLEST, self.width * 2 // 5))

    def _number_width(self, share: int) -> int:
        scene = self._scene
        if scene.texts is not None:
            return max(map(len, scene.texts.values()), default=1)
        cramped = scene.look.decimals is None and self._digits.width >= share and not self._digits.scientific
        if cramped and not (np.nan_to_num(scene.values) % 1).any():
            self._digits = Digits(scene.values, 0)  # whole numbers lose nothing without their zeros
        return self._digits.width

    @cached_property
    def _q(self) -> Floats:
        return self._scene.frame.scenario.plan.q(self._scene.frame.values)

    def cell(self, state: int, row: int, column: int) -> list[Line]:
        scene, palette, width = self._scene, self._palette, self.width
        kind, selected = Kind(self._problem.kinds[state]), state == scene.look.selected
        differs = scene.marked is not None and bool(scene.marked[state])
        if kind == Kind.WALL:
            wall = "[" + " " * (width - 2) + "]" if selected else "░" * width
            return [[Segment(wall, palette("selected" if selected else "wall"))]] * self.height
        fill = self._fill(state, kind, (row + column) % 2, selected, differs)
        if self._compact:
            text = self._arrows(state, 1 if self._problem.arrows else width)
            text = (
                (MARKS[kind] + text).ljust(width)
                if self._problem.arrows
                else text.rjust(width - (width > 2)).ljust(width)
            )
            return [[Segment(text, palette("chosen") if selected else fill)]]
        marked = kind in (Kind.GOAL, Kind.FORBIDDEN)
        tone = palette.roles[f"{kind.name.lower()}_mark"] if marked else None
        mark = Segment(MARKS[kind] if marked else " ", fill + tone)
        edge = "┃" if (row, column) in self._problem.fences else " "
        content = (
            self._q_lines(state, fill)
            if self._shows_q
            else self._value_lines(state, fill, mark, edge, differs)
        )
        blank = [mark, Segment(" " * (width - 2) + edge, fill)]
        above = (self.height - len(content)) // 2
        return [blank] * above + content + [blank] * (self.height - len(content) - above)

    def _fill(self, state: int, kind: Kind, odd: int, selected: bool, differs: bool) -> Style:
        palette, coloured = self._palette, kind in (Kind.GOAL, Kind.FORBIDDEN)
        if differs:
            return palette("differs")
        if self._shade and not (self._compact and coloured) and state not in self._scene.trail:
            return self._shade.style(state) or palette("cell")
        if selected and not coloured:
            return palette("selected")
        if state in self._scene.trail and not coloured:
            return palette("trail")
        return palette("other_cell" if odd and kind == Kind.PLAIN else palette.kind(kind))

    def _value_lines(self, state: int, fill: Style, mark: Segment, edge: str, differs: bool) -> list[Line]:
        """The value over the arrows, each between a mark on the left and a sign on the right."""
        scene, inner = self._scene, self.width - 2
        selected, changed = state == scene.look.selected, bool(scene.changed[state])
        by_action = scene.frame.step.kind == "improvement" and not scene.frame.following
        plain = fill + BOLD if selected or state in scene.trail else fill
        bright = fill + (BOLD if self._shade or differs else self._palette.roles["changed"])

        text = scene.text(state)
        if self._digits is not scene.digits and text == scene.digits(scene.values[state]):
            text = self._digits(scene.values[state])
        number = text.rjust(min(self._digits.width, inner)).center(inner)
        by_arrow = differs and scene.value_agrees is not None and scene.value_agrees[state]
        sign = "≠" if differs and not by_arrow else "*" if changed and not by_action else edge
        top = [mark] * (len(number) <= inner) + [
            Segment(number + sign, bright if changed and not by_action else plain)
        ]

        arrows = self._arrows(state, inner)
        read = state in scene.reads and not selected
        sign = "*" if changed and by_action else "+" if state in scene.trail else "•" if read else edge
        sign = "≠" if by_arrow else sign
        style = bright if changed and by_action else plain
        if selected and max(len(arrows), 3) + 2 > inner:
            return [top, [Segment(f"[{arrows:^{inner}}]", style)]]
        lead = Segment("S", fill) if self._problem.kinds[state] == Kind.START else mark
        return [top, [lead, Segment(f"{f'[{arrows:^3}]' if selected else arrows:^{inner}}{sign}", style)]]

    def _arrows(self, state: int, width: int) -> str:
        if self._actions is None:
            return ""
        marked, glyphs = self._actions[:, state].tolist(), self._problem.glyphs
        names = [glyphs[action] for action in self._order if marked[action]]
        text = ("" if self._problem.arrows else "|").join(names)
        return (
            text
            if len(text) <= width
            else "+"
            if self._problem.arrows
            else "~"
            if len(names) > 1
            else text[:width]
        )

    def _q_lines(self, state: int, fill: Style) -> list[Line]:
        """Laid out like a compass, with any other actions in the right-hand corners."""
        q, best, width = (
            self._q[:, state].tolist(),
            self._scene.frame.chosen.best[:, state].tolist(),
            self.width,
        )
        entries = {}
        for action in self._order:
            if q[action] > -np.inf:
                text = self._problem.glyphs[action] + self._digits(q[action])
                style = (
                    fill + self._palette.roles["changed"] + Style(underline=True) if best[action] else fill
                )
                entries[self._problem.glyphs[action]] = Segment(text, style)
        others = [entries[glyph] for glyph in entries if glyph not in READING_ORDER]
        rows = [
            [entries.get("↑"), *others[1:2]],
            [entries.get("←"), entries.get("→")],
            [entries.get("↓"), *others[:1]],
        ]
        lines = []
        for row in rows:
            present = [entry for entry in row if entry]
            spare = width - sum(len(entry.text) for entry in present)
            gap = max(1, spare // 3) if len(present) == 2 else 0
            before = (spare - gap + 1) // 2
            between = [Segment(" " * gap, fill), present[1]] if gap else []
            lines.append(
                [
                    Segment(" " * before, fill),
                    *present[:1],
                    *between,
                    Segment(" " * (spare - gap - before), fill),
                ]
            )
        return lines
