"""States along a line: a curve of values over bars of actions, as in Sutton and Barto's Figure 4.3."""

from collections.abc import Callable
from itertools import groupby

import numpy as np
from textual.geometry import Region

from dptui.engine.arrays import Floats, Mask
from dptui.numerals import short
from dptui.tui.page import Line, Page
from dptui.tui.scene import Scene

BRAILLE = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])  # the bit of each dot


def draw_curve(page: Page, region: Region, scene: Scene, select: Callable[[int], object]) -> int:
    """Returns the height used."""
    problem, selected = scene.problem, scene.look.selected
    across = 2 * (region.width - 1)
    across = across // problem.size * problem.size or across
    width, upper = -(-across // 2), max(1, (region.height - 3) // 2)
    lower = max(1, region.height - 3 - upper)
    # Each dot column shows one state; with more states than columns, the selected one takes its column.
    states = np.minimum(np.arange(2 * width) * problem.size // across, problem.size - 1)
    cursor = min(across - 1, -(-selected * across // problem.size))
    states[cursor] = selected
    drawn = np.arange(2 * width) < across

    values, label = (
        np.where(drawn, scene.values[states], np.nan),
        "change" if scene.view == "change" else "value",
    )
    low, high = min(0, scene.digits.lowest), max(0, scene.digits.highest)
    curve = _heights(values, low, high, upper) == np.arange(4 * upper)[::-1, None]
    marked = curve & scene.marked[states] if scene.marked is not None else np.zeros_like(curve)
    lines = [[page.text(f"{label}, {short(low, 3)} to {short(high, 3)}", "dim")]]
    lines += _dots(
        page, [(curve, "accent"), (curve & scene.changed[states], "changed"), (marked, "bad")], cursor
    )

    if scene.view == "q values":
        lines += _q_bars(page, scene, 2 * width, lower)
    else:
        lines += _action_bars(page, scene, states, drawn, lower, cursor)
    axis = f"{problem.label(0):<{width}}"
    last, here = f"{problem.axes[0]} {problem.label(problem.size - 1)}", f"▲{problem.label(selected)}"
    axis = axis[: max(0, width - len(last))] + last
    start = cursor // 2 if cursor // 2 + len(here) <= width else max(0, cursor // 2 - len(here) + 1)
    here = here if start == cursor // 2 else f"{here[1:]}▲"
    after = axis[start + len(here) :] if start + len(here) < width - len(last) else ""
    before = axis[:start] if start < width - len(last) else axis[0].ljust(start)
    lines.append([page.text(before, "dim"), page.text(here, "key"), page.text(after, "dim")])
    area = Region(region.x + 1, region.y, region.width - 1, min(region.height, len(lines)))
    page.put(area, lines)
    page.on_click(area, lambda x, y: select(int(states[min(2 * x, across - 1)])))
    return area.height


def _heights(numbers: Floats, low: float, high: float, rows: int) -> Floats:
    """In dots from the bottom; NaN stays NaN, and draws nothing."""
    return np.asarray(np.round((numbers - low) / ((high - low) or 1) * (4 * rows - 1)))


def _action_bars(
    page: Page, scene: Scene, states: np.ndarray, drawn: Mask, rows: int, cursor: int
) -> list[Line]:
    problem, shown = scene.problem, scene.actions()
    title = [page.text(f"{problem.axes[1]}, {problem.actions[0]} to {problem.actions[-1]}  ", "dim")]
    bars, ties = np.zeros((2, 4 * rows, len(states)), bool)
    if shown is not None:
        height = _heights(
            np.arange(len(problem.actions), dtype=float), 0, len(problem.actions) - 1, rows
        ).astype(int)
        taken = shown[:, states] & drawn
        bars[:] = taken.any(axis=0) & (np.arange(4 * rows)[::-1, None] <= height[taken.argmax(axis=0)])
        best = scene.frame.chosen.best[:, states] & drawn
        if scene.marked is None:
            tied = best & (best.sum(axis=0) > 1) & (best & taken).any(axis=0)
            action, column = np.nonzero(
                (tied | taken) & (np.arange(len(best))[:, None] != taken.argmax(axis=0))
            )
            ties[4 * rows - 1 - height[action], column] = True
        title += [
            page.text("⣿", "good"),
            page.text(" taken ", "dim"),
            page.text("⠢", "changed"),
            page.text(" tied", "dim"),
        ]
    marked = bars & scene.marked[states] if scene.marked is not None else np.zeros_like(bars)
    return [title, *_dots(page, [(ties, "changed"), (bars, "good"), (marked, "bad")], cursor)]


def _q_bars(page: Page, scene: Scene, across: int, rows: int) -> list[Line]:
    problem, offered = scene.problem, scene.frame.ahead(scene.look.selected).actions
    if not offered:
        return [[page.text("no action here", "dim")], *[[]] * rows]
    q = np.array([action.q for action in offered])
    best = scene.frame.chosen.best[[action.action for action in offered], scene.look.selected]
    which = np.arange(across) * len(q) // across
    bars = np.arange(4 * rows)[::-1, None] <= _heights(q[which], q.min(), q.max(), rows)
    names = problem.actions[offered[0].action], problem.actions[offered[-1].action]
    title = f"q, {short(q.min(), 3)} to {short(q.max(), 3)}, for {problem.axes[1]} {names[0]} to {names[1]}"
    return [
        [page.text(title, "dim")],
        *_dots(page, [(bars, "accent"), (bars & best[which], "changed")], None),
    ]


def _dots(page: Page, layers: list[tuple[Mask, str]], cursor: int | None) -> list[Line]:
    """Braille characters, 2×4 dots each. A character takes the colour of its last layer."""
    rows, columns = len(layers[0][0]) // 4, layers[0][0].shape[1] // 2
    codes, top = np.zeros((2, rows, columns), int)
    for number, (dots, _) in enumerate(layers):
        bits = (dots.reshape(rows, 4, columns, 2) * BRAILLE[None, :, None, :]).sum(axis=(1, 3))
        codes |= bits
        top[bits > 0] = number
    fills = ["selected" if cursor is not None and x == cursor // 2 else "cell" for x in range(columns)]
    lines = []
    for row_codes, row_top in zip(codes.tolist(), top.tolist(), strict=True):
        runs = groupby(zip(fills, row_top, row_codes, strict=True), key=lambda cell: cell[:2])
        lines.append(
            [
                page.text(
                    "".join(chr(0x2800 + code) if code else " " for *_, code in run), fill, layers[layer][1]
                )
                for (fill, layer), run in runs
            ]
        )
    return lines
