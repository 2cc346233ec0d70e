"""What the pattern of a wrong output shows, for bugs that no catalogue holds.

A clue is given only where the output could have contradicted it, and no other clue of its kind fits too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from dptui.diagnose.actions import Judged, bits_of, greedy, judged, loss
from dptui.diagnose.audit import Audit
from dptui.diagnose.parse import Policy, Table
from dptui.diagnose.why.reference import Reference
from dptui.diagnose.why.result import Clue
from dptui.engine.arrays import Floats, largest
from dptui.engine.terms import END

POLICY_BITS = 10  # for a policy to say anything about the problem that it solves
BLOWN_UP = 20  # times the largest value that any policy could have
FEWEST_DISTINCT = 3  # numbers that a pattern must explain, beyond its own free ones
MOST_LISTED_STATES = 400
MOST_OUTCOMES = 4  # of an action, to try as the wrong one
BY_CHANCE = 0.05  # suspects may lie along one edge this often by chance


def glaring(table: Table, right: Reference) -> Clue | None:
    """What is wrong with a table at first sight."""
    problem, model, result = right.problem, right.plan.model, right.result
    for kind, states in (("not-finite", table.not_finite), ("blank", table.blank)):
        if states is not None and states.any():
            return Clue(kind, states=np.flatnonzero(states).tolist())
    if model.gamma < 1 and table.size > BLOWN_UP * model.scale / (1 - model.gamma):
        return Clue("blown-up", size=table.size)
    if result is None:
        return None
    if model.gamma == 1 and table.size > BLOWN_UP**2 * max(largest(result), model.scale):
        return Clue("blown-up", size=table.size)
    if (value := constant_of(table, right)) is not None:
        return Clue("constant", value=value) if value else Clue("all-zero")
    if problem.picture == "grid" and table.is_whole and problem.shape[0] >= FEWEST_DISTINCT:
        theirs, ours = (np.diff(values.reshape(problem.shape), axis=0) for values in (table.numbers, result))
        if not largest(theirs) and largest(ours[~np.isnan(theirs)]) > table.coarsest:
            return Clue("same-rows")
    return None


def constant_of(table: Table, right: Reference) -> float | None:
    """The one value that a table gives to every state, where the right values differ."""
    shown = table.present & right.plan.model.acting
    if shown.sum() <= FEWEST_DISTINCT or np.ptp(table.numbers[shown]):
        return None
    return None if right.result is None or not np.ptp(right.result[shown]) else float(table.numbers[shown][0])


def _fitted(columns: Sequence[Floats], wanted: Floats, tolerance: float) -> list[float] | None:
    """The weights that make `wanted` from the columns, if they do and the data could have said no."""
    matrix = np.array(columns).T
    if len(np.unique(wanted)) < len(columns) + FEWEST_DISTINCT or np.ptp(wanted) < 30 * tolerance:
        return None
    if np.linalg.matrix_rank(matrix) < len(columns):
        return None
    weights = np.linalg.lstsq(matrix, wanted)[0]
    return weights.tolist() if largest(matrix @ weights - wanted) <= tolerance else None


def likeness(table: Table, right: Reference) -> Clue | None:
    """Whether the table is the right one scaled or shifted."""
    if right.result is None:
        return None
    shown = table.present & ~np.isnan(right.result)
    theirs, ours, unit = table.numbers[shown], right.result[shown], 0.6 * table.coarsest + 2e-4 * table.size
    if largest(theirs - ours) <= max(unit, 0.01 * largest(ours)):
        return None
    acting = right.plan.model.acting[shown]
    theirs, ours = theirs[acting], ours[acting]
    if weights := _fitted([ours], theirs, unit):
        return Clue("scaled", factor=weights[0])
    if (weights := _fitted([ours, np.ones(len(ours))], theirs, unit)) and abs(weights[0] - 1) < 2e-3:
        return Clue("shifted", shift=weights[1])
    return None


def bellman_clues(audit: Audit) -> tuple[Clue, ...]:
    """For a table that breaks the Bellman equation somewhere."""
    move = _wrong_move(audit, audit.suspects[0]) if audit.broken.sum() == 1 else None
    return tuple(filter(None, [_transposed(audit) or _in_common(audit), move]))


def _transposed(audit: Audit) -> Clue | None:
    """Whether the table obeys the backup that sums over the states moved from."""
    plan, table = audit.scenario.plan, audit.after
    model, values = plan.model, np.nan_to_num(audit.read)
    shown = table.present & model.acting
    if (
        audit.in_place
        or model.size > MOST_LISTED_STATES
        or len(np.unique(table.numbers[shown])) <= FEWEST_DISTINCT
    ):
        return None
    terms = model.terms()
    terms = terms[terms.next != END]
    backward = replace(terms, state=terms.next).total(
        terms.probability * values[terms.state], model.available.shape
    )
    q = np.where(model.available, model.rewards + model.gamma * backward, model.worst)
    slack = min(2 * table.coarsest + 2e-3 * table.size, largest(audit.residual) / 10)
    return (
        Clue("transposed")
        if largest((plan.state_values(q, audit.policy) - table.numbers)[shown]) <= slack
        else None
    )


def _in_common(audit: Audit) -> Clue | None:
    problem, broken = audit.scenario.problem, audit.broken
    acting, at_start = problem.model.acting, audit.after.numbers == audit.scenario.plan.start.values
    if not (broken & acting).any():
        return Clue("only-terminals")
    if not (broken & ~at_start).any() and not (at_start & acting & ~broken).any():
        return Clue("never-updated", states=np.flatnonzero(broken).tolist())
    if problem.picture != "grid" or len(problem.shape) != 2:
        return None
    rows, columns = np.indices(problem.shape).reshape(2, -1)
    top, bottom, left, right = rows == 0, rows == rows[-1], columns == 0, columns == columns[-1]
    edges = {
        "the top row": top,
        "the bottom row": bottom,
        "the left column": left,
        "the right column": right,
        "the left and right columns": left | right,
        "the top and bottom rows": top | bottom,
        "the outermost cells": top | bottom | left | right,
    }
    for name, edge in edges.items():
        if not (broken & ~edge).any() and edge[acting].mean() ** broken.sum() < BY_CHANCE:
            return Clue("edge", where=name)
    return None


def _wrong_move(audit: Audit, state: int) -> Clue | None:
    """The few single wrong transitions that would give this state its printed value."""
    problem, worked = audit.scenario.problem, audit.worked(state)
    printed, moves = audit.after.numbers[state], []
    for action in worked.actions if worked.gamma else ():
        weight = 1.0 if worked.takes_max else action.weight
        needed = printed - (action.q if worked.takes_max else worked.result)
        if not weight or (worked.takes_max and problem.model.sign * (printed - worked.result) < 0):
            continue
        for outcome in worked.outcomes(action.action)[:MOST_OUTCOMES]:
            share = worked.gamma * outcome.probability * weight
            fits = np.abs((audit.read - outcome.value) * share - needed) <= audit.tolerance
            moves += [
                (problem.actions[action.action], outcome.next, to) for to in np.flatnonzero(fits).tolist()
            ]
    is_telling = len(np.unique(audit.read)) > FEWEST_DISTINCT and audit.tolerance < 1e-3 * audit.after.size
    return (
        Clue("wrong-move", state=state, moves=moves)
        if is_telling and 0 < len(moves) <= MOST_OUTCOMES
        else None
    )


def policy_clues(printed: Policy, policy: Judged, reference: Reference, values: Floats) -> Iterator[Clue]:
    """For a policy that is not greedy for these values."""
    plan, problem = reference.plan, reference.problem
    model, q = plan.model, plan.q(values)
    state = worst_first(policy, reference, values)[0]
    best = int(loss(plan, q)[:, state].argmin())
    taken = [
        (problem.actions[action], float(q[action, state])) for action in np.flatnonzero(policy.mask[:, state])
    ]
    better = problem.actions[best], float(q[best, state])
    yield Clue("not-greedy", count=int(policy.wrong.sum()), state=state, taken=taken, best=better)
    choosing = printed.marks[:, (model.available.sum(axis=0) > 1) & printed.marks.any(axis=0)]
    if choosing.shape[1] > FEWEST_DISTINCT and (choosing == choosing[:, :1]).all():
        yield Clue("constant-policy")
        return
    fitting = []
    for kind, scores in (
        ("worst-action", -q),
        ("no-reward", q - model.rewards),
        ("no-future", model.rewards),
    ):
        allowed = greedy(plan, np.where(model.available, scores, model.worst))
        # It must narrow down the wrong choices themselves, and not merely allow them among many ties.
        predicts = bits_of(allowed & policy.wrong, model.available) >= policy.wrong.sum()
        is_telling = predicts and bits_of(allowed, model.available) >= POLICY_BITS
        if is_telling and judged(printed, allowed, problem).is_right:
            fitting.append(Clue(kind))
    if len(fitting) == 1:
        yield fitting[0]
    elif not fitting and _is_mislabelled(printed, reference, q):
        yield Clue("mislabelled")


def _is_mislabelled(printed: Policy, reference: Reference, q: Floats) -> bool:
    """Whether the policy would be right with its symbols exchanged."""
    problem, allowed = reference.problem, greedy(reference.plan, q)
    if not problem.arrows or bits_of(allowed, problem.model.available) < POLICY_BITS:
        return False
    moves = [glyph for glyph, name in zip(problem.arrows, problem.actions, strict=True) if name != "exit"]
    exchanges = permutations(moves, len(printed.codes)) if len(moves) <= 5 else ()
    return any(judged(replace(printed, codes=codes), allowed, problem).is_right for codes in exchanges)


def worst_first(policy: Judged, reference: Reference, values: Floats) -> list[int]:
    """The states where a policy is wrong, by how much it loses there."""
    lost = np.where(policy.mask, loss(reference.plan, reference.plan.q(values)), 0).max(axis=0)
    states = np.flatnonzero(policy.wrong)
    return list(states[np.argsort(-lost[states], kind="stable")].tolist())
