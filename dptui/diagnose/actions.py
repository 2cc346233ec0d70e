"""Holds printed policies and Q tables against a problem's actions."""

from dataclasses import dataclass

import numpy as np

from dptui.diagnose.parse import Naming, Policy, QTable, Table, namings
from dptui.engine.arrays import Floats, Mask
from dptui.engine.plan import Plan
from dptui.engine.reach import never_ending
from dptui.problems.problem import Kind, Problem

TIE = 1e-5  # of the largest reward: programs round q, or compare it with a tolerance, before they choose
SMALL_TIE = 1e-3  # of q itself, so that far from any reward the actions still differ
OTHER_NAMING_COST = 3  # another order of actions is believed only if it leaves this many times fewer errors


@dataclass(frozen=True, eq=False)
class Judged:
    """A printed policy under the meaning of its codes that suits it best."""

    naming: Naming
    mask: Mask  # [action, state]
    wrong: Mask  # the states where it takes an action that is not allowed, or none

    @property
    def is_right(self) -> bool:
        return not self.wrong.any()


def loss(plan: Plan, q: Floats) -> Floats:
    """How much worse than the best each action is; inf where it is not on offer."""
    model = plan.model
    return np.where(model.available, np.abs(q - np.where(model.acting, model.best_of(q), 0)), np.inf)


def greedy(plan: Plan, q: Floats, slack: float = 0.0) -> Mask:
    """The actions within `slack` of the best, or so near to it that a program would call them tied."""
    tie = (
        np.minimum(TIE * plan.model.scale, SMALL_TIE * np.abs(plan.model.best_of(q)))
        + 1e-12 * plan.model.scale
    )
    return np.asarray(loss(plan, q) <= slack + tie)


def judged(policy: Policy, allowed: Mask, problem: Problem, blanks_pass: bool = False) -> Judged:
    """A marked cell, such as the goal, may show its mark in place of an action."""
    model = problem.model
    matters = (model.available & ~allowed).any(axis=0)
    needs_action = matters & (problem.kinds == Kind.PLAIN)
    forbidden = np.vstack([~allowed & matters, needs_action])
    errors = policy.marks.astype(np.float32) @ forbidden.T.astype(np.float32)  # [code, action]
    options = namings(policy, problem)
    counts = errors[np.arange(len(errors)), np.array([naming.actions for naming in options])].sum(axis=1)
    counts[1:] *= OTHER_NAMING_COST
    naming = options[int(counts.argmin())]
    mask = naming.mask(policy, problem)
    wrong = np.asarray((mask & forbidden).any(axis=0))
    if not blanks_pass:
        wrong |= needs_action & policy.listed & ~mask.any(axis=0)
    return Judged(naming, mask[:-1] & model.available, wrong)


def is_exactly(policy: Policy, mask: Mask, problem: Problem) -> Judged | None:
    """One action of several is not that policy."""
    found = judged(policy, mask, problem, blanks_pass=True)
    shown = found.mask.any(axis=0) & (problem.model.available.sum(axis=0) > 1)
    is_enough = 2 * shown.sum() >= (policy.listed & problem.model.acting).sum()
    return found if found.is_right and is_enough and (found.mask == mask)[:, shown].all() else None


def looping(plan: Plan, policy: Mask, values: Floats) -> Mask:
    """At gamma 1, the states where actions that tie with the best go round for ever and never earn `values`."""
    model = plan.model
    worthless = ~(np.abs(values) > 1e-9 * model.scale)
    if model.gamma < 1 or plan.horizon:
        return np.zeros(model.size, bool)
    whole = np.where(policy.any(axis=0), policy, model.available)
    return np.asarray(never_ending(model, whole, or_reaching=worthless) & ~worthless)


def bits_of(allowed: Mask, available: Mask) -> float:
    """How unlikely it is that a policy drawn at random takes only allowed actions."""
    some = allowed.any(axis=0)
    return float(np.log2(available.sum(axis=0)[some] / allowed.sum(axis=0)[some]).sum())


def implied_values(item: Table | QTable, plan: Plan) -> Table:
    """A table of values as it is, or the state values that a Q table gives."""
    if isinstance(item, Table):
        return item
    model = plan.model
    q = np.full(model.available.shape, np.nan)
    q[: len(item.numbers)] = item.numbers[: len(q)]
    known = model.acting & ~(np.isnan(q) & model.available).any(axis=0)
    not_finite = (np.isinf(q) & model.available).any(axis=0)
    q = np.where(model.available & np.isfinite(q), q, np.where(model.available, 0, model.worst))
    values = plan.state_values(q, None if plan.method.optimizes else plan.start.pi)
    numbers = np.where(known & ~not_finite, values, np.nan)
    return Table(numbers, item.unit.max(axis=0), item.caption, item.is_whole, not_finite=not_finite)


def q_naming(item: QTable, q: Floats, slack: float, problem: Problem) -> Naming | None:
    """The meaning of its columns under which the table is `q`."""
    available = problem.model.available
    compared = available[None] & ~np.isnan(item.numbers)[:, None]
    if "exit" in problem.actions:
        compared[:, :, available[-1]] = False
    errors = np.abs(item.numbers[:, None] - np.where(available, q, 0)) - (0.501 * item.unit[:, None] + slack)
    fits = ~np.asarray((compared & (errors > 1e-12 * problem.model.scale)).any(axis=2))  # [column, action]
    for naming in namings(item, problem):
        if all(action >= 0 and fits[column, action] for column, action in enumerate(naming.actions)):
            return naming
    return None
