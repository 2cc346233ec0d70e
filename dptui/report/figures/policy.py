"""The values and the policy of one step, in the picture that suits the problem."""

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap, Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from dptui.engine.arrays import Floats, Mask
from dptui.engine.choices import choices
from dptui.engine.step import Step
from dptui.numerals import Digits
from dptui.problems.problem import Kind, Problem
from dptui.report.figures import Request
from dptui.report.figures.board import FILLS, SMALLEST_ARROW, Board, colour_bar, scale_of
from dptui.report.figures.charts import MOST_NAMED, name_ticks, state_chart, value_curve
from dptui.report.figures.sheet import (
    INK,
    LINES,
    MUTED,
    Sheet,
    changes_text,
    clipped,
    setting_lines,
    status_line,
)
from dptui.report.text import span_of
from dptui.scenario.scenario import Scenario

PALE = LinearSegmentedColormap.from_list("pale", ["#ffffff", "#b9d7f0"])
MOST_DOTS = 20_000


def draw(sheet: Sheet, request: Request) -> list[Step]:
    base = request.scenario
    if not request.variants:
        end = request.run(base)
        draw_step(sheet, base, end, request.decimals)
        return [end]
    ends, top, shared = [], 0.0, setting_lines(base, list(request.variants[0][0]))
    for row in request.variants:
        left = 0.0
        for changes in row:
            scenario, panel = base.changed(changes), sheet.part(left, top)
            ends.append(end := request.run(scenario))
            _picture(panel, scenario, end, request.decimals)
            own = [line for line in setting_lines(scenario)[1:] if line not in shared]
            panel.heading(changes_text(dict(changes)), [*own, status_line(scenario, end)], 9.5, 0.35)
            left += max(panel.width, 3.2) + 1.0
        top = sheet.height + 1.7
    sheet.heading(base.title, shared, clearance=1.25)
    return ends


def draw_step(sheet: Sheet, scenario: Scenario, step: Step, decimals: int | None = None) -> None:
    _picture(sheet, scenario, step, decimals)
    sheet.heading(scenario.title, [*setting_lines(scenario), status_line(scenario, step)], clearance=0.35)


def _picture(sheet: Sheet, scenario: Scenario, step: Step, decimals: int | None) -> None:
    problem, chosen = scenario.problem, choices(scenario.plan, step)
    # Only beside a policy that is itself among the best are other best actions ties.
    tied = chosen.best & ~chosen.policy & ~(chosen.policy & ~chosen.best).any(axis=0)
    tied &= scenario.spec.solver.algorithm != "evaluation"
    picture = {"grid": _grid, "map": _map}.get(problem.picture, _curve)
    if problem.picture == "table" and problem.size <= MOST_NAMED:
        picture = _bars
    picture(sheet, problem, step.values, chosen.policy, tied, Digits(step.values, decimals))
    if (
        scenario.spec.solver.algorithm == "evaluation"
        and len(problem.shape) == 2
        and picture is _grid
        and max(problem.shape) <= 8
    ):
        sheet.figure.axes[-1].set_title("The policy evaluated", loc="left")
        _greedy(sheet.part(sheet.width + 0.6, 0), problem, chosen.best)


def _grid(sheet: Sheet, problem: Problem, values: Floats, policy: Mask, tied: Mask, digits: Digits) -> None:
    board, scale = Board(sheet, problem, _room(problem)), scale_of(values)
    size = min(board.text_size(digits.width), board.cell * 72 * 0.27) if board.cell >= 0.3 else 0
    handles: list[Artist] = [_swatch(kind, text) for kind, text in problem.legend]
    if size:
        board.paint(values, scale, PALE, fill_kinds=True)
        board.write_values(values, digits, size, rise=0.22)
    else:
        board.paint(values, scale, fill_kinds=True)
        colour_bar(sheet, board.height, scale, "value")
    if board.cell >= SMALLEST_ARROW:
        board.arrows(policy, tied & (board.cell > 0.14), bool(size))
        if tied.any() and board.cell > 0.14:
            handles.append(Line2D([], [], color=INK, alpha=0.33, marker=">", ms=4, label="equally good"))
    else:
        _action_colours(sheet.part(sheet.width + 1.2, 0), problem, policy)
    _legend(board.axes, handles, max(3.2, board.axes.get_position().width), 0.25)


def _room(problem: Problem) -> float:
    """In inches. A grid too large for arrows gets two smaller pictures."""
    if problem.pages is not None:
        return 11.5
    return 8 if max(problem.shape) * SMALLEST_ARROW <= 8 else 5


def _greedy(sheet: Sheet, problem: Problem, best: Mask) -> None:
    board = Board(sheet, problem, _room(problem))
    board.paint(np.zeros(problem.size), Normalize(0, 1), PALE, fill_kinds=True)
    board.arrows(best, best, under_text=False)
    board.axes.set_title("Greedy for these values", loc="left")


def _action_colours(sheet: Sheet, problem: Problem, policy: Mask) -> None:
    """Where arrows would be too small to see."""
    board, count = Board(sheet, problem, _room(problem)), len(problem.actions)
    numbers = np.where(policy.sum(axis=0) == 1, policy.argmax(axis=0), count).astype(float)
    colours = [*LINES[:count], "#eaeef2"]
    board.paint(numbers, Normalize(-0.5, count + 0.5), ListedColormap(colours), fill_kinds=True)
    names = [*problem.glyphs, "several, or none"]
    _legend(board.axes, [Patch(color=c, label=name) for c, name in zip(colours, names, strict=True)], 5, 0.25)


def _swatch(kind: Kind | None, text: str) -> Artist:
    fill = FILLS.get(kind, "none") if kind else "none"
    return Patch(facecolor=fill, edgecolor=INK if kind == Kind.START else "none", label=clipped(text, 44))


def _legend(axes: Axes, handles: list[Artist], width: float, drop: float) -> None:
    if handles:
        longest = max(len(str(handle.get_label())) for handle in handles)
        columns = max(1, int(width / (0.4 + 0.062 * longest)))
        anchor = (0, -drop / axes.get_position().height)
        axes.legend(
            handles=handles[:24], ncols=columns, loc="upper left", bbox_to_anchor=anchor, borderaxespad=0,
            borderpad=0.1, fontsize=8, handlelength=1.1, handletextpad=0.5, columnspacing=1.3, labelcolor=MUTED,
        )  # fmt: skip


def _map(sheet: Sheet, problem: Problem, values: Floats, policy: Mask, tied: Mask, digits: Digits) -> None:
    amounts = np.array(problem.actions, float)
    moved, reach = amounts @ problem.model.weights(policy), max(1, np.abs(amounts).max())
    board, scale, colours = Board(sheet, problem, 4.2), Normalize(-reach, reach), colormaps["RdBu"]
    mixed = bool((policy.sum(axis=0) > 1).any())
    board.paint(moved, scale, colours)
    board.write(lambda state: f"{moved[state]:z.{int(mixed)}f}", board.text_size(2 + 2 * mixed) * 0.85)
    board.axes.set_title("Policy" + " (the mean of its actions)" * mixed, loc="left")
    colour_bar(sheet, board.height, scale, "cars moved from the first lot to the second", colours)
    beside = sheet.part(sheet.width + 1.3, 0)
    board = Board(beside, problem, 4.2)
    board.paint(values, scale_of(values))
    board.write_values(values, digits, board.text_size(digits.width))
    board.axes.set_title("Values", loc="left")
    colour_bar(beside, board.height, scale_of(values), "value")


def _curve(sheet: Sheet, problem: Problem, values: Floats, policy: Mask, tied: Mask, digits: Digits) -> None:
    above = state_chart(sheet, problem, 0, 4.8, 2.1, "value")
    above.set_xlabel("")
    value_curve(above, problem, values, LINES[0])
    below = state_chart(sheet, problem, 2.45, 4.8, 1.9, problem.axes[1] or "action")
    stakes = problem.picture == "curve"
    heights = np.array(problem.actions, float) if stakes else np.arange(len(problem.actions), dtype=float)
    if stakes:
        below.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        below.update_datalim([(0, 0), (0, min(5, heights.max()))])
    else:
        name_ticks(below.yaxis, problem.actions, 10)
    if stakes and policy.sum(axis=0).max() == 1:
        taken = heights @ policy
        if problem.size <= 250:
            below.bar(np.arange(problem.size), taken, 0.8, color=LINES[0], label="the policy")
        else:
            below.fill_between(
                np.arange(problem.size), taken, step="mid", color=LINES[0], lw=0, label="the policy"
            )
    else:
        _dots(below, policy, heights, LINES[0], "the policy")
    _dots(below, tied, heights, LINES[1], "equally good")
    _legend(below, below.get_legend_handles_labels()[0] if tied.any() else [], 4.8, 0.45)


def _dots(axes: Axes, marked: Mask, heights: Floats, colour: str, label: str) -> None:
    actions, states = np.nonzero(marked)
    if len(states) > 20 * MOST_DOTS:  # far more than there are pixels
        kept = np.random.default_rng(0).integers(len(states), size=20 * MOST_DOTS)
        actions, states = actions[kept], states[kept]
    if len(states):
        size = 2.4 if marked.shape[1] <= 250 else 1.2
        axes.plot(
            states,
            heights[actions],
            "o",
            color=colour,
            ms=size,
            mew=0,
            label=label,
            rasterized=len(states) > MOST_DOTS,
        )


def _bars(sheet: Sheet, problem: Problem, values: Floats, policy: Mask, tied: Mask, digits: Digits) -> None:
    axes, states = sheet.axes(0, 0, 3.6, 0.1 + 0.28 * problem.size), range(problem.size)
    axes.barh(states, values, 0.66, color=LINES[0])
    axes.set_yticks(states, [clipped(problem.label(state)) for state in states], color=INK)
    axes.set(xlabel="value", ylim=(problem.size - 0.4, -0.6))
    axes.locator_params("x", nbins=5)
    axes.grid(axis="x")
    columns = sheet.axes(3.7, 0, 1.9, 0.1 + 0.28 * problem.size)
    columns.set(ylim=axes.get_ylim(), xlim=(0, 1.9))
    columns.set_axis_off()
    right = 0.085 * max(digits.width, 5)
    for state in states:
        action = span_of(problem.actions_in(policy, state)) if problem.model.acting[state] else "(ends)"
        also = f" (or {span_of(problem.actions_in(tied, state))})" if tied[:, state].any() else ""
        columns.text(right, state, digits(values[state]), ha="right", va="center")
        columns.text(right + 0.2, state, clipped(action + also, 40), va="center")
    columns.text(right, -0.65, "value", ha="right", color=MUTED)
    columns.text(right + 0.2, -0.65, "action", color=MUTED)
