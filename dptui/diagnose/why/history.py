"""Checks the tables and policies that were printed on the way to a result."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np

from dptui.diagnose.actions import greedy, is_exactly, judged
from dptui.diagnose.parse import Policy, Table
from dptui.diagnose.why.reference import Reference
from dptui.engine.arrays import Floats, Mask, largest
from dptui.engine.optimal import optimal
from dptui.engine.terms import END
from dptui.engine.ties import first

LONGEST_GAP = 300  # sweeps between two printed tables
LONGEST_TRUNCATION = 20  # sweeps in one evaluation
MOST_SPLIT_ACTIONS = 5  # with more, a policy is taken to use one action or all of them
MOST_SUCCESSORS = 6  # of a state, to try each as read before and after its own backup
MOST_ROUNDS_ALONE = 8  # with more tables than this, they may be sweeps within the rounds
EARLY_SWEEPS = 100  # greedy policies are looked for among so many


def first_wrong_table(
    reference: Reference, tables: Sequence[Table], last: Table | None, has_rounds: bool
) -> Table | None:
    """The first of these tables that no right program would print on its way to the last one."""
    if last and _are_all_the_last(reference, tables, last):
        return tables[0]
    ends = last is not None and reference.near_the_result(last) is not None
    if len(tables) == 1 and ends and not has_rounds and _is_a_run_of_its_own(reference, tables[0]):
        fit = reference.locate(tables[0])
        return None if fit and fit.finished else tables[0]
    start = Table(reference.plan.start.values, np.zeros(reference.problem.size))
    prints_every_sweep = has_rounds and reference.plan.method.optimizes and len(tables) > MOST_ROUNDS_ALONE
    wrong = []
    for before, table, after in zip([start, *tables], tables, [*tables[1:], last], strict=False):
        if before is not start and not prints_every_sweep and _is_no_improvement(reference, before, table):
            return table
        is_right = (
            _is_a_step(reference, before, table)
            or (before is start and _is_a_start(reference, table, after))
            or (prints_every_sweep and _is_a_sweep_of_some_policy(reference, before, table))
        )
        if not is_right:
            wrong.append((before, table))
            if not has_rounds:
                break
    # Truncated policy iteration prints tables that are neither one sweep apart nor any policy's values.
    is_truncated = has_rounds and len(tables) > 2
    if not wrong or (is_truncated and all(_is_among_the_q(reference, *pair) for pair in wrong)):
        return None
    return wrong[0][1]


def _is_no_improvement(reference: Reference, before: Table, table: Table) -> bool:
    """Whether one policy's values follow another's, though no rounds of policy iteration lead there."""
    is_apart = table.caption.is_start or (table.caption.names_policy and table.caption.step is None)
    if is_apart or reference.plan.horizon or not (reference.plan.method.optimizes and table.is_whole):
        return False
    return _falls_short(reference, before, table) and _is_some_policys_value(reference, table)


def _falls_short(reference: Reference, before: Table, table: Table) -> bool:
    """Once a policy's values are improved on, each is at least their backup. A constant start promises nothing."""
    if (
        not before.is_whole
        or _is_constant(reference, before)
        or not _is_some_policys_value(reference, before)
    ):
        return False
    old, new = reference.filled(before), reference.filled(table)
    slack = reference.evaluation_error + _rounding(before, table)
    is_repeated = largest(new - old) <= slack
    return not is_repeated and bool(
        (reference.plan.model.sign * (reference.backup(old)[0] - new) > slack).any()
    )


def _is_a_run_of_its_own(reference: Reference, table: Table) -> bool:
    """One table before the last is another method's result, unless something marks it as a step."""
    caption = table.caption
    is_marked = caption.step is not None or caption.is_start or caption.names_policy
    return not (is_marked or _is_constant(reference, table) or not table.is_whole)


def _are_all_the_last(reference: Reference, tables: Sequence[Table], last: Table) -> bool:
    """As when every sweep's table is saved without a copy."""
    steps = [table.caption.step for table in tables]
    if len(steps) < 2 or steps[0] not in (0, 1) or len(set(steps)) < len(steps):
        return False
    is_same = all(np.array_equal(table.numbers, last.numbers, equal_nan=True) for table in tables)
    return is_same and not any(last.prints(step.values) for step in islice(reference.steps(), 3))


def _is_a_start(reference: Reference, table: Table, after: Table | None) -> bool:
    """Any finite values will do, such as random ones, if they are called the start or the run goes on from them."""
    if table.differs(np.nan_to_num(table.numbers)).any():
        return False
    caption = table.caption
    if (
        caption.is_start
        and caption.step in (None, 0)
        and np.abs(table.numbers[table.present]).max(initial=0) <= 1
    ):
        return True
    if caption.claims_end or _is_constant(reference, table):
        return not caption.claims_end
    # A wrong result that the right one follows is no start, though one sweep may mend it.
    return (
        after is not None
        and not reference.near_the_result(after)
        and _is_one_sweep_on(reference, table, after)
    )


def _is_constant(reference: Reference, table: Table) -> bool:
    choosing = table.present & (reference.plan.model.available.sum(axis=0) > 1)
    return len(np.unique(table.numbers[choosing])) <= 1


def _is_a_step(reference: Reference, before: Table, table: Table) -> bool:
    if table.differs(np.nan_to_num(table.numbers)).any():  # blank, nan or inf
        return False
    is_a_result = table.caption.claims_end
    if not is_a_result and _is_one_sweep_on(reference, before, table):
        return True
    fit = reference.locate(table)
    if fit and (fit.finished or not is_a_result):
        return True
    if table.caption.claims_optimal or not table.is_whole:
        return False
    if not is_a_result and (
        table.prints(reference.plan.start.values) or _comes_later(reference, before, table)
    ):
        return True
    return reference.plan.method.optimizes and _is_some_policys_value(reference, table)


def _is_one_sweep_on(reference: Reference, before: Table, table: Table) -> bool:
    """In any order of states: each backup read either the old or the new value of each successor."""
    if not (before.is_whole and table.is_whole):
        return False
    old, new, slack = reference.filled(before), reference.filled(table), _rounding(before, table)
    reference.budget.spend(4 * reference.step_cost)
    low, high = (reference.backup(bound(old, new))[0] for bound in (np.fmin, np.fmax))
    if ((new < low - slack) | (new > high + slack)).any():
        return False
    if not (np.abs(reference.sweep(old, 0)[0] - new) > slack).any():
        return True
    others = np.flatnonzero(np.abs(reference.backup(old)[0] - new) > slack).tolist()
    return all(_some_order_gives(reference, state, old, new, slack) for state in others)


def _rounding(before: Table, table: Table) -> float:
    return (before.coarsest + table.coarsest) * 0.501 + 1e-12 * table.size


def _some_order_gives(reference: Reference, state: int, old: Floats, new: Floats, slack: float) -> bool:
    model = reference.plan.target
    reference.budget.spend(150)
    terms = model.terms(np.array([state]))
    successors, which = np.unique(terms.next, return_inverse=True)
    if len(successors) > MOST_SUCCESSORS:
        return True  # too many to try; the value lies between the extremes
    is_fresh = np.array(list(product((False, True), repeat=len(successors))))
    read = np.where(successors == END, 0, np.where(is_fresh, new[successors], old[successors]))
    offered = np.flatnonzero(model.available[:, state])
    chances = terms.probability * (terms.action == offered[:, None])
    q = model.rewards[offered, state, None] + model.gamma * chances @ read[:, which].T
    return bool((np.abs(model.best_of(q) - new[state]) <= slack).any())


def _is_a_sweep_of_some_policy(reference: Reference, before: Table, table: Table) -> bool:
    """Policy iteration may print each sweep of each evaluation."""
    return _some_policy_gives(
        reference, reference.filled(before), reference.filled(table), _rounding(before, table)
    )


def _comes_later(reference: Reference, before: Table, table: Table) -> bool:
    """Sweeps never enlarge an error, so the rounding of the earlier table stays as small as it was."""
    if not before.is_whole:
        return False
    plan, start = reference.plan, reference.filled(before)
    policies = [plan.start.pi]
    if plan.method.optimizes:  # truncated policy iteration follows the first policy, and then greedy ones
        policies += [plan.initial_policy, first(plan.ties.best(plan.q(start)))]
    for policy, gap in zip(policies, (LONGEST_GAP, LONGEST_TRUNCATION, LONGEST_TRUNCATION), strict=False):
        sweep, values = plan.sweep(policy), start
        for _ in range(gap):
            reference.budget.spend(reference.step_cost)
            values, change = sweep(values, 1)
            if table.excess(values).max() <= 0.501 * before.coarsest:
                return True
            if change < 0.01 * table.coarsest:
                break
    return False


def _is_some_policys_value(reference: Reference, table: Table) -> bool:
    values = reference.filled(table)
    return _some_policy_gives(reference, values, values, reference.theta + table.coarsest)


def _some_policy_gives(reference: Reference, old: Floats, new: Floats, slack: float) -> bool:
    """Whether each state's new value is the backup of one action, or of an even split among some."""
    plan = reference.plan
    in_place = plan.settings.update == "in-place"
    bounds = (np.fmin(old, new), np.fmax(old, new)) if in_place else (old, old)
    low, high = (_mixes(reference, values) for values in bounds)
    fits = (low - slack <= new) & (new <= high + slack)
    return bool(fits[:, plan.model.acting].any(axis=0).all())


def _mixes(reference: Reference, values: Floats) -> Floats:
    """The backup under each simple policy, as [policy, state]; NaN where it has no action."""
    plan = reference.plan
    available = plan.model.available
    q, count = np.where(available, plan.q(values), 0), len(available)
    if count <= MOST_SPLIT_ACTIONS:
        splits = np.array(list(product((0.0, 1.0), repeat=count))[1:])
    else:
        splits = np.vstack([np.eye(count), np.ones(count)])
    mixes = splits @ q / (splits @ available)
    epsilon = plan.settings.epsilon
    softened = (1 - epsilon) * mixes + epsilon * mixes[-1]
    given = [] if plan.initial_weights is None else [(plan.initial_weights * q).sum(axis=0)]
    return np.vstack([softened, *given])


def _is_among_the_q(reference: Reference, before: Table, table: Table) -> bool:
    new = reference.filled(table)
    old = reference.filled(before)
    low, high = (_mixes(reference, bound(old, new)) for bound in (np.fmin, np.fmax))
    outside = (new < np.fmin.reduce(low) - table.coarsest) | (new > np.fmax.reduce(high) + table.coarsest)
    return not (outside.any() or table.caption.claims_optimal or _falls_short(reference, before, table))


def first_wrong_policy(
    reference: Reference, items: Sequence[Table | Policy], last: Policy | None
) -> Policy | None:
    """The first policy, other than `last`, that is neither a starting policy nor greedy for anything nearby."""
    problem, plan = reference.problem, reference.plan
    policies = [(at, item) for at, item in enumerate(items) if isinstance(item, Policy) and item is not last]
    earlier: Mask | None = None
    for number, (at, policy) in enumerate(policies):
        if number == 0 and _may_be_first(reference, policy, items[:at]):
            found = judged(policy, plan.model.available, problem)
        else:
            nearby = [item for item in items[max(at - 1, 0) : at + 2] if isinstance(item, Table)]
            options = (
                judged(policy, one, problem, True) for one in _greedy_sets(reference, policy, nearby, earlier)
            )
            if (right := next((one for one in options if one.is_right), None)) is None:
                return policy
            found = right
        earlier = found.mask
    return None


def _may_be_first(reference: Reference, policy: Policy, before: Sequence[Table | Policy]) -> bool:
    """Policy iteration may start from any policy, but one that follows a result belongs to that result."""
    caption = policy.caption
    if caption.claims_optimal:
        return False
    if (
        caption.is_start
        or caption.step in (0, 1)
        or is_exactly(policy, reference.plan.initial_policy, reference.problem)
    ):
        return True
    has_result = reference.result is not None and any(
        isinstance(item, Table) and item.prints(reference.result) for item in before
    )
    return not (has_result or caption.claims_end)


def _greedy_sets(
    reference: Reference, policy: Policy, nearby: Sequence[Table], earlier: Mask | None
) -> Iterator[Mask]:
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
        process = model.following(np.where(earlier.any(axis=0), earlier, model.available))
        answer = optimal(process.maximizing)
        if answer.status != "converged":  # its values depend on where its evaluation gave up
            yield model.available
        yield greedy(plan, plan.q(model.sign * answer.values), 10 * reference.theta)
    for step in islice(reference.steps(), plan.horizon or EARLY_SWEEPS):
        yield greedy(plan, plan.q(step.values))
