"""Any problem as a list of states."""

from collections.abc import Callable

import numpy as np
from rich.cells import cell_len
from textual.geometry import Region

from dptui.report.text import span_of
from dptui.tui.page import Page, fit, padded
from dptui.tui.scene import Scene

BAR = 12


def draw_table(page: Page, region: Region, scene: Scene, select: Callable[[int], object]) -> int:
    """Returns the height used."""
    problem, look, actions = scene.problem, scene.look, scene.actions()
    count = min(problem.size, max(1, region.height - 1))
    top, _ = look.scroll((look.selected, 0), (count, 1), (problem.size, 1))
    states = range(top, top + count)
    name_width = min(region.width // 3, max(5, *(cell_len(problem.label(state)) for state in states)))
    value_width = max(6, *(len(scene.text(state)) for state in states))
    bar_width = min(
        BAR + 8 * (scene.view == "heat map"), max(0, region.width - name_width - value_width - 18)
    )
    shows_q = scene.view == "q values"
    bar_width *= not shows_q
    low, high = min(0, scene.digits.lowest), max(0, scene.digits.highest)

    heading = f"  {'state':<{name_width}} {'change' if scene.view == 'change' else 'value':>{value_width}}  "
    more = f"  {top + 1:,}–{top + count:,} of {problem.size:,}" * (count < problem.size)
    lines = [[page.text(heading + " " * bar_width + (" q" if shows_q else " action") + more, "dim")]]
    for state in states:
        differs, changed = scene.marked is not None and scene.marked[state], scene.changed[state]
        fill = "other_cell" if state % 2 else "cell"
        fill = "selected" if state == look.selected else "trail" if state in scene.trail else fill
        if shows_q:
            sums = scene.frame.ahead(state).actions[:20]
            tail = "  ".join(f"{problem.actions[each.action]} {scene.digits(each.q)}" for each in sums)
        else:
            tail = "" if actions is None else span_of(problem.actions_in(actions, state))
        share = np.nan_to_num((scene.values[state] - low) / ((high - low) or 1))
        lead = "▸" if state == look.selected else "•" if state in scene.reads else " "
        sign = "≠" if differs else "*" if changed else " "
        rest = max(0, region.width - len(heading) - bar_width - 1)
        lines.append(
            [
                page.text(f"{lead} {padded(problem.label(state), name_width)} ", fill),
                page.text(
                    scene.text(state).rjust(value_width) + sign,
                    fill,
                    "differs" if differs else "changed" * int(changed),
                ),
                page.text(" " + ("━" * round(share * bar_width)).ljust(bar_width), fill, "accent"),
                page.text(
                    " " + padded(fit(tail if problem.model.acting[state] else "(ends)", rest), rest), fill
                ),
            ]
        )
    page.put(Region(region.x, region.y, region.width, min(region.height, len(lines))), lines)
    page.on_click(Region(region.x, region.y + 1, region.width, count), lambda x, y: select(top + y))
    return len(lines)
