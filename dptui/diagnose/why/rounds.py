"""Explains a table or a policy as an earlier round of policy iteration, or as some other policy's values."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from dptui.diagnose.actions import greedy, is_exactly, judged
from dptui.diagnose.causes import Cause, single_causes
from dptui.diagnose.causes.cause import convention, other_problem, with_id
from dptui.diagnose.parse import Reading, Table
from dptui.diagnose.why.match import Candidate, Match
from dptui.diagnose.why.reference import Fit, Reference
from dptui.diagnose.why.runs import last_policy, last_table
from dptui.engine.arrays import Floats
from dptui.engine.run import steps
from dptui.engine.settings import POLICY_ITERATION
from dptui.engine.step import Step
from dptui.scenario.scenario import Scenario
from dptui.scenario.tables import policy_text

MOST_ROUNDS = 40
MOST_WORK = 700_000
MOST_WRITTEN_STATES = 2500  # of a policy written into a setting
OTHER_POLICY_COST = 0.95  # just under a usual cause: a policy can imitate many, such as a wall that it avoids
SCRIPT_COST = 1.3  # above any two usual conventions


def earlier_round(right: Reference, readings: list[Reading]) -> Match | None:
    """The round that prints the last table or policy, under the simplest conventions that lead to one."""
    if right.plan.horizon:
        return None
    budget, as_printed = right.budget, [reading for reading in readings if reading.layout == "as-is"]
    budget.doing, limit = "the rounds of policy iteration", budget.used + MOST_WORK
    for causes in _paths(right.scenario, readings[0]):
        candidate = Candidate(POLICY_ITERATION, causes)
        # Exact evaluations are far quicker, and meet the same policies.
        if not (reference := right.changed({**(candidate.changes or {}), "solver.evaluation": "exact"})):
            continue
        evaluated = (step for step in steps(reference.plan) if step.evaluated and step.kind != "improvement")
        for step, reading in ((step, one) for step in islice(evaluated, MOST_ROUNDS) for one in as_printed):
            budget.spend(300 + 10 * reference.step_cost)
            if (match := _at_round(candidate, reference, reading, step)) or budget.used > limit:
                return match
    return None


def _paths(scenario: Scenario, reading: Reading) -> Iterator[tuple[Cause, ...]]:
    """The conventions that decide which policies are met, the simplest first."""
    yield ()
    problem, policies = scenario.problem, reading.policies
    if not policies:
        return  # many tie rules meet the same values
    causes = [
        c
        for c in single_causes(scenario.changed({"solver.algorithm": POLICY_ITERATION.name}))
        if c.rounds_only
    ]
    ties = with_id(causes, "solver.tie_break")
    yield from zip([*ties, *with_id(causes, "solver.policy")])
    if len(policies) == 1:
        yield from product(ties, with_id(causes, "grid.actions"))
    if problem.size <= MOST_WRITTEN_STATES and (len(policies) > 1 or policies[0].caption.step == 1):
        # Where each round's policy is printed, any way of breaking ties will do.
        texts = [policy_text(judged(one, problem.model.available, problem).mask, problem) for one in policies]
        does = "breaks ties in a way that no usual rule gives, such as by rounding noise or at random"
        for script, first in ((texts, {}), (texts[1:], {}), (texts[1:], {"solver.policy": texts[0]})):
            changes = {"solver.tie_break": "script", "solver.tie_script": script, **first}
            yield (convention(changes, does, "break ties the same way").unusual(SCRIPT_COST),)


def _at_round(candidate: Candidate, reference: Reference, reading: Reading, step: Step) -> Match | None:
    plan, problem = reference.plan, reference.problem
    table, printed = last_table(reading, plan), last_policy(reading)
    error = float(table.excess(step.values).max()) if table else 0.0
    if table and not (
        table.prints(step.values) or 0 < error <= min(reference.evaluation_error, table.size / 100)
    ):
        return None
    match = Match(candidate, reference, reading, Fit(step.values, False, step, error), table)
    if printed is None or step.policy is None:
        return match if table else None
    # It is the policy that was evaluated or, beside its values, the next one.
    policy = is_exactly(printed, step.policy, problem)
    if table and not policy:
        policy = judged(printed, greedy(plan, plan.q(step.values), reference.theta), problem)
    return replace(match, policy=policy, naming=policy.naming) if policy and policy.is_right else None


def other_policy(reference: Reference, table: Table, has_rounds: bool) -> Cause | None:
    """Evaluating the policy whose q comes nearest to the table in each state."""
    plan, problem = reference.plan, reference.problem
    if problem.size > MOST_WRITTEN_STATES or not (table.size and table.present[plan.model.acting].all()):
        return None
    values = reference.filled(table)
    gaps = np.abs(plan.q(values) - np.nan_to_num(values))
    if (gaps.min(axis=0)[plan.model.acting] > reference.theta + table.coarsest).any():
        return None
    policy = plan.ties.choose(plan.model.available & (gaps <= gaps.min(axis=0) + 1e-12))
    does, fix = "gives the right values for another policy", "Evaluate this scenario's policy."
    if plan.method.optimizes:
        does = "gives the right values for a policy that is not optimal"
        fix = "Improve with the argmax of r + gamma * V[next], and evaluate again, until no state changes its action."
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
