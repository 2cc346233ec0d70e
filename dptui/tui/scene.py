"""What a picture shows: one frame, seen through the chosen view."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from dptui.diagnose.check import Comparison
from dptui.engine.arrays import Floats, Mask
from dptui.numerals import Digits
from dptui.problems.problem import Problem
from dptui.tui.page import in_view
from dptui.tutor.frame import Frame
from dptui.tutor.working import taken

View = Literal["values", "heat map", "change", "q values", "greedy arrows", "book"]
VIEWS: tuple[View, ...] = get_args(View)


@dataclass
class Look:
    """How the user has chosen to look. It outlasts any one run."""

    selected: int = 0
    view: View = "values"
    decimals: int | None = None
    all_ties: bool = False
    zoom: int | None = None  # None until the first drawing picks one
    stride: int = 1  # cells per step of the selection, at this zoom
    corner: tuple[int, int] = (0, 0)
    centre: bool = False  # the next drawing puts the selection in the middle
    inspector: bool = True

    def scroll(
        self, place: tuple[int, int], shown: tuple[int, int], total: tuple[int, ...]
    ) -> tuple[int, int]:
        """The top left of the part to draw, moved no further than it takes to keep `place` in sight."""
        corner = (
            [at - size // 2 for at, size in zip(place, shown, strict=True)] if self.centre else self.corner
        )
        top, left = map(in_view, corner, place, shown, total)
        self.corner, self.centre = (top, left), False
        return top, left


@dataclass
class Scene:
    """Modes may alter it before it is drawn."""

    frame: Frame
    look: Look
    values: Floats
    digits: Digits
    actions: Callable[[], Mask | None]  # costly on a large problem, so only asked for if drawn
    changed: Mask
    view: View
    caption: str = ""
    is_foreign: bool = False  # the numbers are not the run's own
    plain_legend: bool = False  # only the caption, to save room
    texts: Mapping[int, str] | None = None  # in place of the values
    marked: Mask | None = None  # cells that differ from something
    value_agrees: Mask | None = None  # those of them where only the action differs
    reads: frozenset[int] = frozenset()  # the states that the selected one's backup reads
    trail: frozenset[int] = frozenset()

    @property
    def problem(self) -> Problem:
        return self.frame.scenario.problem

    def text(self, state: int, digits: Digits | None = None) -> str:
        if self.texts is not None:
            return self.texts.get(state, "·")
        value = self.values[state]
        if self.view == "change" and not value:
            return "0"
        return (digits or self.digits)(value) if value == value else "·"

    def lay_over(self, values: Floats | None, policy: Mask | None, marked: Mask, caption: str) -> None:
        """Show someone else's numbers."""
        self.values = np.full(self.problem.size, np.nan) if values is None else values
        self.digits, self.actions = Digits(self.values, self.look.decimals), lambda: policy
        self.marked, self.caption, self.view, self.texts = marked, caption, "values", None
        self.changed, self.reads, self.is_foreign = np.zeros_like(marked), frozenset(), True


def scene_of(frame: Frame, look: Look) -> Scene:
    view = look.view
    values = frame.change if view == "change" else frame.values

    def actions() -> Mask:
        every_best = view == "greedy arrows" or (look.all_ties and frame.step.policy is None)
        if look.all_ties and frame.scenario.spec.solver.algorithm == "policy-iteration" and not every_best:
            tied_with = frame.chosen.best & (frame.chosen.best & frame.chosen.policy).any(axis=0)
            return np.asarray(frame.chosen.policy | tied_with)
        return frame.chosen.best if every_best else frame.chosen.policy

    digits = Digits(values, look.decimals) if view == "change" else frame.digits(look.decimals)
    if view == "change" and digits.scientific and look.decimals is None:
        digits = Digits(values, more=1 - digits.decimals)
    scene = Scene(frame, look, values, digits, actions, frame.changed, view)
    scene.caption = CAPTIONS.get(view, "")
    worked = frame.produced(look.selected) or frame.ahead(look.selected)
    read = np.isin(worked.terms.action, [action.action for action in taken(worked)])
    if read.sum() <= 30:
        scene.reads = frozenset(worked.terms.next[read].tolist())
    if view == "book":
        _show_the_book(scene)
    return scene


CAPTIONS = {
    "heat map": "heat map",
    "change": "change in the last sweep",
    "q values": "q values, from the values now",
    "greedy arrows": "every best action for these values",
}


def _show_the_book(scene: Scene) -> None:
    comparison, frame = scene.frame.comparison, scene.frame
    if not isinstance(comparison, Comparison):
        has_figures = bool(frame.scenario.original.spec.expect)
        scene.caption = "book: nothing is printed for this step" + "; B lists its figures" * has_figures
        scene.view, scene.texts, scene.actions = "values", {}, lambda: None
        scene.changed = np.zeros_like(scene.changed)
        return
    values, marked = np.full(scene.problem.size, np.nan), np.zeros(scene.problem.size, bool)
    values[list(comparison.values)] = frame.values[list(comparison.values)]
    marked[[mismatch.state for mismatch in comparison.mismatches if mismatch.state is not None]] = True
    scene.lay_over(values, comparison.actions, marked, f"book: {comparison.label}")
    scene.texts, scene.value_agrees, scene.is_foreign = comparison.values, marked.copy(), False
    scene.value_agrees[
        [each.state for each in comparison.mismatches if each.what == "value" and each.state is not None]
    ] = False
