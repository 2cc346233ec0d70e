"""Where two runs first part, and which stopping rules would halt a run at a given sweep."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from dptui.diagnose.effort import Effort
from dptui.diagnose.replay import step_cost
from dptui.engine.arrays import NOISE, Floats, Mask, largest
from dptui.engine.run import resume
from dptui.engine.step import Step
from dptui.numerals import short
from dptui.scenario.scenario import Scenario

_THETAS = np.array([float(f"1e-{power}") for power in range(1, 13)])
_RULES: dict[str, Callable[[Floats], float]] = {
    "the largest change": largest,
    "the total change": lambda change: float(np.abs(change).sum()),
    "the span of the changes (largest minus smallest)": lambda change: float(np.ptp(change)),
    "the largest change, taken without abs(),": lambda change: float(change.max()),
    "the change of the last state alone": lambda change: abs(float(change[-1])),
}


@dataclass(frozen=True, eq=False)
class Side:
    scenario: Scenario
    before: Step
    after: Step


@dataclass(frozen=True, eq=False)
class Parting:
    step: int  # its `Step.number`
    state: int
    right: dict[str, Any]  # the changes that give the run compared with
    their_side: Side
    right_side: Side


def parting(
    theirs: Scenario, right: Scenario, changes: dict[str, Any], steps: int, effort: Effort
) -> Parting | None:
    """The first backup or improvement, within that many steps, whose result differs."""
    plans, cost = (theirs.plan, right.plan), step_cost(theirs) + step_cost(right)
    last = [plan.start for plan in plans]
    both = plans[0].model.acting & plans[1].model.acting
    for ours, other in islice(zip(*(resume(plan, plan.start) for plan in plans), strict=False), steps):
        effort.spend(cost)
        if ours.kind == other.kind == "improvement":
            differs = _named(theirs, ours.policy) != _named(right, other.policy)
        elif "improvement" in (ours.kind, other.kind):
            return None
        else:
            scale = 16 * NOISE * largest(other.values)
            differs = ~np.isclose(np.nan_to_num(ours.values), np.nan_to_num(other.values), rtol=0, atol=scale)
            differs &= plans[0].model.acting | plans[1].model.acting
        if differs.any():
            order = plans[0].order
            is_worked = (differs & both).any() and not plans[0].is_in_place(last[0].policy_sweeps)
            state = int(order[(differs & both if is_worked else differs)[order].argmax()])
            return Parting(
                ours.number, state, changes, Side(theirs, last[0], ours), Side(right, last[1], other)
            )
        last = [ours, other]
    return None


def _named(scenario: Scenario, policy: Mask | None) -> Any:
    assert policy is not None
    problem = scenario.problem
    return np.array(["|".join(sorted(problem.actions_in(policy, state))) for state in range(problem.size)])


def stopping_rules(scenario: Scenario, sweep: int, effort: Effort) -> str:
    """A sentence on the usual tests that would stop this run at that sweep; empty if none would."""
    plan = scenario.plan
    if plan.settings.algorithm == "policy-iteration" or not sweep:
        return ""
    states, cost = np.flatnonzero(~scenario.problem.walls), step_cost(scenario) + 40
    measured, old = [], plan.start.values
    for step in islice(resume(plan, plan.start), sweep + 1):
        effort.spend(cost)
        change = (step.values - old)[states]
        measured.append([rule(change) for rule in _RULES.values()])
        old = step.values
    below = np.array(measured)[:, :, None] < _THETAS
    stops = np.where(below.any(axis=0), below.argmax(axis=0) + 1, 0)  # [rule, theta]

    def tests(at: int) -> list[str]:
        fitting = [(name, _THETAS[stops[rule] == at]) for rule, name in enumerate(_RULES)]
        return [f"{name} is below {_theta_text(thetas)}" for name, thetas in fitting if len(thetas)][:1]

    if found := tests(sweep):
        return f"Sweep {sweep} is the first where {found[0]}."
    for test in tests(sweep + 1)[:1]:
        return f"Sweep {sweep + 1} is the first where {test}, so your code may return the table before it."
    return ""


def _theta_text(thetas: Floats) -> str:
    return short(thetas[0]) if len(thetas) < 3 else "any usual theta"
