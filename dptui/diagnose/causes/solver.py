"""The causes that lie in the solver: how it sweeps, how it improves, and its known mistakes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dptui.diagnose.causes.cause import (
    CONVENTION_COST,
    MISTAKE_COST,
    UNUSUAL_COST,
    Cause,
    convention,
    other_number,
    other_problem,
)
from dptui.diagnose.parse.naming import USUAL_ORDERS
from dptui.diagnose.parse.tokens import DIRECTIONS
from dptui.numerals import short
from dptui.problems.mistakes import MISTAKES
from dptui.scenario.scenario import Scenario

MOST_LISTED_STATES = 400  # in a setting that has an entry for each
MOST_CONSTANT_POLICIES = 6

_TIE_RULES = {
    "first": "takes the first of equally good actions, as argmax does",
    "keep": "keeps the current action when it ties with the best",
    "stay": 'prefers "stay" among equally good actions',
    "last": "takes the last of equally good actions, as >= does",
    "split": "splits evenly among equally good actions",
}
_COSTS = {
    "rounded-values": UNUSUAL_COST,  # it has many forms to choose from
    "terminal-ignored": MISTAKE_COST - 0.01,  # the commonest of those that often print the same numbers
}
# Its model keeps only each day's mean reward, so mistakes in single outcomes would not come out as coded.
_NOT_IN_CAR_RENTAL = (
    "overwritten-outcomes",
    "last-outcome-only",
    "unweighted-reward",
    "own-value",
    "rounded-probabilities",
)
# A plan with a horizon refuses to sweep in place, so this runs without one, for as many sweeps.
IN_PLACE_STAGES = Cause(
    "in-place-stages",
    {"horizon": "none", "solver.update": "in-place"},
    "mistake",
    "updates one array in place, so later states read values that have one step too many to go",
    "With a horizon, write each stage into a second array, and read only the stage before it.",
    MISTAKE_COST,
)


def solver_causes(scenario: Scenario) -> Iterator[Cause]:
    solver = scenario.spec.solver
    if scenario.spec.horizon:
        yield IN_PLACE_STAGES
    else:
        yield from _updates(scenario)
        yield from _starts(scenario)
    if solver.method.follows_policy:
        yield from _first_policies(scenario)
    if solver.method.improves:
        yield from _improvements(scenario)
    if solver.epsilon:
        yield other_number("solver.epsilon", "epsilon", 0, solver.epsilon)
    yield from _mistakes(scenario)


def _updates(scenario: Scenario) -> Iterator[Cause]:
    solver, problem = scenario.spec.solver, scenario.problem
    in_place = solver.update == "in-place"
    if in_place:
        does = "keeps two arrays, so every state reads the last sweep's values"
        yield convention({"solver.update": "synchronous"}, does, "update one array in place")
    orders: dict[str, object] = {"": "rows", " from the last state back": "reverse"}
    if len(problem.shape) == 2:
        orders[" column by column"] = "columns"
        if problem.size <= MOST_LISTED_STATES and problem.shape[0] > 1:
            upward = np.arange(problem.size).reshape(problem.shape)[::-1]
            orders[" from the bottom row up"] = [problem.label(state) for state in upward.ravel().tolist()]
            orders[" up each column in turn"] = [problem.label(state) for state in upward.T.ravel().tolist()]
    to_match = "sweep in this scenario's order" if in_place else "write each sweep into a second array"
    for way, order in orders.items():
        changes = ({} if in_place else {"solver.update": "in-place"}) | (
            {} if order == solver.order else {"solver.order": order}
        )
        if changes:
            does = f"updates one array in place{way}, so later states read this sweep's new values"
            cause = replace(convention(changes, does, to_match), id="solver.update")
            yield replace(cause, cost=CONVENTION_COST + 0.05) if way else cause


def _starts(scenario: Scenario) -> Iterator[Cause]:
    problem, endings = scenario.problem, scenario.problem.endings
    for value in (0.0, 1.0):
        if value != scenario.spec.solver.initial_values:
            does = f"starts every value at {short(value)}"
            yield convention({"solver.initial_values": value}, does, "start from the same values")
    has_exits = endings is not None and problem.model.acting[endings.states].all() and endings.rewards.any()
    if endings is not None and has_exits and scenario.kind == "grid" and problem.size <= MOST_LISTED_STATES:
        start = np.zeros(problem.size)
        start[endings.states] = endings.rewards
        does = "gives each exit cell its reward before the first sweep"
        yield convention({"solver.initial_values": start.tolist()}, does, "start every cell at 0")


def _first_policies(scenario: Scenario) -> Iterator[Cause]:
    solver, actions = scenario.spec.solver, scenario.problem.actions
    policies = {"uniform": "the uniform random policy"}
    constant = actions if len(actions) <= MOST_CONSTANT_POLICIES else actions[:1]
    policies |= {name: f'the policy "always {name}"' for name in constant if name != "exit"}
    for policy, name in policies.items() if len(actions) > 1 else ():
        if policy == str(solver.policy):
            continue
        changes = {"solver.policy": policy}
        if solver.method.improves:
            yield convention(changes, f"starts from {name}", "start from the same one", rounds_only=True)
        else:
            fix = f"Evaluate this scenario's policy. If yours was meant, add --set solver.policy={policy}."
            cause = other_problem(changes, f"evaluates {name}", fix)
            yield cause if policy == "uniform" else cause.unusual()


def _improvements(scenario: Scenario) -> Iterator[Cause]:
    solver, grid = scenario.spec.solver, scenario.spec.grid
    # The default differs from "keep" only at gamma 1, where it also corrects for loops.
    own = "keep" if solver.tie_break == "auto" and scenario.spec.gamma < 1 else solver.tie_break
    for rule, does in _TIE_RULES.items():
        if rule != own and (rule != "stay" or "stay" in scenario.problem.actions):
            yield convention({"solver.tie_break": rule}, does, "break ties the same way", rounds_only=True)
    for order in USUAL_ORDERS:
        actions = [DIRECTIONS[glyph] for glyph in (*order, "o") if grid and DIRECTIONS[glyph] in grid.actions]
        if grid and tuple(actions) != grid.actions and len(actions) >= len(order):
            does = f"tries the actions in the order {', '.join(actions)}"
            cause = convention(
                {"grid.actions": actions}, does, f"use {', '.join(grid.actions)}", rounds_only=True
            )
            yield cause.unusual(CONVENTION_COST)
    does = "restarts each evaluation from the initial values"
    if not solver.warm_start:
        does = "starts each evaluation from the last one's values"
    yield convention({"solver.warm_start": not solver.warm_start}, does, "do the opposite", rounds_only=True)


def _mistakes(scenario: Scenario) -> Iterator[Cause]:
    solver, problem, grid = scenario.spec.solver, scenario.problem, scenario.spec.grid
    for name, mistake in MISTAKES.items():
        if name in solver.mistakes or not mistake.can_happen(scenario.kind, problem, solver):
            continue
        if scenario.kind == "car_rental" and name in _NOT_IN_CAR_RENTAL:
            continue
        changes = {"solver.mistakes": [*solver.mistakes, name]}
        cost = _COSTS.get(name, MISTAKE_COST)
        for tuning, detail in mistake.tunings(problem):
            yield Cause(name, changes | tuning, "mistake", mistake.does + detail, mistake.fix, cost)
        for last in grid.actions[:-1] if grid and name == "last-action-only" else ():
            assert grid is not None
            order = {"grid.actions": [*(action for action in grid.actions if action != last), last]}
            yield Cause(
                name, changes | order, "mistake", f"{mistake.does} (with {last} last)", mistake.fix
            ).unusual()
