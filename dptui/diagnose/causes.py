"""The listed reasons for a result to differ. Each is a change to the scenario; adding one is one entry."""

from collections.abc import Iterator

import numpy as np

from dptui.diagnose.cause import Cause, Rank, convention, other_number, other_problem, other_start
from dptui.diagnose.problem_causes import PROBLEM_CAUSES
from dptui.problems.mistakes import MISTAKES
from dptui.scenario.scenario import Scenario

__all__ = ["USUAL_ORDERS", "Cause", "single_causes"]

USUAL_GAMMAS = (1.0, 0.9, 0.99, 0.95, 0.8, 0.5, 0.999)
USUAL_ORDERS = (
    ("up", "down", "left", "right"),
    ("up", "right", "down", "left"),
    ("left", "down", "right", "up"),
    ("left", "up", "right", "down"),
    ("left", "right", "up", "down"),
    ("right", "left", "down", "up"),
    ("right", "down", "left", "up"),
    ("up", "left", "down", "right"),
)


# Its model keeps only each day's mean reward, so mistakes in single outcomes would not come out as coded.
_NOT_IN_CAR_RENTAL = ("overwritten-outcomes", "last-outcome-only", "unweighted-reward", "own-value")


def single_causes(scenario: Scenario) -> Iterator[Cause]:
    """The one-step causes that apply to this scenario and its algorithm."""
    yield from _sweeping(scenario)
    yield from _improving(scenario)
    yield from _mistakes(scenario)
    for gamma in USUAL_GAMMAS:
        if gamma != scenario.spec.gamma:
            yield other_number("gamma", "gamma", gamma, scenario.spec.gamma)
    if scenario.kind in PROBLEM_CAUSES:
        yield from PROBLEM_CAUSES[scenario.kind](scenario)


def _sweeping(scenario: Scenario) -> Iterator[Cause]:
    solver, problem = scenario.spec.solver, scenario.problem
    in_place = solver.update == "in-place"
    two_arrays = "write each sweep into a second array"
    if in_place:
        does = "keeps two arrays, so every state reads the last sweep's values"
        yield convention({"solver.update": "synchronous"}, does, "update one array in place")
    update = {} if in_place else {"solver.update": "in-place"}
    for order, way in (
        ("rows", ""),
        ("columns", " column by column"),
        ("reverse", " from the last state back"),
    ):
        if (in_place and order == solver.order) or (order == "columns" and len(problem.shape) < 2):
            continue
        changes = update | ({} if order == solver.order else {"solver.order": order})
        does = f"updates one array in place{way}, so later states read this sweep's new values"
        yield convention(changes, does, f"sweep in the order {solver.order}" if in_place else two_arrays)
    for value in (0.0, 1.0):
        if value != solver.initial_values:
            yield other_start(value)
    endings = problem.endings
    if endings is not None and problem.model.acting[endings.states].all() and endings.rewards.any():
        start = np.zeros(problem.size)
        start[endings.states] = endings.rewards
        if problem.size <= 400 and scenario.kind == "grid":
            does = "gives each exit cell its reward before the first sweep"
            yield convention({"solver.initial_values": start.tolist()}, does, "start every cell at 0")


def _improving(scenario: Scenario) -> Iterator[Cause]:
    solver, problem, grid = scenario.spec.solver, scenario.problem, scenario.spec.grid
    policies = {"uniform": "the uniform random policy"}
    named = problem.actions if len(problem.actions) <= 6 else problem.actions[:1]
    policies |= {name: f'the policy "always {name}"' for name in named if name != "exit"}
    for policy, name in policies.items():
        if policy != str(solver.policy) and solver.algorithm == "evaluation":
            yield other_problem(
                {"solver.policy": policy}, f"evaluates {name}", "Evaluate this scenario's policy."
            )
        elif policy != str(solver.policy) and solver.algorithm == "policy-iteration":
            yield convention(
                {"solver.policy": policy}, f"starts from {name}", "start from the same one", True
            )
    if solver.algorithm != "policy-iteration":
        return
    for rule, does in (
        ("first", "takes the first of equally good actions, as argmax does"),
        ("keep", "keeps the current action when it ties with the best"),
        ("stay", 'prefers "stay" among equally good actions'),
        ("last", "takes the last of equally good actions, as >= does"),
        ("split", "splits evenly among equally good actions"),
    ):
        if rule != solver.tie_break and (rule != "stay" or "stay" in problem.actions):
            yield convention({"solver.tie_break": rule}, does, "break ties the same way", True)
    for order in USUAL_ORDERS if grid else ():
        assert grid is not None
        actions = [action for action in (*order, "stay") if action in grid.actions]
        if tuple(actions) != grid.actions and len(actions) >= 4:
            does = f"tries the actions in the order {', '.join(actions)}"
            yield convention({"grid.actions": actions}, does, f"use {', '.join(grid.actions)}", True)
    does = "restarts each evaluation from the initial values"
    if not solver.warm_start:
        does = "starts each evaluation from the last one's values"
    yield convention({"solver.warm_start": not solver.warm_start}, does, "do the opposite", True)
    for sweeps in ("converge", 1, 2, 3, 5, 10, 20):
        if sweeps != solver.evaluation:
            length = (
                "until it settles"
                if sweeps == "converge"
                else f"for only {sweeps} sweep{'s' * (sweeps != 1)}"
            )
            does = f"evaluates each policy {length}"
            yield convention({"solver.evaluation": sweeps}, does, "evaluate for as long", True)


def _mistakes(scenario: Scenario) -> Iterator[Cause]:
    solver, problem, grid = scenario.spec.solver, scenario.problem, scenario.spec.grid
    for name, mistake in MISTAKES.items():
        if name in solver.mistakes or not mistake.can_happen(scenario.kind, problem, solver):
            continue
        if scenario.kind == "car_rental" and name in _NOT_IN_CAR_RENTAL:
            continue
        tunings = list(mistake.tunings(problem))
        if name == "last-action-only" and grid:
            for last in grid.actions[:-1]:
                actions = [*(action for action in grid.actions if action != last), last]
                tunings.append(({"grid.actions": actions}, f" (with {last} last)"))
        for tuning, detail in tunings:
            changes = {"solver.mistakes": [*solver.mistakes, name], **tuning}
            yield Cause(changes, "mistake", mistake.does + detail, mistake.fix, Rank.MISTAKE)
