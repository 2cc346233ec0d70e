"""The residual and the selected state's value, step by step."""

import math
from collections.abc import Sequence

import numpy as np
from textual.geometry import Region

from dptui.engine.arrays import Floats, Ints
from dptui.numerals import Digits, extremes, short
from dptui.tui.page import Line, Page, fit
from dptui.tutor.frame import Frame
from dptui.tutor.working import value_name

EIGHTHS = np.array(list(" ▁▂▃▄▅▆▇█"))
DECADES_SHOWN = 20  # below the largest residual, when theta is 0


def draw_residuals(page: Page, region: Region, frame: Frame, steps: int = 0) -> None:
    """On a log scale that ends at theta, so that slow progress looks slow. `steps` fixes the time axis."""
    plan, residuals = frame.scenario.plan, frame.residuals[1:]
    now = "-" if frame.step.kind == "start" else f"{frame.step.residual:.2g}"
    measure = "" if plan.settings.stop == "max" else f"{plan.settings.stop} "
    title = f"residual {now}, {measure}stops below {short(plan.theta, 2)}"
    keys = " (log scale, │ = improvement)", " (log, │ improves)", " (log)"
    title += next(
        (key for key in keys[2 * (not frame.improvements) :] if len(title + key) <= region.width), ""
    )

    finite = residuals[np.isfinite(residuals)]
    top = math.log10(max(finite.max(initial=0), 10 * plan.theta, 1e-300))
    bottom = math.log10(plan.theta) if plan.theta else top - DECADES_SHOWN
    width = max(1, region.width * len(residuals) // max(steps, len(residuals), 1))
    columns = _columns(len(residuals), frame.improvements, width if steps > region.width else region.width)
    heights = np.zeros(columns[-1] + 1 if len(columns) else 0)
    if len(columns):
        worst = np.maximum.reduceat(residuals, np.searchsorted(columns, np.arange(len(heights))))
        heights = (np.log10(np.clip(worst, 1e-300, 1e300)) - bottom) / (top - bottom)
    marks = {int(columns[number - 1]) for number in frame.improvements[-5000:]}
    bars = _bars(
        page, heights, region.height - 1, "accent", marks if 2 * len(frame.improvements) < width else set()
    )
    page.put(region, [[page.text(fit(title, region.width), "dim")], *bars])


def _columns(steps: int, improvements: Sequence[int], width: int) -> Ints:
    """The column of each step. Long evaluations are squeezed, so that short ones stay visible."""
    if steps <= width or not improvements or 2 * len(improvements) >= width:
        return np.arange(steps) * width // max(steps, width)
    # Runs of steps: an evaluation, then an improvement with a column to itself, and so on.
    edges = np.array([0, *(edge for number in improvements for edge in (number - 1, number)), steps])
    lengths = np.diff(edges)
    caps = np.arange(1, width + 1)
    cap = caps[np.minimum(lengths, caps[:, None]).sum(axis=1) <= width].max()
    widths = np.minimum(lengths, cap)
    run = np.repeat(np.arange(len(lengths)), lengths)
    return np.asarray(
        (widths.cumsum() - widths)[run] + (np.arange(steps) - edges[run]) * widths[run] // lengths[run]
    )


def draw_value_history(page: Page, region: Region, frame: Frame, state: int, digits: Digits) -> None:
    values = frame.history_of(state, region.width)
    if not np.isfinite(values).all():
        return
    low, high = extremes(values)
    title = f"{value_name(frame.scenario.problem, state)} by sweep"
    span = f" {digits(low)} to {digits(high)}"
    title += span * (len(title + span) <= region.width and low < high)
    bars = _bars(page, (values - low) / ((high - low) or 1), region.height - 1, "good", set())
    page.put(region, [[page.text(fit(title, region.width), "dim")], *bars])


def _bars(page: Page, shares: Floats, rows: int, role: str, marks: set[int]) -> list[Line]:
    eighths = 1 + np.round(np.clip(shares, 0, 1) * (8 * rows - 1)).astype(int)
    lines = []
    for row in range(rows - 1, -1, -1):
        characters = EIGHTHS[np.clip(eighths - 8 * row, 0, 8)]
        characters[list(marks)] = "│"
        line: Line = []
        for number, part in enumerate("".join(characters.tolist()).split("│")):
            line += [page.text("│", "changed")] * bool(number) + [page.text(part, role)]
        lines.append(line)
    return lines
