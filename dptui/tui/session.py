"""One open scenario: what is on screen, and the ways that actions and modes change it."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Literal

from dptui.numerals import Digits
from dptui.scenario.scenario import Scenario
from dptui.tui.host import Host
from dptui.tui.runner import Job, Runner
from dptui.tui.scene import Look
from dptui.tui.workspace import Workspace
from dptui.tutor.frame import LIGHT_PAIRS, Frame
from dptui.tutor.stepper import Move, Place, Stepper

if TYPE_CHECKING:
    from dptui.tui.modes.base import Mode

SPEEDS = (0.5, 1, 2, 4, 8, 15, 30, 100, 300, 1000, 10000)  # steps a second
FRAME_RATE = 30


class Session:
    def __init__(self, host: Host, scenario: Scenario, decimals: int | None = None) -> None:
        self.host, self.work = host, Workspace(scenario)
        self.runner = Runner(host, self)
        self.look = Look(scenario.problem.start, decimals=decimals)
        self.frames = [self.work.stepper.frame()]
        self.modes: list[Mode] = []
        self.message: tuple[str, bool] | None = None  # and whether it is bad news
        self.speed = SPEEDS.index(4)
        self._playing: object | None = None

    @property
    def frame(self) -> Frame:
        return self.frames[0]

    @property
    def scenario(self) -> Scenario:
        return self.frame.scenario

    @property
    def digits(self) -> Digits:
        return self.frame.digits(self.look.decimals)

    @property
    def is_light(self) -> bool:
        return all(frame.scenario.problem.model.available.size <= LIGHT_PAIRS for frame in self.frames)

    def snapshot(self) -> Callable[[], None]:
        frames = [stepper.frame() for stepper in self.work.steppers]
        for frame in frames:
            frame.prepare(arrows=(self.look.zoom or 0) < 2 or frame.scenario.problem.picture == "map")

        def publish() -> None:
            if self.frame.scenario.problem.shape != frames[0].scenario.problem.shape:
                self.look.selected, self.look.zoom = frames[0].scenario.problem.start, None
            self.frames = frames
            self.host.redraw()

        return publish

    def say(self, message: str, bad: bool = False) -> None:
        self.message = message, bad
        self.host.redraw()

    def select(self, state: int) -> None:
        self.look.selected = state

    def open(self, mode: "Mode", on_top: bool = False) -> None:
        while self.modes and not on_top:
            self.close(self.modes[-1])
        self.pause()
        self.modes.append(mode)
        mode.opened()

    def close(self, mode: "Mode") -> None:
        if mode in self.modes:
            self.modes.remove(mode)
            mode.closed()

    def do(
        self,
        work: Move,
        kind: Literal["move", "nudge", "edit"] = "edit",
        then: Callable[[], object] | None = None,
    ) -> None:
        self.runner.submit(Job(work, kind, then))

    def move(
        self, how: Callable[[Stepper], Move], backward: bool = False, then: Callable[[], object] | None = None
    ) -> None:
        self.pause()
        self.do(self.work.move(how, backward), "move", then)

    def edit(
        self,
        change: Callable[[Scenario], Scenario],
        place: Place | None = None,
        topic: object = None,
        then: Callable[[], object] | None = None,
    ) -> None:
        """`change` is called when its turn comes, so that quick edits build on each other."""

        def work() -> Iterator[None]:
            for _ in self.work.edit(change(self.work.scenario), place, topic):
                if self.runner.edit_is_waiting:
                    return
                yield

        self.do(work(), "nudge" if topic else "edit", then)

    @property
    def playing(self) -> bool:
        return self._playing is not None

    def pause(self) -> None:
        self._playing = None

    def play(self) -> None:
        self._playing = token = object()

        def advance(steps: int) -> Move:
            for _ in range(steps):
                if self._playing is not token:
                    return
                yield from self.work.move(Stepper.forward)
                yield

        def tick() -> None:
            if self._playing is not token:
                return
            rate = SPEEDS[self.speed]
            if not self.runner.busy:
                self.do(advance(max(1, round(rate / FRAME_RATE))), "move")
            if not self.runner.busy and all(stepper.at_end for stepper in self.work.steppers):
                self.pause()
                self.host.redraw()
            self.host.later(1 / min(rate, FRAME_RATE), tick)

        tick()
