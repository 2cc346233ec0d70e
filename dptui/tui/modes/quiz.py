"""Test me: predict the run's next numbers."""

from collections.abc import Callable, Iterator, Sequence

from textual.geometry import Region

from dptui.tui.modes.answering import Answering
from dptui.tui.modes.base import Mode, Scroller
from dptui.tui.page import Page
from dptui.tui.panes.bars import Hint
from dptui.tui.scene import Scene
from dptui.tui.session import Session
from dptui.tutor.questions import Feedback, Question
from dptui.tutor.quiz import Quiz, givens, reveal


def begin(session: Session) -> None:
    session.open(TestMe(session))


class Asking(Mode):
    """A mode that may have a question open, and then hands it the user's input."""

    extent, passes = "tall", ("Look",)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.answering: Answering | None = None
        self.scroller = Scroller()
        self._typed_ahead: list[str] | None = None

    def prepare(self, work: Iterator[None], show: Callable[[], None]) -> None:
        """Keys pressed while the next question is being worked out are meant for it."""

        def ready() -> None:
            keys, self._typed_ahead = self._typed_ahead or [], None
            if self in self.session.modes:
                self.answering, self.scroller.top = None, 0
                show()
                for key in keys:
                    self.session.host.view.press(key)

        self._typed_ahead = []
        self.session.do(work, then=ready)

    def holds_back(self, key: str) -> bool:
        if self._typed_ahead is None or not self.session.runner.busy or key in ("escape", "ctrl+c"):
            return False
        self._typed_ahead.append(key)
        return True

    @property
    def is_waiting(self) -> bool:
        return self.answering is not None and self.answering.feedback is None

    def allows(self, group: str, key: str) -> bool:
        if key == "enter" or (self.is_waiting and key in ("v", "V", "a")):
            return False
        return super().allows(group, key) or (group == "Step" and key not in "123" and not self.is_waiting)

    def press(self, key: str) -> bool:
        if key in ("pageup", "pagedown"):
            return self.scroller.press(key)
        return self.answering is not None and self.answering.press(key)

    def click(self, state: int) -> bool:
        return self.answering is not None and self.answering.click(state)

    def paste(self, text: str) -> bool:
        if self.answering and self.is_waiting:
            self.answering.paste(text)
        return True

    def decorate(self, scene: Scene) -> None:
        if self.answering:
            self.answering.decorate(scene)


class TestMe(Asking):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._quiz = Quiz(session.scenario.spec.solver.seed + session.frame.step.number)
        self._right = self._asked = 0

    def opened(self) -> None:
        self._ask()

    def _ask(self) -> None:
        session, found = self.session, list[Question | None]()

        before = session.frame.step.number

        def search() -> Iterator[None]:
            found.append((yield from self._quiz.next_question(session.work.stepper, session.look.decimals)))

        def show() -> None:
            if found[0] is None:
                session.close(self)
                session.say("There is nothing more to ask about this run. Try another algorithm or scenario.")
            else:
                self.answering = Answering(session, found[0], self._answered)
                if session.frame.step.number < before:
                    session.say(f"Back at sweep {session.frame.sweep}, where the values still change.")

        self.prepare(search(), show)

    def _answered(self, feedback: Feedback) -> None:
        assert self.answering is not None
        self._asked, self._right = self._asked + 1, self._right + feedback.right
        question = self.answering.question
        self.session.do(self.session.work.move(lambda stepper: reveal(stepper, question)))

    def press(self, key: str) -> bool:
        if self.holds_back(key) or super().press(key):
            return True
        if key in ("enter", "t"):
            self._ask()
        return key in ("enter", "t")

    def hints(self) -> Sequence[Hint]:
        keys = self.answering.hints() if self.answering and self.is_waiting else [("enter", "next question")]
        return [*keys, ("esc", "close")]

    def draw(self, page: Page, region: Region) -> None:
        score = f"  {self._right} of {self._asked} right" * bool(self._asked)
        lines = [[page.text("Test me", "title"), page.text(score, "dim")]]
        if self.answering:
            if self.is_waiting:
                lines += page.wrap(givens(self.session.frame), region.width, "dim")
            lines += [[], *self.answering.lines(page, region.width)]
            if not self.is_waiting:
                lines += [[], *self.answering.worked_lines(page, region.width)]
        self.scroller.draw(page, region, lines, "PgDn")
