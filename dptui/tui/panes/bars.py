"""The title, status and key lines."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from textual.geometry import Region

from dptui.errors import InputError
from dptui.numerals import short
from dptui.tui.page import Click, Line, Page, fit, length, padded
from dptui.tutor.frame import Frame
from dptui.tutor.narration import phase

TABS = (
    ("Evaluation", "Value iteration", "Policy iteration"),
    ("Evaluation", "Value it.", "Policy it."),
    ("Eval", "VI", "PI"),
)
Hint = tuple[str, str]  # a key, and what it does


def _pressing(press: Callable[[str], object], key: str) -> Click:
    """A hint for several keys, such as "arrows", presses a key that does nothing."""
    return lambda x, y: press("escape" if key == "esc" else key)


def draw_title(
    page: Page, region: Region, title: str, active: int | None, press: Callable[[str], object]
) -> None:
    """`active` is the tab of the algorithm on screen."""
    tabs: list[str] = []
    for names in TABS if active is not None else ():
        tabs = [f" {number} {name} " for number, name in enumerate(names, 1)]
        if active is not None and len("".join(tabs)) + min(cell_len(title), 36) + 2 <= region.width:
            break
    x = region.width - len("".join(tabs))
    line = [page.text(padded(f" {title}", x - 1) + " ", "bar", "title")]
    for number, tab in enumerate(tabs):
        line.append(page.text(tab, "bar", "chosen" if number == active else "dim"))
        page.on_click(Region(x, region.y, len(tab), 1), _pressing(press, str(number + 1)))
        x += len(tab)
    page.put(region, [line])


def draw_status(page: Page, region: Region, frame: Frame, activity: str = "", instead: str = "") -> None:
    """`instead` names numbers that are on screen in place of the run's, which the book's verdict is not about."""
    spec, ending = frame.scenario.spec, frame.step.ending
    verdict, role = (f"showing {instead}", "accent") if instead else _verdict(frame)
    phase_role = "" if frame.following or not ending else "good" if ending.status == "converged" else "bad"
    line = [page.text(f" sweep {frame.sweep}", "title")]
    facts = [(phase(frame), phase_role), (activity, "changed")]
    facts += [(f"γ {short(spec.gamma, 10)}", "dim"), (spec.solver.update, "dim")]
    for number, (fact, fact_role) in enumerate(facts):
        room = region.width - (min(cell_len(verdict), 42) + 3 if number >= 2 else 0)
        if fact and length(line) + len(fact) + 3 <= room:
            line += [page.text(" · ", "dim"), page.text(fact, fact_role)]
    verdict = fit(verdict, max(0, region.width - length(line) - 3))
    gap = page.text(" " * max(0, region.width - length(line) - cell_len(verdict) - 1))
    page.put(region, [[*line, gap, page.text(verdict, role)]])


def _verdict(frame: Frame) -> tuple[str, str]:
    comparison, scenario = frame.comparison, frame.scenario
    if scenario.spec.solver.mistakes:
        return f"mistake on: {', '.join(scenario.spec.solver.mistakes)}", "differs"
    if isinstance(comparison, InputError):
        return "✗ [[expect]] does not fit: see dptui check", "bad"
    if comparison:
        cited = comparison.label.startswith(("Figure", "Table", "Example", "Exercise"))
        label = f" {comparison.label}" if cited else f": {comparison.label}"
        return (f"✓ matches{label}", "good") if comparison.matches else (f"✗ differs from{label}", "bad")
    if scenario.original.spec.expect and not frame.cited and set(scenario.changes) - {"solver.algorithm"}:
        return "the book's numbers no longer apply", "dim"
    return "", ""


def draw_hints(page: Page, region: Region, hints: Sequence[Hint], press: Callable[[str], object]) -> None:
    """As many as fit; the last always shows."""
    hints = list(hints)
    while len(hints) > 1 and sum(len(key) + len(words) + 3 for key, words in hints) - 1 > region.width:
        del hints[-2]
    line: Line = []
    for key, words in hints:
        shown = [page.text(f" {key}", "bar", "key"), page.text(f" {words} ", "bar", "dim")]
        page.on_click(Region(length(line), region.y, length(shown), 1), _pressing(press, key))
        line += shown
    page.put(region, [[*line, page.text(" " * region.width, "bar")]])
