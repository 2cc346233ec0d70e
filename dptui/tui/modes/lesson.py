"""A lesson: a short text beside the real stepper, which asks before it tells."""

from collections.abc import Iterator, Sequence

from textual.geometry import Region

from dptui.errors import InputError
from dptui.tui.host import Host
from dptui.tui.modes.answering import Answering
from dptui.tui.modes.quiz import Asking
from dptui.tui.page import Line, Page, fit
from dptui.tui.panes.bars import Hint
from dptui.tui.scene import Scene
from dptui.tui.session import Session
from dptui.tui.tutor_view import TutorView
from dptui.tutor.lesson import Lesson, place_of
from dptui.tutor.progress import Progress, Record
from dptui.tutor.questions import Feedback
from dptui.tutor.quiz import reveal
from dptui.tutor.staging import Stage, stage


def lesson_view(host: Host, lesson: Lesson, progress: Progress) -> TutorView:
    view = TutorView(host, lesson.scenario(lesson.script.page[0]))
    view.session.open(Taking(view.session, lesson, progress))
    return view


class Taking(Asking):
    def __init__(self, session: Session, lesson: Lesson, progress: Progress) -> None:
        super().__init__(session)
        self._lesson, self._progress = lesson, progress
        self._count = len(lesson.script.page)
        self._number = progress[lesson.name].page if 0 <= progress[lesson.name].page < self._count else 0
        self._stage: Stage | InputError | None = None
        self._marks: dict[int, bool] = {}  # by page, whether the first answer was right

    def opened(self) -> None:
        self._turn_to(self._number)

    def _turn_to(self, number: int) -> None:
        session, staged = self.session, list[Stage | InputError]()

        def prepare() -> Iterator[None]:
            try:
                staged.append(ready := (yield from stage(self._lesson, number)))
                session.work.start_over(ready.stepper)
            except InputError as error:
                staged.append(error)

        def show() -> None:
            self._number, self._stage = number, staged[0]
            self._progress[self._lesson.name] = Record(number, self._progress[self._lesson.name].done)
            if self._progress.trouble and not self._marks:
                session.say(self._progress.trouble)
            if isinstance(ready := staged[0], Stage):
                session.look.view = ready.page.view
                session.select(session.scenario.problem.start if ready.selected is None else ready.selected)
                if ready.question:
                    self.answering = Answering(session, ready.question, self._answered)

        self.prepare(prepare(), show)

    def _answered(self, feedback: Feedback) -> None:
        ready, work = self._stage, self.session.work
        assert isinstance(ready, Stage) and ready.question is not None
        question, page = ready.question, ready.page
        self._marks.setdefault(self._number, feedback.right)

        def show_why() -> Iterator[None]:
            if page.then_at is None and not page.then_set:
                yield from reveal(work.stepper, question)
            else:
                work.saved = ready.afterwards
                yield from work.replace(
                    ready.afterwards, place_of(page.at if page.then_at is None else page.then_at)
                )

        self.session.do(show_why())

    def press(self, key: str) -> bool:
        if self.holds_back(key) or super().press(key):
            return True
        if key == "enter" and self._number == self._count:
            self._leave()
        elif key == "enter" and self._number == self._count - 1:
            self._progress[self._lesson.name] = Record(0, done=True)
            self._number, self._stage, self.answering = self._count, None, None
        elif key == "enter" or (key == "ctrl+b" and self._number):
            self._turn_to(self._number + (1 if key == "enter" else -1))
        elif key == "escape":
            self._leave()
        else:
            return False
        return True

    def _leave(self) -> None:
        from dptui.tui.picker import Picker

        host = self.session.host
        host.view.leave()
        host.show(Picker(host, lessons=self._progress))

    def hints(self) -> Sequence[Hint]:
        keys: Sequence[Hint] = [("enter", "next"), ("space", "sweep"), ("b", "back"), ("e", "end")]
        if self.answering and self.is_waiting:
            keys = self.answering.hints()
        elif self._number == self._count:
            keys = [("enter", "more lessons")]
        return [*keys, *[("ctrl+b", "previous")] * bool(self._number), ("esc", "lessons")]

    def decorate(self, scene: Scene) -> None:
        super().decorate(scene)
        ready = self._stage
        if isinstance(ready, Stage) and ready.output and ready.stepper.scenario is scene.frame.scenario:
            scene.lay_over(ready.output[0], None, ready.output[1], "the program's numbers")

    def draw(self, page: Page, region: Region) -> None:
        count = f" {min(self._number + 1, self._count)}/{self._count}"
        title = [
            page.text(fit(self._lesson.script.title, region.width - len(count)), "key"),
            page.text(count, "dim"),
        ]
        page.put(Region(*region.offset, region.width, min(1, region.height)), [title])
        width = min(region.width, 66)
        self.scroller.draw(
            page, region.shrink((1 + (region.height > 22), 0, 0, 0)), self._lines(page, width), "PgDn"
        )

    def _lines(self, page: Page, width: int) -> list[Line]:
        ready, answering = self._stage, self.answering
        if self._number == self._count:
            score = (
                f" You got {sum(self._marks.values())} of {len(self._marks)} right at the first try."
                * bool(self._marks)
            )
            said = f"Lesson complete.{score}\n\nFor more practice, open any scenario and press t."
            return page.wrap(said, width, "good")
        if not isinstance(ready, Stage):
            return page.wrap(str(ready or ""), width, "bad")
        if answering is None:
            return page.wrap_styled(ready.text.split(allow_blank=True), width)
        if self.is_waiting:
            return [
                *page.wrap_styled(ready.text.split(allow_blank=True), width),
                [],
                *answering.lines(page, width),
            ]
        worked = answering.worked_lines(page, width)
        then = page.wrap_styled(ready.then.split(allow_blank=True), width)
        return [*answering.lines(page, width), *[[]] * bool(worked), *worked, [], *then]
