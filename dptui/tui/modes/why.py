"""Why the user's own numbers differ: their table over the picture, and the diagnosis beside it."""

import os
from collections.abc import Sequence
from pathlib import Path

from textual.geometry import Region

from dptui.diagnose.diagnosis import Diagnosis
from dptui.diagnose.reading import MAX_PASTE_BYTES
from dptui.diagnose.why import why
from dptui.errors import InputError, at
from dptui.files import read_bytes
from dptui.report.why import why_lines
from dptui.tui.modes.base import Extent, Mode, Prompt, Scroller
from dptui.tui.modes.compare import Compare
from dptui.tui.page import Line, Page
from dptui.tui.panes.bars import Hint
from dptui.tui.runner import Errand
from dptui.tui.scene import Scene
from dptui.tui.session import Session
from dptui.tutor.stepper import END, Move, Place, Stepper


def begin(session: Session) -> None:
    session.open(_Ask(session), on_top=True)


def explain(session: Session, output: str | bytes) -> None:
    session.open(Why(session, output))


class _Ask(Prompt):
    def __init__(self, session: Session) -> None:
        help = "Paste what your program printed: values, a policy, or several sweeps. Or type a file's name."
        super().__init__(session, "Your output", self._read, help=help)

    def _read(self, text: str) -> None:
        name = os.path.expanduser(text.strip("\"'"))
        if os.path.isfile(name):
            with at(name):
                explain(self.session, read_bytes(Path(name), MAX_PASTE_BYTES))
        else:
            explain(self.session, text)

    def paste(self, text: str) -> bool:
        self.session.close(self)
        self._read(text.strip() if "\n" not in text.strip() else text)
        return True


class Why(Mode):
    extent: Extent = "tall"
    passes = ("App",)

    def __init__(self, session: Session, output: str | bytes) -> None:
        super().__init__(session)
        scenario = session.work.scenario
        self._found: Diagnosis | InputError | None = None
        self._scroller = Scroller()
        self._errand = Errand(
            session.host, lambda errand: why(scenario, output, watch=errand.watch), self._done
        )

    def _done(self, found: Diagnosis | InputError) -> None:
        self._found = found
        if isinstance(found, Diagnosis):
            self._lines = why_lines(found)
            if (
                found.suspects
                and self in self.session.modes
                and len(found.differs) == self.session.scenario.problem.size
            ):
                self.session.select(int(found.suspects[0]))

    def closed(self) -> None:
        self._errand.cancel()

    def press(self, key: str) -> bool:
        if key == "escape" and self._errand.running:
            self._errand.cancel()
        elif key == "enter":
            self._replay()
        elif key == "tab":
            self.extent = "tall" if self.extent == "full" else "full"
        elif key == "w":
            begin(self.session)
        else:
            return self._scroller.press("pagedown" if key == "space" else key)
        return True

    def _replay(self) -> None:
        found = self._found
        if not (isinstance(found, Diagnosis) and found.explanations):
            return
        best, scenario = found.explanations[0], found.scenario
        theirs, parting = scenario.changed(best.set), best.parting
        right = scenario.changed(
            parting.right if parting else {"solver.algorithm": theirs.spec.solver.algorithm}
        )

        def arrive(stepper: Stepper) -> Move:
            if parting is None:
                sweeps, rounds = best.after_sweeps, best.after_improvements
                place = (
                    Place("sweep", sweeps)
                    if sweeps is not None
                    else END
                    if rounds is None
                    else Place("evaluated", rounds)
                )
                yield from stepper.seek(place, past_end=True)
                return
            yield from stepper.go(parting.step - 1)
            rank = stepper.scenario.plan.rank
            yield from stepper.forward_one_state(
                max(1, int((rank[stepper.order] <= rank[parting.state]).sum()))
            )

        self.session.open(
            Compare(self.session, right, theirs, ("The right run", "Your code, replayed"), arrive), True
        )
        if parting:
            self.session.select(parting.state)

    def hints(self) -> Sequence[Hint]:
        if self._errand.running:
            return [("esc", "stop searching")]
        replay = [("enter", "replay it")] * bool(
            isinstance(self._found, Diagnosis) and self._found.explanations
        )
        return [
            *replay,
            ("↑↓", "scroll"),
            ("tab", "grid" if self.extent == "full" else "widen"),
            ("w", "paste again"),
            ("esc", "close"),
        ]

    def decorate(self, scene: Scene) -> None:
        found = self._found
        if not isinstance(found, Diagnosis) or (found.values is None and found.policy is None):
            return
        if found.scenario.problem.model.available.shape == scene.problem.model.available.shape:
            scene.lay_over(found.values, found.policy, found.differs, "your numbers")
            scene.value_agrees = found.differs if found.values is None else None

    def draw(self, page: Page, region: Region) -> None:
        lines: list[Line]
        if isinstance(self._found, Diagnosis):
            lines = page.wrap_styled(self._lines, region.width)
        elif self._found:
            lines = page.wrap(f"Your output: {self._found}", region.width, "bad")
        else:
            done = round(self._errand.share * region.width)
            bar = [page.text("━" * done, "accent"), page.text("━" * (region.width - done), "faint")]
            lines = [
                [page.text("Looking for the cause…", "title")],
                bar,
                *page.wrap(self._errand.progress, region.width, "dim"),
            ]
        self._scroller.draw(page, region, lines)
