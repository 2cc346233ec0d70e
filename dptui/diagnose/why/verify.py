"""Holds one candidate explanation against everything that a run printed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from dptui.diagnose.actions import Judged, greedy, implied_values, is_exactly, judged, looping, q_naming
from dptui.diagnose.causes.cause import CONVENTION_COST, Cause, combined
from dptui.diagnose.parse import Item, Naming, Policy, QTable, Reading, Table
from dptui.diagnose.why.history import first_wrong_policy, first_wrong_table
from dptui.diagnose.why.reference import Fit, Reference
from dptui.engine.arrays import Floats, Mask
from dptui.engine.plan import Plan
from dptui.engine.settings import Method

# What each loose end adds to the cost of a match, beside its causes.
OTHER_QUESTION_COST = 1.0
UNFINISHED_COST = 0.5
ONE_SWEEP_COST = 0.9  # stopping there is a bug in itself
INEXACT_COST = 0.7
LEFT_OVER_COST = 1.0


@dataclass(frozen=True, eq=False)
class Candidate:
    method: Method
    causes: tuple[Cause, ...] = ()
    is_other_question: bool = False  # it evaluates where the scenario optimizes, or the reverse

    @cached_property
    def changes(self) -> dict[str, Any] | None:
        changes = combined(self.causes)
        return None if changes is None else {"solver.algorithm": self.method.name} | changes

    @property
    def cost(self) -> float:
        return sum(cause.cost for cause in self.causes) + OTHER_QUESTION_COST * self.is_other_question

    @property
    def differences(self) -> list[Cause]:
        return [cause for cause in self.causes if not cause.is_convention]


@dataclass(frozen=True, eq=False)
class Match:
    """A candidate that gives a run's last table or, where there is none, its last policy."""

    candidate: Candidate
    reference: Reference
    reading: Reading
    fit: Fit
    table: Table | None = None
    policy: Judged | None = None
    naming: Naming = field(default_factory=lambda: Naming(()))
    left_over: tuple[Item, ...] = ()  # what was printed besides, and does not fit

    @property
    def cost(self) -> float:
        fit = self.fit
        if self.is_named_round:
            return UNFINISHED_COST + self.candidate.cost / 100
        unfinished = ONE_SWEEP_COST if fit.step and fit.step.sweep == 1 else UNFINISHED_COST
        printing = (self.reading.layout != "as-is") + (self.naming.kind != "own") + fit.cut_off
        return (
            self.candidate.cost
            + CONVENTION_COST * printing
            + (0 if fit.finished else unfinished)
            + INEXACT_COST * bool(fit.error)
            + LEFT_OVER_COST * len(self.left_over)
        )

    @property
    def numbers(self) -> Floats | None:
        return None if self.table is None else self.table.numbers

    @property
    def is_named_round(self) -> bool:
        """Whether its heading says which round of policy iteration it is, and is right."""
        step, items = self.fit.step, self.reading.items
        return bool(
            step and step.improvements and step.evaluated and items[-1].caption.step == step.improvements
        )

    @property
    def is_right(self) -> bool:
        """For its own question, whether or not that is the scenario's."""
        return self.fit.finished and not (self.candidate.differences or self.left_over or self.loops.any())

    @cached_property
    def loops(self) -> Mask:
        plan = self.reference.plan
        if self.policy is None or not (self.fit.finished and plan.method.optimizes and self.policy.is_right):
            return np.zeros(plan.model.size, bool)
        return looping(plan, self.policy.mask, self.fit.values)


def valued(reading: Reading) -> list[Table | QTable]:
    return [item for item in reading.items if not isinstance(item, Policy)]


def last_of(items: Sequence[Any]) -> Any:
    """The last that covers most states. A few states quoted after it do not replace it."""
    return next((item for item in reversed(items) if item.is_whole), items[-1] if items else None)


def last_table(reading: Reading, plan: Plan) -> Table | None:
    item = last_of(valued(reading))
    return item and implied_values(item, plan)


def last_policy(reading: Reading) -> Policy | None:
    """Unless it is only the policy that the run started from."""
    policy: Policy | None = last_of(reading.policies)
    if policy is None or not any(not isinstance(item, Policy) for item in _after(reading, policy)):
        return policy
    is_uniform = len(policy.codes) > 1 and policy.marks[:, policy.marks.any(axis=0)].all()
    return None if (policy.caption.is_start or is_uniform) and not policy.caption.claims_optimal else policy


def _has_only_snapshots(reading: Reading) -> bool:
    """Whether the tables are picked from along the way, and the policy after them is the only result."""
    items, policy = valued(reading), last_policy(reading)
    steps = [
        item.caption.step for item in items if item.caption.step is not None and not item.caption.claims_end
    ]
    if not items or len(steps) < len(items) or policy is None or policy not in _after(reading, items[-1]):
        return False
    goes_on = any(count.number > steps[-1] + 1 for count in reading.counts[-1:])
    return goes_on or (policy.caption.claims_end and len(steps) > 1 and steps[-1] > steps[-2] + 1)


def _after(reading: Reading, item: Item) -> Sequence[Item]:
    return reading.items[reading.items.index(item) + 1 :]


def verify(candidate: Candidate, reference: Reference, reading: Reading, has_rounds: bool) -> Match | None:
    """`has_rounds` says that the tables on the way may be those of policy iteration."""
    plan, printed = reference.plan, last_policy(reading)
    table = None if _has_only_snapshots(reading) else last_table(reading, plan)
    if table is not None:
        fit = reference.locate(table) if table.present[plan.model.acting].any() else None
    else:
        fit = None if reference.result is None else Fit(reference.result, finished=True)
    if fit is None:
        return None
    match = Match(candidate, reference, reading, fit, table)
    if printed is not None:
        policy = _judged_policy(match, printed)
        if table is None and not policy.is_right:
            return None
        match = replace(
            match, policy=policy, naming=policy.naming, left_over=() if policy.is_right else (printed,)
        )
    for item in reading.q_tables[-1:]:
        naming = _q_naming(match, item)
        match = (
            replace(match, naming=naming) if naming else replace(match, left_over=(*match.left_over, item))
        )
    return replace(match, left_over=(*match.left_over, *_left_over(match, has_rounds)))


def _judged_policy(match: Match, printed: Policy) -> Judged:
    reference = match.reference
    plan, problem = reference.plan, reference.problem
    if (
        not plan.method.optimizes
        and match.table
        and (own := is_exactly(printed, plan.initial_policy, problem))
    ):
        return own
    options = (judged(printed, allowed, problem) for allowed in _allowed_actions(match))
    first = next(options)
    return first if first.is_right else next((one for one in options if one.is_right), first)


def _allowed_actions(match: Match) -> Iterator[Mask]:
    """The best actions, then those that a right program may take for them when it stops a little early."""
    reference, fit = match.reference, match.fit
    plan = reference.plan
    if fit.finished and reference.result_q is not None:
        slack = min(2 * fit.error, reference.theta) if plan.method.optimizes else reference.theta
        yield greedy(plan, reference.result_q, slack)
    if fit.step is not None:
        yield from (greedy(plan, q) for q in _q_tables_at(match))
    elif not plan.horizon and not match.candidate.differences and reference.result_q is not None:
        nearly = greedy(plan, reference.result_q, reference.theta)
        theta = reference.theta
        for step in reference.steps():
            if step.residual < theta:
                yield nearly & greedy(plan, plan.q(step.values))
                theta /= 10
            if step.met_theta:
                break


def _q_tables_at(match: Match) -> Iterator[Floats]:
    """A program works out q from its last values, or keeps the q of its last sweep."""
    reference, step = match.reference, match.fit.step
    assert step is not None
    for earlier in list(islice(reference.steps(), step.number + 1))[:-3:-1]:
        yield reference.plan.q(earlier.values)


def _q_naming(match: Match, item: QTable) -> Naming | None:
    reference, fit = match.reference, match.fit
    options = [(q, 0.0) for q in (_q_tables_at(match) if fit.step else ())]
    if fit.finished and reference.result_q is not None:
        # A table that stopped at a usual threshold is as far from the exact q as from the exact V.
        stopping_error = 0.0 if reference.plan.horizon else reference.theta + fit.error
        options.append((reference.result_q, stopping_error))
    return next(filter(None, (q_naming(item, q, slack, reference.problem) for q, slack in options)), None)


def _left_over(match: Match, has_rounds: bool) -> Iterator[Item]:
    """The first table and the first policy, other than the last of each, that do not fit."""
    reference, reading = match.reference, match.reading
    plan, items = reference.plan, valued(reading)
    tables = {item: implied_values(item, plan) for item in items}
    end = items.index(last_of(items)) if match.table else len(items)
    wrong = first_wrong_table(reference, [tables[item] for item in items[:end]], match.table, has_rounds)
    wrong = wrong or next(
        (tables[item] for item in items[end + 1 :] if not _agrees(match, tables[item])), None
    )
    yield from (item for item in items if tables[item] is wrong)
    last = last_policy(reading)
    in_order = [item if isinstance(item, Policy) else tables[item] for item in reading.items]
    for quoted in _after(reading, last) if last else ():
        if isinstance(quoted, Policy):
            in_order.remove(quoted)
            if not _judged_policy(match, quoted).is_right:
                yield quoted
    yield from filter(None, [first_wrong_policy(reference, in_order, last)])


def _agrees(match: Match, quoted: Table) -> bool:
    fit = match.reference.locate(quoted)
    return quoted.prints(match.fit.values) or (fit is not None and fit.finished == match.fit.finished)
