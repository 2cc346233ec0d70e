"""One moment of a run, with everything that the screen says about it."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from dptui.diagnose.check import Comparison, compare, covers
from dptui.engine.arrays import NOISE, Floats, Ints, Mask, largest
from dptui.engine.choices import Choices, choices
from dptui.engine.step import Step
from dptui.engine.worked import Worked, backup_of, lookahead
from dptui.errors import InputError
from dptui.numerals import Digits, extremes
from dptui.scenario.scenario import Scenario
from dptui.scenario.schema import Expect

LIGHT_PAIRS = 200_000  # states × actions; up to here, a step takes a few milliseconds


@dataclass(frozen=True, eq=False)
class Frame:
    scenario: Scenario
    step: Step
    before: Step | None
    following: Step | None  # the sweep under way, if one is
    done: Ints  # the states that it has backed up so far, in order
    end: Step | None  # the run's last step, once known
    residuals: Floats  # by step number, up to this step
    improvements: Sequence[int]  # their step numbers, up to this step
    samples: Sequence[Step]  # evenly spaced steps before this one
    cited: Sequence[Expect]  # the book's numbers for these settings
    _digits: dict[int | None, Digits] = field(default_factory=dict)

    @property
    def sweep(self) -> int:
        return (self.following or self.step).sweep

    @cached_property
    def values(self) -> Floats:
        if self.following is None:
            return self.step.values
        values = self.earlier.copy()
        values[self.done] = self.following.values[self.done]
        return values

    def digits(self, decimals: int | None = None) -> Digits:
        if decimals not in self._digits:
            self._digits[decimals] = Digits(self.values, decimals)
        return self._digits[decimals]

    @cached_property
    def change(self) -> Floats:
        return self.values - self.earlier

    @cached_property
    def most_changed(self) -> int:
        return int((np.abs(self.change) >= largest(self.change)).argmax())

    @cached_property
    def earlier(self) -> Floats:
        """The values that the latest sweep started from."""
        source = self.step if self.following else self.before
        if source is None or (self.step.kind == "improvement" and not self.following):
            return self.step.values
        return self.scenario.plan.values_read_after(source)

    @cached_property
    def changed(self) -> Mask:
        """The states whose value, or at an improvement whose action, has just changed."""
        if self.step.kind == "improvement" and self.before and not self.following:
            return np.asarray((np.asarray(self.step.policy) != self.before.policy).any(axis=0))
        # Once a sweep has met theta, what is left of its changes is not worth marking.
        floor = self.scenario.plan.theta if self.step.met_theta and not self.following else 0
        return np.abs(self.change) > np.maximum(floor, NOISE * np.abs(self.values))

    @cached_property
    def chosen(self) -> Choices:
        shown = replace(self.step, values=self.values, ending=None) if self.following else self.step
        return choices(self.scenario.plan, shown)

    @cached_property
    def q(self) -> Floats:
        """[action, state], from the values on screen."""
        return self.scenario.plan.q(self.values)

    @cached_property
    def q_extremes(self) -> Floats:
        return np.array(extremes(self.q))

    def prepare(self, arrows: bool) -> None:
        """Work out now, off the screen's thread, what drawing would have to wait for."""
        _ = self.changed, self.most_changed, self.digits(), self.comparison
        if arrows or self.step.ending or self.step.kind == "improvement":
            _ = self.chosen

    def produced(self, state: int) -> Worked | None:
        """The backup that gave this state the value on screen, if a sweep just did."""
        plan = self.scenario.plan
        if self.following and state in self.done:
            return self._as_drawn(backup_of(plan, self.step, self.following, state))
        if self.before and self.step.kind == "sweep" and self.step.residual < np.inf:
            return self._as_drawn(backup_of(plan, self.before, self.step, state))
        return None

    def ahead(self, state: int) -> Worked:
        """A backup from the values on screen."""
        return self._as_drawn(lookahead(self.scenario.plan, self.values, state, self.step.policy))

    def _as_drawn(self, worked: Worked) -> Worked:
        """Where several actions give the maximum, the weight goes to the one whose arrow is on screen."""
        costly = self.scenario.problem.model.available.size > LIGHT_PAIRS and "chosen" not in vars(self)
        if not worked.takes_max or costly or sum(action.best for action in worked.actions) < 2:
            return worked
        drawn = self.chosen.policy[:, worked.state]
        actions = [each._replace(weight=float(each.best and drawn[each.action])) for each in worked.actions]
        return dataclasses.replace(worked, actions=actions)

    def history_of(self, state: int, most: int) -> Floats:
        """The state's value at up to `most` evenly spaced steps, ending with this one."""
        picks = np.linspace(0, len(self.samples), min(most, len(self.samples) + 1)).round().astype(int)[:-1]
        return np.array([*(self.samples[pick].values[state] for pick in picks), self.values[state]])

    @cached_property
    def comparison(self) -> Comparison | InputError | None:
        """With the book's numbers for this step. A policy not yet evaluated has only its arrows compared."""
        if self.following:
            return None
        step = self.step
        here = [expect for expect in self.cited if covers(expect, step, self.end)]
        if not here and step.stable and self.before:  # this improvement changed nothing
            step = self.before
            here = [expect for expect in self.cited if covers(expect, step, self.end)]
        if not here and self.step.kind in ("start", "improvement"):
            here = [
                Expect(f"{expect.label} (arrows)", expect.note, policy=expect.policy)
                for expect in self.cited
                if expect.after_improvements == self.step.improvements and expect.policy is not None
            ]
        try:
            found = [compare(self.scenario, expect, step, self.chosen) for expect in here]
        except InputError as error:
            return error
        return min(found, key=lambda comparison: comparison.matches, default=None)
