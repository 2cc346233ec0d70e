"""Painting the map, and setting a state's action."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from textual.geometry import Region

from dptui.problems.problem import Kind
from dptui.scenario.scenario import Scenario
from dptui.tui.modes.base import Mode
from dptui.tui.page import Line, Page
from dptui.tui.panes.bars import Hint
from dptui.tui.panes.cell_styles import swatch
from dptui.tui.session import Session
from dptui.tutor.edits import brushes, painted, with_action

AIMS = {
    "shift+up": "↑",
    "shift+down": "↓",
    "shift+left": "←",
    "shift+right": "→",
    "^": "↑",
    "<": "←",
    ">": "→",
}
MOST_BRUSHES = 9


def begin(session: Session) -> None:
    session.open(Painter(session))


class Painter(Mode):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._brush: int | None = None

    def press(self, key: str) -> bool:
        session = self.session
        numbers = [str(number) for number in range(1, len(brushes(session.scenario)[:MOST_BRUSHES]) + 1)]
        if key in numbers:
            self._brush = int(key) - 1
            self._paint()
        elif key == "a" or key in AIMS:
            self._set_action(AIMS.get(key))
        elif key == "m":
            session.close(self)
        else:
            return False
        return True

    def click(self, state: int) -> bool:
        self.session.select(state)
        self._paint()
        return True

    def _paint(self) -> None:
        offered = brushes(self.session.scenario)
        if self._brush is not None and self._brush < len(offered):
            self.session.edit(partial(painted, state=self.session.look.selected, brush=offered[self._brush]))

    def _set_action(self, arrow: str | None) -> None:
        """The one with that arrow, or else the next on offer."""
        session, state = self.session, self.session.look.selected
        problem, step = session.scenario.problem, session.frame.step
        offered = np.flatnonzero(problem.model.available[:, state]).tolist()
        offered = [action for action in offered if arrow in (None, problem.glyphs[action])]
        if not offered:
            session.say(f"{problem.mention(state)} has no {'such ' * bool(arrow)}action.")
            return
        # Value iteration and later improvements would only undo the change, so the policy is evaluated.
        evaluate = step.policy is None or step.improvements > 0

        def change(scenario: Scenario) -> Scenario:
            policy = session.work.stepper.frame().chosen.policy
            current = np.flatnonzero(policy[:, state])
            later = [action for action in offered if len(current) == 1 and action > current[0]]
            changed = with_action(scenario, policy, state, (later or offered)[0])
            return changed.changed({"solver.algorithm": "evaluation"} if evaluate else {})

        news = partial(session.say, "Now evaluating this policy, with your change.")
        session.edit(change, then=news if evaluate else None)

    def hints(self) -> Sequence[Hint]:
        paint = [("1-9", "paint")] if self.session.scenario.spec.grid else []
        return [
            ("arrows", "select"),
            *paint,
            ("a", "action"),
            ("u", "undo"),
            ("e", "end"),
            ("ctrl+s", "save"),
            ("esc", "close"),
        ]

    def draw(self, page: Page, region: Region) -> None:
        offered = brushes(self.session.scenario)[:MOST_BRUSHES]
        lines: list[Line] = [
            [page.text("Edit the map and policy" if offered else "Edit the policy", "title")]
        ]
        for number, brush in enumerate(offered):
            kind = Kind[brush.kind.upper()]
            words = f" {brush.symbol} {brush.kind}" + ("" if brush.reward is None else f" {brush.reward:+g}")
            lines.append(
                [
                    page.text(f"{number + 1} ", "key"),
                    *swatch(page.palette, kind),
                    page.text(words, "chosen" * (number == self._brush)),
                ]
            )
        page.on_click(
            Region(region.x, region.y + 1, region.width, len(offered)), lambda x, y: self.press(str(y + 1))
        )
        tips = ["A number paints the selected cell; after that, so does a click."] * bool(offered)
        tips.append("a gives the state its next action" + (", and shift+arrow aims it." if offered else "."))
        page.put(region, [*lines, [], *page.wrap(" ".join(tips), region.width, "dim")])
