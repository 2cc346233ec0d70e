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
from dptui.diagnose.why.history import EarlierTables, first_wrong_policy
from dptui.diagnose.why.reference import Fit, Reference
from dptui.diagnose.why.runs import has_only_snapshots, last_of, last_policy, last_table, valued
from dptui.engine.arrays import Floats, Mask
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

    @cached_property
    def cost(self) -> float:
        fit, step = self.fit, self.fit.step
        if step and step.evaluated and step.improvements == self.reading.items[-1].caption.step != 0:
            return UNFINISHED_COST + self.candidate.cost / 100  # its heading names this very round
        unfinished = ONE_SWEEP_COST if step and step.sweep == 1 else UNFINISHED_COST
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
    def is_exact(self) -> bool:
        return not (self.fit.error or self.left_over)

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


def matched(candidate: Candidate, reference: Reference, reading: Reading, has_rounds: bool) -> Match | None:
    """`has_rounds` says that the tables on the way may be those of policy iteration."""
    table = None if has_only_snapshots(reading) else last_table(reading, reference.plan)
    if table is not None:
        fit = reference.locate(table) if table.present[reference.plan.model.acting].any() else None
    else:
        fit = None if reference.result is None else Fit(reference.result, finished=True)
    if fit is None:
        return None
    match, wrong = Match(candidate, reference, reading, fit, table), list[Item | None]()
    if printed := last_policy(reading):
        policy = _judged_policy(match, printed)
        if table is None and not policy.is_right:
            return None
        match = replace(match, policy=policy, naming=policy.naming)
        wrong.append(None if policy.is_right else printed)
    for item in reading.q_tables[-1:]:
        naming = _q_naming(match, item)
        if not naming and item.caption.step is not None and item is not last_of(valued(reading)):
            own = reference.locate(implied_values(item, reference.plan))  # it is a step on the way
            naming = _q_naming(replace(match, fit=own), item) if own else None
        match = replace(match, naming=naming or match.naming)
        wrong.append(None if naming else item)
    return replace(match, left_over=tuple(filter(None, [*wrong, *_left_over(match, has_rounds)])))


def _judged_policy(match: Match, printed: Policy) -> Judged:
    plan, problem = match.reference.plan, match.reference.problem
    if (
        match.table
        and not plan.method.optimizes
        and (own := is_exactly(printed, plan.initial_policy, problem))
    ):
        return own
    options = (judged(printed, allowed, problem) for allowed in _allowed_actions(match))
    first = next(options)
    return first if first.is_right else next((one for one in options if one.is_right), first)


def _allowed_actions(match: Match) -> Iterator[Mask]:
    """The best actions, then those that a right program may take for them when it stops a little early."""
    reference, fit = match.reference, match.fit
    plan, theta, result_q = reference.plan, reference.theta, reference.result_q
    if fit.finished and result_q is not None:
        yield greedy(
            plan, result_q, min(2 * fit.error, theta) if plan.method.optimizes else theta + 2 * fit.error
        )
    yield from (greedy(plan, q) for q in _q_tables_at(match))
    if fit.step is None and result_q is not None and not (plan.horizon or match.candidate.differences):
        nearly = greedy(plan, result_q, theta)
        for step in reference.steps():
            if step.residual < theta:
                yield nearly & greedy(plan, plan.q(step.values))
                theta /= 10
            if step.met_theta:
                break


def _q_tables_at(match: Match) -> Iterator[Floats]:
    """A program works out q from its last values, or keeps the q of its last sweep."""
    if step := match.fit.step:
        for earlier in list(islice(match.reference.steps(), step.number + 1))[:-3:-1]:
            yield match.reference.plan.q(earlier.values)


def _q_naming(match: Match, item: QTable) -> Naming | None:
    reference, fit = match.reference, match.fit
    options = [(q, 0.0) for q in _q_tables_at(match)]
    if fit.finished and reference.result_q is not None:
        # A table that stopped at a usual threshold is as far from the exact q as from the exact V.
        options.append((reference.result_q, 0.0 if reference.plan.horizon else reference.theta + fit.error))
    return next(filter(None, (q_naming(item, q, slack, reference.problem) for q, slack in options)), None)


def _left_over(match: Match, has_rounds: bool) -> Iterator[Item | None]:
    """The first table and the first policy before the last of each that do not fit, and any quoted after them."""
    reference, reading, ends_right = match.reference, match.reading, match.fit.finished
    items, policies, last = valued(reading), reading.policies, last_policy(reading)
    tables = {item: implied_values(item, reference.plan) for item in items}
    end = items.index(final) if match.table and (final := last_of(items)) else len(items)
    if earlier := [tables[item] for item in items[:end]]:
        wrong = EarlierTables(reference, earlier, has_rounds).first_wrong(match.table, ends_right)
        yield next((item for item in items if tables[item] is wrong), None)
    yield next((item for item in items[end + 1 :] if not _agrees(match, tables[item])), None)
    quoted: Sequence[Policy] = policies[policies.index(last) + 1 :] if last else ()
    yield from (policy for policy in quoted if not _judged_policy(match, policy).is_right)
    in_order = [
        item if isinstance(item, Policy) else tables[item] for item in reading.items if item not in quoted
    ]
    yield first_wrong_policy(reference, in_order, last, ends_right)


def _agrees(match: Match, quoted: Table) -> bool:
    fit = match.reference.locate(quoted)
    return quoted.prints(match.fit.values) or (fit is not None and fit.finished == match.fit.finished)
