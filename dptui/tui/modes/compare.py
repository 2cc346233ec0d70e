"""Two runs side by side, stepped together."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from rich.text import Text
from textual.geometry import Region

from dptui.diagnose.diff import Difference, diff
from dptui.engine.arrays import NOISE, Mask, largest
from dptui.engine.settings import ALGORITHM_NAMES
from dptui.errors import InputError, listing
from dptui.report.diff import diff_lines
from dptui.scenario.changes import as_text, differences, parse_assignments
from dptui.scenario.loading import load
from dptui.scenario.scenario import Scenario
from dptui.tui.modes.base import Menu, Mode, Prompt, Reader
from dptui.tui.page import Line, Page, fit
from dptui.tui.panes.bars import Hint
from dptui.tui.panes.charts import draw_residuals
from dptui.tui.panes.inspector import brief_backup
from dptui.tui.panes.picture import draw_picture
from dptui.tui.runner import Errand
from dptui.tui.scene import scene_of
from dptui.tui.session import Session
from dptui.tutor.frame import Frame
from dptui.tutor.narration import phase
from dptui.tutor.outcome import counted, effort, places
from dptui.tutor.stepper import Move, Stepper


def begin(session: Session) -> None:
    now = session.scenario

    def against(other: Scenario, names: tuple[str, str] | None = None, left: Scenario = now) -> None:
        session.open(Compare(session, left, other.checked(), names or _names(left, other)))

    def algorithms() -> None:
        left, right = (now.changed({"solver.algorithm": name}) for name in ("vi", "pi"))
        against(right, (ALGORITHM_NAMES["value-iteration"], ALGORITHM_NAMES["policy-iteration"]), left)

    def asking(label: str, help: str, make: Callable[[str], Scenario]) -> Callable[[], object]:
        return lambda: session.open(Prompt(session, label, lambda text: against(make(text)), help=help), True)

    update = "synchronous" if now.spec.solver.update == "in-place" else "in-place"
    items = [
        (
            "value iteration and policy iteration",
            "Both algorithms on this problem, with what each costs.",
            algorithms,
        ),
        (
            "synchronous and in-place sweeps",
            "The same run with the other kind of update.",
            lambda: against(now.changed({"solver.update": update})),
        ),
        (
            "this run and one setting changed…",
            "Type KEY=VALUE, as for --set.",
            asking(
                "Change",
                "Such as gamma=0.5, or solver.tie_break=last.",
                lambda text: now.changed(parse_assignments([text])),
            ),
        ),
        (
            "this run and another scenario…",
            "A file, or a name from the shelf.",
            asking("Scenario", "A file, or a bundled name.", load),
        ),
    ]
    if set(now.changes) - {"solver.algorithm"}:
        unedited = now.original.changed({"solver.algorithm": now.spec.solver.algorithm})
        items.append(
            (
                "this run and the file",
                "Before and after your changes.",
                partial(against, unedited, ("With your changes", "The file")),
            )
        )
    session.open(Menu(session, "Compare", items))


def _names(left: Scenario, right: Scenario) -> tuple[str, str]:
    if left.origin.path != right.origin.path:
        return left.title, right.title
    sides = differences(right.spec, left.spec), differences(left.spec, right.spec)
    first, second = (listing(f"{key} = {as_text(value)}" for key, value in side.items()) for side in sides)
    return first or left.title, second or right.title


class Compare(Mode):
    extent, passes = "full", ("Step", "Look")

    def __init__(
        self,
        session: Session,
        left: Scenario,
        right: Scenario,
        names: tuple[str, str],
        arrive: Callable[[Stepper], Move] | None = None,
    ) -> None:
        """`arrive` takes each run to its first place."""
        super().__init__(session)
        self._sides, self._names = (left, right), names
        self._difference: Difference | InputError | None = None
        self._errand = Errand(
            session.host, lambda errand: diff(left, right, lambda *_: errand.watch("")), self._found
        )
        self._arrive = arrive
        self._asked_for = ""  # a key that is waiting for the difference

    def opened(self) -> None:
        self.session.do(self.session.work.compare(*self._sides, self._arrive))

    def closed(self) -> None:
        self._errand.cancel()
        self.session.do(self.session.work.stop_comparing())

    def _found(self, difference: Difference | InputError) -> None:
        self._difference = difference
        if self._asked_for and self.session.modes[-1:] == [self]:
            self.session.message = None
            self.press(self._asked_for)

    def allows(self, group: str, key: str) -> bool:
        return super().allows(group, key) and key not in "123"

    def press(self, key: str) -> bool:
        found, self._asked_for = self._difference, key * (key in ("enter", "n"))
        if key == "c":
            self.session.close(self)
        elif key not in ("enter", "n"):
            return False
        elif not isinstance(found, Difference):
            self.session.say(str(found or "Working out where they part…"), bad=bool(found))
        elif key == "enter":
            lines: list[Text] = diff_lines(found)
            self.session.open(
                Reader(self.session, lambda page, width: page.wrap_styled(lines, width)), on_top=True
            )
        elif first := found.first:
            work = self.session.work
            self.session.move(
                lambda stepper: stepper.go(first.step_b if stepper is work.rival else first.step_a)
            )
            self.session.select(first.states[0] if first.states else self.session.look.selected)
        else:
            self.session.say("These runs never part.")
        return True

    def hints(self) -> Sequence[Hint]:
        return [
            ("space", "step"),
            ("b", "back"),
            ("e", "end"),
            ("n", "where they part"),
            ("enter", "why"),
            ("i", "improve"),
            (".", "one state"),
            ("esc", "close"),
        ]

    def _differing(self) -> tuple[Mask, Mask] | None:
        """The states whose values differ, and those whose actions do."""
        if len(self.session.frames) < 2:
            return None
        left, right = self.session.frames
        ours, theirs = left.scenario.problem, right.scenario.problem
        if ours.shape != theirs.shape:
            return None
        unit = 10.0**-self.session.digits.decimals * (
            largest(left.values) if self.session.digits.scientific else 1
        )
        values = np.abs(left.values - right.values) > np.maximum(unit / 2, NOISE * np.abs(left.values))
        actions = np.zeros_like(values)
        if self.session.is_light and sorted(ours.actions) == sorted(theirs.actions):
            same_order = [theirs.actions.index(name) for name in ours.actions]
            actions = (left.chosen.policy != right.chosen.policy[same_order]).any(axis=0)
        comparable = (left.step.policy is None) == (right.step.policy is None) or bool(
            left.step.ending and right.step.ending
        )
        return values | (ours.walls != theirs.walls), actions & comparable

    def draw(self, page: Page, region: Region) -> None:
        frames, differing = self.session.frames, self._differing()
        width = (region.width - 1) // 2
        for side, frame in enumerate(frames if len(frames) == 2 else ()):
            half = Region(region.x + side * (region.width - width), region.y, width, region.height)
            self._draw_side(page, half, frame, side, differing)

    def _draw_side(
        self, page: Page, region: Region, frame: Frame, side: int, differing: tuple[Mask, Mask] | None
    ) -> None:
        session, problem = self.session, frame.scenario.problem
        look = (
            session.look
            if side == 0
            else replace(session.look, selected=min(session.look.selected, problem.size - 1))
        )
        scene = scene_of(frame, look)
        scene.plain_legend = True
        if differing:
            scene.marked, scene.value_agrees = differing[0] | differing[1], ~differing[0]
        status = " · ".join(filter(None, [f"sweep {frame.sweep}", phase(frame)]))
        top = [[page.text(fit(self._names[side], region.width), "title")], [page.text(status, "accent")]]
        page.put(Region(*region.offset, region.width, 2), top)

        started = any(each.step.number for each in session.frames)
        charts = 0 if region.height < 18 or not started else 2 if region.height < 30 else 5
        picture_rows = 2 + min(10, 2 * len(problem.layout[0]))
        rows = max(0, min(8, region.height - charts - 2 - picture_rows))
        lines = brief_backup(page, frame, look.selected, session.digits, region.width, rows)
        page.put(Region(region.x, region.bottom - charts - rows, region.width, rows), lines)
        if charts:
            longest = max(len(each.residuals) for each in session.frames)
            draw_residuals(
                page, Region(region.x, region.bottom - charts, region.width, charts), frame, longest
            )
        select = session.select if differing or side == 0 else lambda state: None
        draw_picture(page, region.shrink((2, 0, charts + rows, 0)).grow((0, 0, 0, 1)), scene, select)

    def speech(self, page: Page, width: int) -> list[Line]:
        frames, differing = self.session.frames, self._differing()
        said = "These problems have different states."
        if differing:
            values, actions = (np.flatnonzero(states).tolist() for states in differing)
            problem = frames[0].scenario.problem
            said = (
                f"Values differ (≠) at {places(problem, values, 2)}."
                if values
                else "The values on screen agree."
            )
            if actions:
                tied = all((each.chosen.best[:, actions].sum(axis=0) > 1).all() for each in frames)
                said += f" Actions differ (≠) in {counted(len(actions), 'state')}{', where they tie' * tied}."
        if len(frames) == 2 and frames[0].step.number:
            said += f" Cost: {_cost(frames[0])}; {_cost(frames[1])}."
        return [*page.wrap(said, width), []][:2]


def _cost(frame: Frame) -> str:
    return f"{effort(frame.step)} ({frame.step.work:,} q values)"
