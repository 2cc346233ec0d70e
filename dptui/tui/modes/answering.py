"""Takes the answer to one question, for the quiz and for lessons."""

from collections.abc import Callable, Sequence

import numpy as np

from dptui.errors import InputError
from dptui.tui.modes.base import Entry
from dptui.tui.page import Line, Page, fit
from dptui.tui.panes.bars import Hint
from dptui.tui.panes.inspector import q_table
from dptui.tui.scene import Scene
from dptui.tui.session import Session
from dptui.tutor.questions import Feedback, Question
from dptui.tutor.working import working

ARROW_KEYS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}


class Answering:
    def __init__(self, session: Session, question: Question, answered: Callable[[Feedback], object]) -> None:
        self._session, self.question, self._answered = session, question, answered
        self._asked_at = session.frame
        self._entry, self._choice = Entry(), 0
        self._marked: set[int] = set()
        problem = session.scenario.problem
        self._by_arrow = question.kind == "action" and bool(problem.arrows)
        self._hinting = problem.picture != "grid"  # nothing else shows where their actions lead
        self.feedback: Feedback | None = None
        if question.state is not None:
            session.select(question.state)

    def press(self, key: str) -> bool:
        kind = self.question.kind
        if self.feedback:
            return False
        if key == "enter":
            self._submit()
        elif key == "tab" and self.question.state is not None:
            self._hinting = not self._hinting
        elif kind == "choice":
            return self._choose(key)
        elif kind == "changes":
            return key == "space" and self.click(self._session.look.selected)
        elif self._by_arrow:
            glyph = ARROW_KEYS.get(key, key.upper() if key in "pd" else key)
            if glyph not in self._session.scenario.problem.glyphs:
                return key in ARROW_KEYS
            self._entry = Entry(glyph)
        else:
            return (kind == "action" or key not in ("q", "?", "d", "D")) and self._entry.press(key)
        return True

    def _choose(self, key: str) -> bool:
        count = len(self.question.choices)
        if key in ("up", "down"):
            self._choice = (self._choice + (1 if key == "down" else -1)) % count
        elif key in map(str, range(1, count + 1)):
            self._choice = int(key) - 1
        else:
            return False
        return True

    def click(self, state: int) -> bool:
        if self.question.kind == "changes" and not self.feedback:
            self._session.select(state)
            self._marked ^= {state}
        return self.question.kind == "changes" and not self.feedback

    def paste(self, text: str) -> None:
        self._entry.add(text)

    def _submit(self) -> None:
        kind = self.question.kind
        answer = self._choice if kind == "choice" else self._marked if kind == "changes" else self._entry.text
        try:
            if answer == "":
                raise InputError("Give an answer first. A guess is fine.")
            self.feedback = self.question.judge(answer)
        except InputError as error:
            self._entry = Entry(self._entry.text)
            self._session.say(str(error), bad=True)
        else:
            self._answered(self.feedback)

    def hints(self) -> Sequence[Hint]:
        kind = self.question.kind
        how = {"choice": [("↑↓", "choose")], "changes": [("arrows", "move"), ("space", "mark")]}.get(kind, [])
        how += [
            ("arrows", "point"),
            *[("o", "stay")] * ("o" in self._session.scenario.problem.glyphs),
        ] * self._by_arrow
        return [*how, ("enter", "answer"), *[("tab", "hint")] * (self.question.state is not None)]

    def decorate(self, scene: Scene) -> None:
        scene.trail = frozenset(self._marked)
        if self.feedback or self.question.kind in ("choice", "number"):
            return
        scene.reads = frozenset()
        if (
            scene.view in ("q values", "greedy arrows")
            or scene.frame.step.policy is None
            or scene.look.all_ties
        ):
            # Greedy arrows would give the answer away.
            scene.view, scene.caption, scene.actions = "values", "", lambda: scene.frame.step.policy
        if self.question.kind == "changes":
            scene.changed = np.zeros_like(scene.changed)

    def lines(self, page: Page, width: int) -> list[Line]:
        question, frame = self.question, self._asked_at
        if self.feedback:
            return page.wrap(self.feedback.text, width, "good" if self.feedback.right else "bad")
        lines = page.wrap(question.prompt, width, "changed")
        for number, choice in enumerate(question.choices):
            role = "chosen" if number == self._choice else ""
            for row, line in enumerate(page.wrap(choice, width - 4, role)):
                label = f"{'▸' if role else ' '}{number + 1} " if row == 0 else "   "
                lines.append([page.text(label, "key"), *line])
        if question.kind == "changes":
            marked = " ".join(map(frame.scenario.problem.mention, sorted(self._marked)))
            lines += page.wrap(f"Marked: {fit(marked, 2 * width - 12) or 'none yet'}", width, "accent")
        elif not question.choices:
            lines.append(self._entry.line(page, "Your answer: ", width))
        if self._hinting and question.state is not None:
            lines += [[], *self._table(page, width, blank=True)]
        return lines

    def worked_lines(self, page: Page, width: int) -> list[Line]:
        """The backup behind the answer."""
        state, frame = self.question.state, self._asked_at
        if state is None:
            return []
        if self.question.kind == "action":
            return self._table(page, width, blank=False)
        sums = working(frame.ahead(state), frame.scenario.problem, self._session.digits, 4, width)
        return [[page.text(line, "accent")] for line in sums]

    def _table(self, page: Page, width: int, blank: bool) -> list[Line]:
        frame = self._asked_at
        return q_table(
            page, frame, frame.ahead(self.question.state or 0), self._session.digits, width, 13, blank
        )
