"""Explains a table or a policy as an earlier round of policy iteration, or as some other policy's values."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from dptui.diagnose.actions import Judged, greedy, is_exactly, judged
from dptui.diagnose.causes import Cause, single_causes
from dptui.diagnose.causes.cause import convention, other_problem, with_id
from dptui.diagnose.parse import Reading, Table
from dptui.diagnose.why.reference import Fit, Reference
from dptui.diagnose.why.verify import Candidate, Match, last_policy, last_table
from dptui.engine.arrays import Floats
from dptui.engine.run import steps
from dptui.engine.settings import POLICY_ITERATION
from dptui.engine.step import Step
from dptui.scenario.scenario import Scenario
from dptui.scenario.tables import policy_text

MOST_ROUNDS = 40
MOST_WRITTEN_STATES = 2500  # of a policy written into a setting
OTHER_POLICY_COST = 0.95  # just under a usual cause: a policy can imitate many, such as a wall that it avoids
SCRIPT_COST = 1.3  # above any two usual conventions
EXACT = {"solver.evaluation": "exact"}  # far quicker, and it meets the same policies


def paths(scenario: Scenario, reading: Reading) -> Iterator[tuple[Cause, ...]]:
    """The conventions that decide which policies are met, the simplest first."""
    listed = single_causes(scenario.changed({"solver.algorithm": POLICY_ITERATION.name}))
    causes = [cause for cause in listed if cause.rounds_only]
    ties, firsts, orders = (
        with_id(causes, key) for key in ("solver.tie_break", "solver.policy", "grid.actions")
    )
    yield ()
    if not reading.policies:
        return  # many tie rules meet the same values
    yield from ((cause,) for cause in (*ties, *firsts))
    if len(reading.policies) == 1:
        yield from product(ties, orders)
    yield from _scripts(scenario, reading)


def _scripts(scenario: Scenario, reading: Reading) -> Iterator[tuple[Cause, ...]]:
    """Where each round's policy is printed, any way of breaking ties will do."""
    problem, policies = scenario.problem, reading.policies
    if problem.size > MOST_WRITTEN_STATES or (len(policies) == 1 and policies[0].caption.step != 1):
        return
    masks = (judged(policy, problem.model.available, problem).mask for policy in policies)
    texts = [policy_text(mask, problem) for mask in masks]
    does = "breaks ties in a way that no usual rule gives, such as by rounding noise or at random"
    for script, first in ((texts, {}), (texts[1:], {}), (texts[1:], {"solver.policy": texts[0]})):
        changes = {"solver.tie_break": "script", "solver.tie_script": script, **first}
        if script:
            yield (
                convention(changes, does, "break ties the same way", rounds_only=True).unusual(SCRIPT_COST),
            )


def round_matching(candidate: Candidate, reference: Reference, readings: list[Reading]) -> Match | None:
    """`reference` runs the candidate with exact evaluations. The last round is left to the optimal answer."""
    plan = reference.plan
    tables = [last_table(reading, plan) for reading in readings]
    evaluated = (step for step in steps(plan) if step.evaluated and step.kind != "improvement")
    for step in islice(evaluated, MOST_ROUNDS):
        reference.budget.spend(700 + 10 * reference.step_cost)
        for reading, table in zip(readings, tables, strict=True):
            error = 0.0 if table is None else _error(reference, table, step)
            printed = last_policy(reading)
            if error is None or (table is None and printed is None):
                continue
            match = Match(candidate, reference, reading, Fit(step.values, False, step, error), table)
            if printed is None:
                return match
            if policy := _policy_at(match, step):
                return replace(match, policy=policy, naming=policy.naming)
        # Each round's values are at least the last one's, so a run that is ahead of the table stays ahead.
        if all(
            table and (plan.model.sign * (step.values - table.numbers) > table.size / 50).any()
            for table in tables
        ):
            break
    return None


def _error(reference: Reference, table: Table, step: Step) -> float | None:
    """How far the table is from this policy's values, if an evaluation could have stopped there."""
    if table.prints(step.values):
        return 0.0
    error = float(table.excess(step.values).max())
    return error if 0 < error <= min(reference.evaluation_error, 0.01 * table.size) else None


def _policy_at(match: Match, step: Step) -> Judged | None:
    """The policy that was evaluated or, beside its values, the next one."""
    reference, printed = match.reference, last_policy(match.reading)
    assert printed is not None and step.policy is not None
    if (own := is_exactly(printed, step.policy, reference.problem)) or match.table is None:
        return own
    plan = reference.plan
    improved = judged(printed, greedy(plan, plan.q(step.values), reference.theta), reference.problem)
    return improved if improved.is_right else None


def other_policy(reference: Reference, table: Table, has_rounds: bool) -> Cause | None:
    """Evaluating the policy whose q comes nearest to the table in each state."""
    plan, problem = reference.plan, reference.problem
    if problem.size > MOST_WRITTEN_STATES or not table.present[plan.model.acting].all():
        return None
    values = reference.filled(table)
    gaps = np.abs(plan.q(values) - np.nan_to_num(values))
    if (gaps.min(axis=0)[plan.model.acting] > reference.theta + table.coarsest).any():
        return None
    policy = plan.ties.choose(plan.model.available & (gaps <= gaps.min(axis=0) + 1e-12))
    does = "gives the right values for a policy that is not optimal"
    fix = "Improve with the argmax of r + gamma * V[next], and evaluate again, until no state changes its action."
    if not plan.method.optimizes:
        does, fix = "gives the right values for another policy", "Evaluate this scenario's policy."
    cause = other_problem({"solver.policy": policy_text(policy, problem)}, does, fix).unusual(
        OTHER_POLICY_COST
    )
    if has_rounds and is_one_round_short(reference, values):
        return replace(cause, verdict="unfinished", does="prints the values of the round before the last")
    return cause


def is_one_round_short(right: Reference, values: Floats) -> bool:
    """Whether every action that is greedy for these values is optimal."""
    plan = right.plan
    if not plan.method.optimizes or right.result_q is None:
        return False
    return not (greedy(plan, plan.q(values)) & ~greedy(plan, right.result_q)).any()
