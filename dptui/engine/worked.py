"""One state's backup, written out term by term with the numbers it really read."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dptui.engine.arrays import Floats, Mask
from dptui.engine.plan import Plan
from dptui.engine.step import Step
from dptui.engine.terms import END, Terms


class Outcome(NamedTuple):
    next: int
    probability: float
    reward: float
    value: float
    fresh: bool  # the value was written earlier in this same sweep


class ActionSum(NamedTuple):
    """q = reward + γ·value, where each is the mean over the action's outcomes."""

    action: int
    reward: float
    value: float
    q: float
    best: bool
    weight: float  # π(a | s); 0 when the backup takes a maximum


@dataclass(frozen=True, eq=False)
class Worked:
    state: int
    gamma: float
    actions: list[ActionSum]  # empty for a state with no action
    takes_max: bool
    result: float
    terms: Terms
    values_read: Floats  # per term
    fresh: Mask  # per term

    def outcomes(self, action: int) -> list[Outcome]:
        """Likeliest first, with outcomes that agree in next state and reward merged."""
        rows = np.flatnonzero(self.terms.action == action)
        columns = self.terms.next, self.terms.probability, self.terms.reward, self.values_read, self.fresh
        merged: dict[tuple[int, float], Outcome] = {}
        for outcome in map(Outcome, *(column[rows].tolist() for column in columns)):
            key = outcome.next, outcome.reward
            earlier = merged[key].probability if key in merged else 0
            merged[key] = outcome._replace(probability=earlier + outcome.probability)
        return sorted(merged.values(), key=lambda outcome: -round(outcome.probability, 12))


def backup_of(plan: Plan, before: Step, after: Step, state: int) -> Worked:
    """How the sweep from `before` to `after` computed this state's value."""
    newest = after.values if plan.is_in_place(before.policy_sweeps) else None
    return lookahead(plan, plan.values_read_after(before), state, after.policy, newest)


def lookahead(
    plan: Plan, values: Floats, state: int, policy: Mask | None = None, newest: Floats | None = None
) -> Worked:
    """A backup from `values`, reading `newest` for the states that a sweep visits before this one."""
    model = plan.model
    terms = model.terms(np.array([state]))
    read, fresh = values[terms.next], np.zeros(len(terms), bool)
    if newest is not None:
        fresh = (plan.rank[terms.next] < plan.rank[state]) & model.acting[terms.next] & (terms.next != END)
        read = np.where(fresh, newest[terms.next], read)
    read = np.where(terms.next == END, 0, read)

    offered, count = np.flatnonzero(model.available[:, state]), len(model.available)
    if not len(offered):
        return Worked(state, model.gamma, [], policy is None, float(values[state]), terms, read, fresh)
    reward = model.rewards[offered, state]
    value = np.bincount(terms.action, terms.probability * read, count)[offered]
    q = reward + model.gamma * value
    weight = np.zeros(len(q)) if policy is None else model.weights(policy[:, [state]])[offered, 0]
    quirks = model.quirks if policy is None else model.quirks.evaluating
    result = float(quirks.store(np.array([q.max() if policy is None else weight @ q]))[0])
    columns = offered, reward, value, q, plan.ties.best(q[:, None])[:, 0], weight
    sums = list(map(ActionSum, *(column.tolist() for column in columns)))
    return Worked(state, model.gamma, sums, policy is None, result, terms, read, fresh)
