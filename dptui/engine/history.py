"""Time travel: checkpoints plus replay. Runs are deterministic, so going back is exact."""

from array import array
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator

from dptui.engine.plan import Plan
from dptui.engine.run import resume, steps, steps_past
from dptui.engine.step import Step

CHECKPOINT_BYTES = 280_000_000
MOST_CHECKPOINTS = 4096
RECENT_BYTES = 40_000_000


class History:
    def __init__(self, plan: Plan, memory: int = CHECKPOINT_BYTES) -> None:
        self.plan = plan
        self.end: Step | None = None  # known once the run has got that far
        # By step number, as far as the run has got.
        self.residuals, self.sweeps = array("d"), array("q")
        self.improvements: list[int] = []  # the numbers of the improvement steps
        self.checkpoints: list[Step] = []

        improves = plan.settings.algorithm == "policy-iteration"
        step_bytes = plan.start.values.nbytes + improves * plan.model.available.size
        self._capacity = min(MOST_CHECKPOINTS, max(4, memory // step_bytes))
        self._stride = 1
        self._recent: deque[Step] = deque(maxlen=min(256, max(3, RECENT_BYTES // step_bytes)))
        self._replay: tuple[Step, Iterator[Step]] | None = None
        self._source = self._every_step()
        self.latest = next(self._source)
        self._record(self.latest)

    def __len__(self) -> int:
        return len(self.sweeps)

    def __getitem__(self, number: int) -> Step:
        """That step, or the last one there is."""
        return deque(self.walk_to(number), maxlen=1)[0]

    def walk_to(self, number: int) -> Iterator[Step]:
        """The steps computed on the way to one, so that a long wait can show progress and be cut short."""
        if number >= self.latest.number:
            yield self.latest
            while self.latest.number < number and self.extend():
                yield self.latest
            return
        checkpoint = self.checkpoints[
            bisect_right(self.checkpoints, number, key=lambda step: step.number) - 1
        ]
        known = [*reversed(self._recent), checkpoint, *([self.end] if self.end else [])]
        step = max((step for step in known if step.number <= number), key=lambda step: step.number)
        yield step
        while step.number < number:
            yield (step := self._after(step))

    def _after(self, step: Step) -> Step:
        """Carries the last replay on where it can, as preparing a policy's sweep costs more than the sweep."""
        replay, self._replay = self._replay, None
        restart = steps_past if step.ending else resume
        later = replay[1] if replay and replay[0] is step else restart(self.plan, step)
        step = next(later)
        self._replay = step, later
        self._recent.append(step)
        return step

    def extend(self) -> bool:
        """Compute one more step, past the end if need be. False when there can be no more."""
        step = next(self._source, None)
        if step is not None:
            self._record(step)
        return step is not None

    def first_step_of(self, sweep: int) -> int | None:
        """The number of the step that made V_sweep, if the run has got that far."""
        number = bisect_left(self.sweeps, sweep)
        return number if number < len(self) else None

    def _every_step(self) -> Iterator[Step]:
        yield from steps(self.plan)
        yield from steps_past(self.plan, self.latest)

    def _record(self, step: Step) -> None:
        self.latest = step
        self._recent.append(step)
        self.residuals.append(step.residual)
        self.sweeps.append(step.sweep)
        if step.kind == "improvement":
            self.improvements.append(step.number)
        if step.ending and self.end is None:
            self.end = step
        if step.number % self._stride == 0:
            self.checkpoints.append(step)
            if len(self.checkpoints) > self._capacity:
                self.checkpoints, self._stride = self.checkpoints[::2], self._stride * 2
