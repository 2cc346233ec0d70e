"""Checks the tables and policies that were printed on the way to a result.

Most steps can be checked exactly: a table is one sweep on from the last, or a better policy's values. Others
cannot, such as snapshots of a run in random order. Those need only keep within the bounds that every right run
obeys, provided that the run ends with the right answer, and that the program plainly prints that way.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise, product

import numpy as np

from dptui.diagnose.actions import bits_of, greedy, is_exactly, judged
from dptui.diagnose.parse import Policy, Table
from dptui.diagnose.why.bellman import Bellman, is_usable
from dptui.diagnose.why.reference import Reference
from dptui.engine.arrays import Mask
from dptui.engine.optimal import optimal
from dptui.engine.settings import EVALUATION

MOST_SPOILED = 3  # steps, by one wrong table or policy and a start that is not printed
UNPRINTED_START = 1.0  # how far from the scenario's own start a program's may be
FIRST_ACTIONS = 5  # are each tried as the first policy, in every state
EARLY_SWEEPS = 100  # greedy policies are looked for among so many
LUCKY_BITS = 7  # beyond this, under 1 in 100 policies drawn at random is optimal


class EarlierTables:
    def __init__(self, reference: Reference, tables: Sequence[Table], has_rounds: bool) -> None:
        self._reference, self._bellman, self._tables = reference, Bellman(reference), tables
        self._start = Table(reference.plan.start.values, np.zeros(reference.problem.size))
        self._numbers = [table.caption.step for table in tables if table.caption.step is not None]
        self._optimizes = reference.plan.method.optimizes
        self._counts_each_round = (
            self._optimizes and sum(new < old for old, new in pairwise(self._numbers)) > 1
        )
        self._has_rounds = self._counts_each_round or (self._optimizes and has_rounds)

    def first_wrong(self, last: Table | None, ends_right: bool) -> Table | None:
        """The first that no right program would print on its way to `last`."""
        if last and ends_right and (self._are_copies_of(last) or self._is_another_runs_wrong_result()):
            return self._tables[0]
        if misnamed := next(filter(self._is_too_good, self._tables), None):
            return misnamed
        bellman, inexact, sweeps = self._bellman, [], 0
        for before, table in pairwise([self._start, *self._tables]):
            if self._is_a_round(before, table) or (before is self._start and self._is_a_start(table)):
                continue
            is_a_sweep = bellman.is_one_sweep(before, table) or bellman.is_one_sweep(self._start, table)
            if is_a_sweep and not table.caption.claims_end:
                sweeps += not bellman.is_some_policys_value(table)
            else:
                inexact.append((before, table))
        # One wrong table spoils one round, or the sweeps to it and from it. More show how the program prints.
        is_habit = self._counts_each_round or len(inexact) > min(max(sweeps, 1), MOST_SPOILED)
        for before, table in inexact:
            is_bounded = ends_right and self._is_within_bounds(before, table, is_habit)
            if not (is_bounded or self._is_replayed(before, table)):
                return table
        return None

    def _are_copies_of(self, last: Table) -> bool:
        """As when every sweep's table is saved without a copy."""
        is_same = all(np.array_equal(table.numbers, last.numbers, equal_nan=True) for table in self._tables)
        early = islice(self._reference.steps(), 3)
        return (
            is_same
            and self._numbers[:2] in ([0, 1], [1, 2])
            and not any(last.prints(s.values) for s in early)
        )

    def _is_too_good(self, table: Table) -> bool:
        """Whether it shows the optimal values as a random policy's, as when both results share one array."""
        reference, policy = self._reference, table.caption.of_policy
        if not (policy and self._optimizes and table.is_whole) or reference.result_q is None:
            return False
        if not reference.near_the_result(table):
            return False
        # In a small problem, a policy drawn at random may be the best one.
        bits = bits_of(greedy(reference.plan, reference.result_q), reference.plan.model.available)
        return bits > (0 if policy == "uniform" else LUCKY_BITS)

    def _is_another_runs_wrong_result(self) -> bool:
        """One table before the last is another method's result, unless something marks it as a step."""
        table, *others = self._tables
        is_marked = (
            self._numbers or table.caption.is_start or table.caption.names_policy or not table.is_whole
        )
        if (
            others
            or is_marked
            or self._has_rounds
            or self._reference.plan.horizon
            or self._is_constant(table)
        ):
            return False
        fit = self._reference.locate(table)
        return not (fit and fit.finished)

    def _is_constant(self, table: Table) -> bool:
        choosing = table.present & (self._reference.plan.model.available.sum(axis=0) > 1)
        return len(np.unique(table.numbers[choosing])) <= 1

    def _is_a_start(self, table: Table) -> bool:
        """Any values will do, such as random ones, if they are called the start or the run goes on from them."""
        caption = table.caption
        if caption.claims_end or not is_usable(table):
            return False
        is_initial = (caption.is_initial and not caption.names_policy) or (
            caption.is_start and table.size <= 1
        )
        if (is_initial and caption.step in (None, 0)) or self._is_constant(table):
            return True
        # A wrong result that the right one follows is no start, though one sweep may mend it.
        following = [after for after in self._tables[1:2] if not self._reference.near_the_result(after)]
        return any(self._bellman.is_one_sweep(table, after) for after in following)

    def _is_a_round(self, before: Table, table: Table) -> bool:
        """Whether it is a policy's values, which improve on the last policy's if those were printed."""
        bellman, caption = self._bellman, table.caption
        if caption.claims_optimal or not (self._optimizes and bellman.is_some_policys_value(table, before)):
            return False
        is_apart = caption.is_start or (caption.names_policy and caption.step is None)
        if is_apart or self._is_constant(before) or not bellman.is_some_policys_value(before):
            return True
        return bellman.improves(before, table)

    def _is_within_bounds(self, before: Table, table: Table, is_habit: bool) -> bool:
        bellman, number, is_first = self._bellman, table.caption.step, before is self._start
        is_a_result = table.caption.claims_end or (number is None and bool(self._numbers))
        if is_a_result or not (is_usable(table) and self._reference.has_fixed_point):
            return False
        if not table.is_whole:  # a log of a few states allows no bounds
            return is_habit and len(self._tables) > MOST_SPOILED
        if table.prints(before.numbers) and not bellman.is_some_policys_value(table):
            return False  # it has settled on something wrong
        start = replace(self._start, unit=self._start.unit + UNPRINTED_START)
        before, gap = start if is_first else before, (number or 0) - (before.caption.step or 0)
        may_be_sweeps = gap > 1 and bellman.keeps_direction(before, table)
        if may_be_sweeps and bellman.can_reach(before, table, gap - is_first):  # one may precede its sweep
            return True
        if not (is_habit and self._is_one_series):
            return False
        available = self._reference.plan.target.available
        if self._has_rounds and (is_first or set(np.diff(self._numbers)) != {1}):
            # The tables may come from within evaluations, which follow any policy and may begin anew.
            return any(bellman.can_reach(one, table, 1, available) for one in (before, start))
        # What is left is truncated policy iteration, or numbers that count single backups.
        ways = (1,) if self._optimizes else (1, -1)
        if 1 < gap < available.any(axis=0).sum() or not bellman.keeps_direction(before, table, ways):
            return False
        return bellman.can_reach(before, table, 1, bellman.greedy(before))

    @cached_property
    def _is_one_series(self) -> bool:
        """Whether the tables are numbered at even steps or lead up to the answer, as separate results would not."""
        stride = max([1, *self._numbers[:1]])
        is_even = all(new == old + stride or new <= stride for old, new in pairwise(self._numbers))
        return (bool(self._numbers) and is_even) or bool(self._reference.near_the_result(self._tables[-1]))

    def _is_replayed(self, before: Table, table: Table) -> bool:
        """Whether the run itself prints the table or, as the first of policy iteration, an evaluation does."""
        reference, caption = self._reference, table.caption
        runs: list[Reference | None] = [reference]
        if self._has_rounds and before is self._start and not caption.claims_end:
            policies = (reference.plan.settings.policy, "uniform", *reference.problem.actions[:FIRST_ACTIONS])
            for policy, update in product(policies, ("synchronous", "in-place")):
                solver = {"algorithm": EVALUATION.name, "policy": policy, "update": update}
                runs.append(reference.changed({"solver": solver}))
        is_repeated = table.is_whole and caption.step != before.caption.step and table.prints(before.numbers)
        fits = (run.locate(table) for run in runs if run and is_usable(table))
        return any(fit and (fit.finished or not (caption.claims_end or is_repeated)) for fit in fits)


def first_wrong_policy(
    reference: Reference, items: Sequence[Table | Policy], last: Policy | None, ends_right: bool
) -> Policy | None:
    """The first policy, other than `last`, that no right program would print on its way."""
    problem, available = reference.problem, reference.plan.model.available
    policies = [(at, item) for at, item in enumerate(items) if isinstance(item, Policy) and item is not last]
    inexact, may_be_steps, earlier = [], True, None
    for number, (at, policy) in enumerate(policies):
        nearby = [item for item in items[max(at - 1, 0) : at + 2] if isinstance(item, Table)]
        sets = _greedy_sets(reference, policy, nearby, earlier)
        if number == 0 and _may_be_first(reference, policy, items[:at]):
            sets = iter([available])
        options = (judged(policy, allowed, problem, blanks_pass=True) for allowed in sets)
        found = next((option for option in options if option.is_right), None)
        earlier = found.mask if found else None
        if found is None:
            inexact.append(policy)
            may_be_steps &= not policy.caption.claims_end and (
                bool(nearby) or policy.caption.step is not None
            )
            if not (ends_right and may_be_steps):
                return inexact[0]
    # Any policy is greedy for some values, so nothing refutes a run of them whose values are not all printed.
    is_usual = len(inexact) > MOST_SPOILED or 2 * len(inexact) > len(policies)
    return inexact[0] if inexact and not is_usual else None


def _may_be_first(reference: Reference, policy: Policy, before: Sequence[Table | Policy]) -> bool:
    """Policy iteration may start from any policy, but one that follows a result belongs to that result."""
    caption, result = policy.caption, reference.result
    is_own_first = is_exactly(policy, reference.plan.initial_policy, reference.problem)
    if caption.is_start or caption.step in (0, 1) or is_own_first:
        return not caption.claims_optimal
    has_result = result is not None and any(
        isinstance(item, Table) and item.prints(result) for item in before
    )
    return not (has_result or caption.claims_end)


def _greedy_sets(
    reference: Reference, policy: Policy, nearby: Sequence[Table], earlier: Mask | None
) -> Iterator[Mask]:
    """The best actions for the answer, for a table beside the policy, for the policy before, or for an early sweep."""
    plan, model = reference.plan, reference.plan.model
    if reference.result_q is not None:
        yield greedy(plan, reference.result_q, reference.theta * model.gamma)
    if policy.caption.claims_optimal:
        return
    for table in nearby:
        values, slack = reference.filled(table), reference.theta + table.coarsest
        q = plan.q(values)
        yield greedy(plan, q, slack)
        yield model.available & (np.abs(q - values) <= slack)  # the policy that the table evaluates
    if earlier is not None:
        reference.budget.spend(1500 + 30 * reference.step_cost)
        answer = optimal(model.following(np.where(earlier.any(axis=0), earlier, model.available)))
        if answer.status != "converged":  # its values depend on where its evaluation gave up
            yield model.available
        yield greedy(plan, plan.q(answer.values), 10 * reference.theta)
    for step in islice(reference.steps(), plan.horizon or EARLY_SWEEPS):
        yield greedy(plan, plan.q(step.values))
