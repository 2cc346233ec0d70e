"""What one scenario would print: its exact answer, and the tables on the way there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Any

import numpy as np

from dptui.diagnose.parse import Table
from dptui.diagnose.why.budget import Budget
from dptui.engine.answers import exact_answer
from dptui.engine.arrays import Floats, largest
from dptui.engine.dynamics import Listed
from dptui.engine.optimal import optimal
from dptui.engine.run import resume
from dptui.engine.settings import EVALUATION, VALUE_ITERATION, Method
from dptui.engine.step import Step
from dptui.errors import InputError
from dptui.scenario.scenario import Scenario

USUAL_THETA = 1e-3  # a run may stop once no value changes by this much
LARGEST_ERROR = 0.08  # what such a stop may leave, as a share of the largest value
MOST_STEPS = 3000
MOST_ALIASED_STEPS = 60  # such a run measures no change, but a loop of a fixed length sweeps on
MOST_KEPT_VALUES = 16_000_000


@dataclass(frozen=True, eq=False)
class Fit:
    """Where a table lies in a run."""

    values: Floats
    finished: bool
    step: Step | None = None  # None for the exact answer
    error: float = 0.0  # above 0 if it only lies as near to these values as a usual stop leaves it
    cut_off: bool = False  # its digits are cut off, not rounded


class Reference:
    """A scenario's run. Everything is computed on demand, by the ordinary engine."""

    def __init__(self, scenario: Scenario, budget: Budget) -> None:
        self.scenario, self.problem, self.budget = scenario, scenario.problem, budget
        self.plan = plan = scenario.plan
        self.backup = plan.target_sweep
        self._steps, self._later = [plan.start], resume(plan, plan.start)
        dynamics = plan.model.dynamics
        self._terms = len(dynamics) if isinstance(dynamics, Listed) else plan.model.available.size
        budget.spend(400 + 0.2 * self._terms)

    def changed(self, changes: Mapping[str, Any] | None) -> "Reference | None":
        """None where the changes conflict, make no valid scenario, or make one with other states."""
        if changes is None:
            return None
        try:
            changed = Reference(self.scenario.changed(changes), self.budget)
        except InputError:
            return None
        return changed if changed.problem.shape == self.problem.shape else None

    @cached_property
    def theta(self) -> float:
        """The largest threshold that counts as usual."""
        return max(USUAL_THETA * min(1.0, self.plan.model.scale), self.plan.theta)

    @property
    def evaluation_error(self) -> float:
        """What an evaluation that stops at `theta` may leave."""
        return self.theta / max(1 - self.plan.model.gamma, 0.01)

    @cached_property
    def step_cost(self) -> float:
        waves = len(self.plan.waves) if self.plan.settings.update == "in-place" else 0
        self.budget.spend(55 * waves)
        return 12 + 5 * waves + 0.006 * self._terms

    def steps(self) -> Iterator[Step]:
        """From the start, and on past the scenario's stopping test until nothing changes."""
        plan, is_aliased = self.plan, self.plan.model.faults.aliased
        most = min(MOST_ALIASED_STEPS if is_aliased else MOST_STEPS, MOST_KEPT_VALUES // plan.model.size)
        ends_when_still = not (plan.horizon or plan.method.improves or is_aliased)
        for number in range((plan.horizon or most) + 1):
            if number == len(self._steps):
                self.budget.spend(self.step_cost)
                if (step := next(self._later, None)) is None:
                    return
                self._steps.append(step)
            yield (step := self._steps[number])
            if step.kind == "sweep" and (step.residual == inf or (step.residual == 0 and ends_when_still)):
                return

    def stops_at(self, step: Step) -> bool:
        plan = self.plan
        return step.sweep == plan.horizon or (step.met_theta and (step.stable or not plan.method.improves))

    @cached_property
    def end(self) -> Step | None:
        """Where the scenario's own run stops; None if that is never, or too far off."""
        return next(filter(self.stops_at, self.steps()), None)

    @property
    def has_fixed_point(self) -> bool:
        """Whether the answer solves the Bellman equation, and so is the same from any start and in any order."""
        return not (self.plan.horizon or self.plan.model.faults)

    @cached_property
    def result(self) -> Floats | None:
        """The exact answer; None if there is none."""
        if not self.has_fixed_point:
            return None if self.end is None else self.end.values
        self.budget.spend(1500 + 0.5 * self._terms)
        answer = exact_answer(self.plan)
        return answer.values if answer.status == "converged" else None

    @cached_property
    def result_q(self) -> Floats | None:
        if self.plan.horizon and self.end:
            return self.plan.q_of(self.end)
        return None if self.result is None else self.plan.q(self.result)

    def deciding_values(self, values: Floats) -> Floats:
        """What the policy beside these values is greedy for: under a horizon, the stage before the last."""
        previous = self.end.previous if self.plan.horizon and self.end else None
        return values if previous is None else previous

    def filled(self, table: Table) -> Floats:
        """A table's numbers, with the right answer in the states that it leaves out."""
        is_complete = table.present[self.plan.model.acting].all()
        others = self.plan.start.values if is_complete or self.result is None else self.result
        return np.where(table.present & self.plan.model.acting, table.numbers, others)

    def locate(self, table: Table) -> Fit | None:
        """Where this run prints the table: at its end if it can, and otherwise at the first such sweep."""
        self.budget.spend(50 + 0.01 * self._terms)
        change = self._next_change(table)
        result = self.result if self.has_fixed_point and largest(change) <= self.theta else None
        if result is not None and table.prints(result):
            return Fit(result, finished=True)
        on_the_way = self._on_the_way(table, change)
        if result is None or (on_the_way and on_the_way.finished):
            return on_the_way
        if table.prints(result, cut_off=True):
            return Fit(result, finished=True, cut_off=True)
        # So few digits may be those of an early sweep, and also of a finished run from another start.
        if on_the_way and table.coarsest <= self.theta:
            return on_the_way
        return self.near_the_result(table) or on_the_way

    def _next_change(self, table: Table) -> Floats:
        """What one more backup would add to each value, beyond rounding. 0 where it needs one that is left out."""
        values = np.where(self.plan.model.acting, table.numbers, self.plan.start.values)
        change = self.backup(values)[0] - values
        return np.asarray(np.copysign(np.fmax(np.abs(change) - 2 * table.coarsest, 0), change))

    @cached_property
    def _direction(self) -> int:
        """1 if no value ever falls in this run, -1 if none ever rises, and otherwise 0."""
        start = self.plan.start.values
        change = self.backup(start)[0] - start
        return int(not (change < 0).any()) - int(not (change > 0).any())

    def _on_the_way(self, table: Table, change: Floats) -> Fit | None:
        is_one_backup = not self.plan.method.improves  # repeated, so that its changes only shrink
        if is_one_backup and (self._direction * change < 0).any():
            return None
        # A run that changes less than the table would has gone past it.
        least_change = max(largest(change), 1e-4 * table.coarsest) if self.has_fixed_point else 0
        probe = int(np.fmax(np.abs(table.numbers), -1).argmax())  # one state rules most sweeps out quickly
        first: Fit | None = None
        for step in self.steps():
            is_close = not abs(step.values[probe] - table.numbers[probe]) > 1.001 * table.unit[probe]
            if is_close and step.sweep and table.prints(step.values):
                if self._may_stop_at(step):
                    return Fit(step.values, True, step)
                first = first or Fit(step.values, False, step)
            elif first or (is_one_backup and (step.residual < least_change or self._is_past(step, table))):
                break
        return first

    def _is_past(self, step: Step, table: Table) -> bool:
        """Whether the values have moved beyond the table for good. To save time, only every eighth sweep tells."""
        if step.sweep % 8 != 2:
            return False
        change, ahead = step.values - self._steps[step.number - 1].values, step.values - table.numbers
        # Once no value falls, none ever will; and likewise for rising.
        if any(not (way * change < 0).any() and (way * ahead > table.unit).any() for way in (1, -1)):
            return True
        return largest(step.values) > 3 * (table.size + self.plan.model.scale + 1)

    def _may_stop_at(self, step: Step) -> bool:
        if not self.has_fixed_point and self.stops_at(step):
            return True
        if self.plan.horizon or self.plan.method.improves or self.result is None:
            return False
        # A program may print the table from before its last sweep, so it is the next change that counts.
        later = next((later for later in self.steps() if later.number > step.number), step)
        is_near = largest(step.values - self.result) <= LARGEST_ERROR * largest(self.result)
        return is_near and later.residual < self.theta

    def near_the_result(self, table: Table) -> Fit | None:
        """Whether a right program could have stopped here, from any start and in any order."""
        result, model = self.result, self.plan.model
        if result is None or not self.has_fixed_point:
            return None
        excess, values = table.excess(result), self.filled(table)
        # With too few digits to show the change of one more sweep, only the distance can tell.
        share = LARGEST_ERROR if table.coarsest <= self.theta else LARGEST_ERROR / 2
        if table.differs(values).any() or excess.max() > share * max(largest(result), model.scale / 4):
            return None
        if table.is_whole and self.backup(values)[1] > self.theta + table.coarsest:
            return None
        if (excess > self.theta * self._steps_to_go).any():
            return None
        return Fit(result, finished=True, error=float(excess.max()))

    @cached_property
    def _steps_to_go(self) -> Floats:
        """Each step still to come can add one sweep's change to a value's error."""
        process = self.plan.target.following(exact_answer(self.plan).policy)
        terms = process.terms()
        answer = optimal(process.with_terms(replace(terms, reward=np.ones(len(terms))), 0 * process.held))
        if answer.status != "converged":
            return np.full(process.size, float(MOST_STEPS))
        return 1.5 * np.nan_to_num(answer.values)  # a run that has not settled may follow longer paths


def questions(scenario: Scenario, budget: Budget) -> dict[Method, Reference]:
    """The run that answers the scenario's own question, then the one that answers the other."""
    optimizes = scenario.spec.solver.method.optimizes
    methods = (VALUE_ITERATION, EVALUATION) if optimizes else (EVALUATION, VALUE_ITERATION)
    return {one: Reference(scenario.changed({"solver.algorithm": one.name}), budget) for one in methods}
