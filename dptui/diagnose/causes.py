"""The listed reasons for a result to differ. Each is a change to the scenario; adding one is one entry."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal, get_args

import numpy as np

from dptui.numerals import short
from dptui.problems.cells import kind_of
from dptui.problems.grid import Slip
from dptui.problems.grid_map import defined_cells
from dptui.problems.mistakes import MISTAKES
from dptui.scenario.scenario import Scenario
from dptui.scenario.tidy import dotted

Verdict = Literal["correct", "unfinished", "convention", "different-problem", "mistake", "unknown"]
GRAVITY: tuple[Verdict, ...] = get_args(Verdict)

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


class Rank(IntEnum):
    """Among explanations with equally many causes, the lower comes first."""

    CONVENTION = 0
    MISTAKE = 1
    USUAL = 2
    FITTED = 3
    LAST_RESORT = 4


@dataclass(frozen=True, eq=False)
class Cause:
    changes: Mapping[str, Any]
    verdict: Verdict
    does: str  # completes "Your code ..."
    fix: str
    rank: Rank = Rank.USUAL
    size: int = 1  # how many changes it counts as
    bits: float = 5  # how much freedom choosing it gives, to be outweighed by the evidence
    rounds_only: bool = False  # it can change a policy or the rounds that lead to it, and no single sweep


def single_causes(scenario: Scenario) -> Iterator[Cause]:
    """The one-step causes that apply to this scenario and its algorithm."""
    yield from _sweeping(scenario)
    yield from _improving(scenario)
    yield from _mistakes(scenario)
    for gamma in USUAL_GAMMAS:
        if gamma != scenario.spec.gamma:
            yield other_number("gamma", "gamma", gamma, scenario.spec.gamma)
    if scenario.kind in _PROBLEM_CAUSES:
        yield from _PROBLEM_CAUSES[scenario.kind](scenario)


def combined(causes: Iterable[Cause]) -> dict[str, Any] | None:
    """The changes of several causes at once; None where two contradict each other."""
    changes: dict[str, Any] = {}
    for cause in causes:
        for key, value in cause.changes.items():
            if key == "solver.mistakes":
                value = list(dict.fromkeys([*changes.get(key, ()), *value]))
            elif key in changes:
                return None
            changes[key] = value
    return changes


def other_number(key: str, name: str, theirs: float, right: float) -> Cause:
    does = f"uses {short(theirs)} for {name}, where this problem has {short(right)}"
    if key == "gamma" and theirs == 1:
        does = f"does not discount (gamma 1), where this problem has gamma {short(right)}"
    return _problem({key: theirs}, does, f"Use {short(right)} for {name}.")


def other_start(value: float) -> Cause:
    return _convention(
        {"solver.initial_values": value},
        f"starts every value at {short(value)}",
        "start from the same values",
    )


def other_theta(theta: float) -> Cause:
    return _convention(
        {"solver.theta": theta}, f"stops sweeping at theta {short(theta)}", "use the same theta", True
    )


def _convention(changes: Mapping[str, Any], does: str, to_match: str, rounds_only: bool = False) -> Cause:
    fix = f"Nothing to fix. To get the same numbers, {to_match}."
    return Cause(changes, "convention", does, fix, Rank.CONVENTION, bits=3, rounds_only=rounds_only)


def _problem(changes: Mapping[str, Any], does: str, fix: str) -> Cause:
    return Cause(changes, "different-problem", does, fix)


def _sweeping(scenario: Scenario) -> Iterator[Cause]:
    solver, problem = scenario.spec.solver, scenario.problem
    in_place = solver.update == "in-place"
    two_arrays = "write each sweep into a second array"
    if in_place:
        does = "keeps two arrays, so every state reads the last sweep's values"
        yield _convention({"solver.update": "synchronous"}, does, "update one array in place")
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
        yield _convention(changes, does, f"sweep in the order {solver.order}" if in_place else two_arrays)
    for value in (0.0, 1.0):
        if value != solver.initial_values:
            yield other_start(value)
    endings = problem.endings
    if endings is not None and problem.model.acting[endings.states].all() and endings.rewards.any():
        start = np.zeros(problem.size)
        start[endings.states] = endings.rewards
        if problem.size <= 400 and scenario.kind == "grid":
            does = "gives each exit cell its reward before the first sweep"
            yield _convention({"solver.initial_values": start.tolist()}, does, "start every cell at 0")


def _improving(scenario: Scenario) -> Iterator[Cause]:
    solver, problem, grid = scenario.spec.solver, scenario.problem, scenario.spec.grid
    policies = {"uniform": "the uniform random policy"}
    named = problem.actions if len(problem.actions) <= 6 else problem.actions[:1]
    policies |= {name: f'the policy "always {name}"' for name in named if name != "exit"}
    for policy, name in policies.items():
        if policy != str(solver.policy) and solver.algorithm == "evaluation":
            yield _problem({"solver.policy": policy}, f"evaluates {name}", "Evaluate this scenario's policy.")
        elif policy != str(solver.policy) and solver.algorithm == "policy-iteration":
            yield _convention(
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
            yield _convention({"solver.tie_break": rule}, does, "break ties the same way", True)
    for order in USUAL_ORDERS if grid else ():
        assert grid is not None
        actions = [action for action in (*order, "stay") if action in grid.actions]
        if tuple(actions) != grid.actions and len(actions) >= 4:
            does = f"tries the actions in the order {', '.join(actions)}"
            yield _convention({"grid.actions": actions}, does, f"use {', '.join(grid.actions)}", True)
    does = "restarts each evaluation from the initial values"
    if not solver.warm_start:
        does = "starts each evaluation from the last one's values"
    yield _convention({"solver.warm_start": not solver.warm_start}, does, "do the opposite", True)
    for sweeps in ("converge", 1, 2, 3, 5, 10, 20):
        if sweeps != solver.evaluation:
            length = (
                "until it settles"
                if sweeps == "converge"
                else f"for only {sweeps} sweep{'s' * (sweeps != 1)}"
            )
            does = f"evaluates each policy {length}"
            yield _convention({"solver.evaluation": sweeps}, does, "evaluate for as long", True)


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


def _grid(scenario: Scenario) -> Iterator[Cause]:
    grid = scenario.spec.grid
    assert grid is not None
    timings = {"enter": "the cell where a move ends", "leave": "the cell where a move starts"}
    timing = "leave" if grid.reward_on == "enter" else "enter"
    does = f"pays the reward of {timings[timing]}"
    yield _problem({"grid.reward_on": timing}, does, f"Pay the reward of {timings[grid.reward_on]}.")
    edges = {
        "stay": "stay put",
        "wrap": "wrap around to the far side",
        "unavailable": "not count as an action",
    }
    for edge, what in edges.items():
        if edge != grid.edge:
            does = f"lets a move off the grid {what}"
            yield _problem({"grid.edge": edge}, does, f"Let a move off the grid {edges[grid.edge]}.")
    if grid.edge_reward is not None:
        fix = f"Pay {short(grid.edge_reward)} for a move off the grid."
        yield _problem({"grid.edge_reward": "none"}, "pays a move off the grid as if it were staying", fix)
    elif grid.step_reward != -1:
        does = "charges -1 for a move off the grid"
        yield _problem({"grid.edge_reward": -1.0}, does, "Pay a move off the grid as staying in place.")
    for step in (0.0, -1.0):
        if step != grid.step_reward:
            yield other_number("grid.step_reward", "the reward of a step", step, grid.step_reward)
    if "stay" not in grid.actions:
        does = 'has a fifth action, "stay"'
        yield _problem({"grid.actions": [*grid.actions, "stay"]}, does, 'Remove the action "stay".')
    elif len(grid.actions) > 1:
        moves = [action for action in grid.actions if action != "stay"]
        policy = {} if scenario.spec.solver.policy in ("uniform", "random") else {"solver.policy": "uniform"}
        yield _problem({"grid.actions": moves, **policy}, 'has no action "stay"', 'Add the action "stay".')
    for lost in grid.actions if len(grid.actions) > 2 and scenario.spec.solver.policy == "uniform" else ():
        if lost != "stay":
            kept = [action for action in grid.actions if action != lost]
            yield _problem(
                {"grid.actions": kept}, f'never tries the action "{lost}"', "Loop over every action."
            )
    if any(grid.wind):
        fix = "Push each move upward by the wind of the column that it leaves."
        yield _problem({"grid.wind": []}, "has no wind", fix)
        yield _problem({"grid.wind": [-push for push in grid.wind]}, "lets the wind blow downward", fix)
    yield from _slips(grid.slip)
    yield from _cells(scenario)


def slip_fix(slip: Slip) -> str:
    chances = [f"{way} {short(chance)}" for way in Slip.__struct_fields__ if (chance := getattr(slip, way))]
    return f"Slip with these chances: {', '.join(chances)}." if chances else "Make every move certain."


def _slips(slip: Slip) -> Iterator[Cause]:
    total = slip.left + slip.right + slip.back + slip.stay
    others: list[tuple[dict[str, float], str]] = [
        ({}, "never slips: every move goes where it aims"),
        ({"left": 0.1, "right": 0.1}, "slips to each side with chance 0.1"),
    ]
    if total:
        others += [
            (dict.fromkeys(("left", "right"), 1 / 3), "slips to each side with chance 1/3"),
            (dict.fromkeys(("left", "right", "back"), total / 3), "slips backward as well as sideways"),
            (dict.fromkeys(("left", "right", "back"), total / 4), "slips in any of the four directions"),
            ({"stay": total}, "stays in place when it slips"),
            *(
                ({side: total / 2, "back": total / 2}, f"slips {side} or backward")
                for side in ("left", "right")
            ),
        ]
    if slip.left != slip.right:
        swapped = {"left": slip.right, "right": slip.left, "back": slip.back, "stay": slip.stay}
        others.append((swapped, "swaps the slips to the left and to the right"))
    for chances, does in others:
        if Slip(**chances) != slip:
            yield _problem({"grid.slip": chances}, does, slip_fix(slip))


def cell_name(scenario: Scenario, symbol: str) -> str:
    kind = kind_of(symbol, defined_cells(scenario.spec.cells)[symbol])
    return "a plain cell" if symbol == "." else "a wall" if kind == "wall" else f"a {kind} cell ({symbol})"


def _cells(scenario: Scenario) -> Iterator[Cause]:
    grid = scenario.spec.grid
    assert grid is not None
    endings = {
        "never": "go on",
        "on-entry": "end on entering, with a value of 0 there",
        "on-exit": "end on leaving, with its reward as its value",
    }
    for symbol, cell in defined_cells(scenario.spec.cells).items():
        if symbol not in grid.map:
            continue
        key, name, kind = dotted(("cells", symbol)), cell_name(scenario, symbol), kind_of(symbol, cell)
        reward = grid.step_reward if cell.reward is None else cell.reward
        if kind == "wall":
            does = "computes values for walls too, though no move enters one"
            yield _convention({f"{key}.kind": "plain", f"{key}.bounce": True}, does, "skip the walls")
            yield _problem(
                {f"{key}.kind": "plain"}, "walks through walls", "Let a move into a wall stay put."
            )
            continue
        if kind not in ("goal", "forbidden") and cell.ends == "never" and cell.reward is None:
            continue
        for ends, what in endings.items():
            if ends not in (cell.ends, "never"):
                fix = f"At {name}, let the episode {endings[cell.ends]}."
                yield _problem({f"{key}.ends": ends}, f"lets the episode at {name} {what}", fix)
        if cell.ends != "never":
            fix = f"At {name}, let the episode {endings[cell.ends]}."
            yield _problem({f"{key}.ends": "never"}, f"does not end the episode at {name}", fix)
        if reward and not cell.jump_to:
            does = f"pays 0 for {name}, where this problem pays {short(reward)}"
            yield _problem({f"{key}.reward": 0.0}, does, f"Pay {short(reward)} for {name}.")
        if cell.reward is not None and grid.step_reward:
            does = f"adds the step's reward to that of {name}"
            yield _problem(
                {f"{key}.reward": reward + grid.step_reward}, does, f"Pay just {short(reward)} there."
            )
        if cell.send_to:
            fix = f"Send a move into {name} on to {cell.send_to}."
            yield _problem({f"{key}.send_to": None}, f"stays on {name} after entering it", fix)
        if kind == "forbidden" or cell.bounce:
            ways = ("lets a move enter {}", "bounces off {} instead of entering it")
            fix = f"Let a move into {name} {'bounce back' if cell.bounce else 'enter it'}."
            yield _problem({f"{key}.bounce": not cell.bounce}, ways[not cell.bounce].format(name), fix)


def _gambler(scenario: Scenario) -> Iterator[Cause]:
    gambler = scenario.spec.gambler
    assert gambler is not None
    if gambler.win_as == "reward":
        does = "holds V(goal) at 1 instead of paying a reward for the win"
        yield _convention({"gambler.win_as": "value"}, does, "pay +1 on reaching the goal, with V(goal) = 0")
    else:
        does = "pays +1 on reaching the goal instead of holding V(goal) at 1"
        yield _convention({"gambler.win_as": "reward"}, does, "hold V(goal) at 1")
    fix = f"Start the stakes at {gambler.min_stake}."
    if gambler.min_stake != 0:
        does = "allows a stake of 0, which ties with the best stake and never ends the game"
        yield _problem({"gambler.min_stake": 0}, does, fix)
    if gambler.min_stake != 1:
        yield _problem({"gambler.min_stake": 1}, "starts the stakes at 1", fix)
    for chance in dict.fromkeys((round(1 - gambler.p_win, 12), 0.4, 0.25, 0.55, 0.5)):
        if chance != gambler.p_win:
            yield other_number("gambler.p_win", "the chance of winning a flip", chance, gambler.p_win)


def _car_rental(scenario: Scenario) -> Iterator[Cause]:
    rental = scenario.spec.car_rental
    assert rental is not None
    tails = "Give the largest count all the probability that is left."
    shortcuts: tuple[tuple[dict[str, Any], str, str], ...] = (
        ({"cap": "after-move"}, "drops surplus cars right after the move", "Cap each lot at the day's end."),
        ({"cap": "end-of-day"}, "keeps surplus cars until the day's end", "Cap each lot after the move."),
        ({"constant_returns": True}, "returns the mean number of cars each day", "Sum over Poisson returns."),
        *(({"poisson_cutoff": n}, f"drops Poisson counts of {n} or more", tails) for n in (11, 10, 12, 21)),
        ({"move_cost": 0.0}, "moves cars for free", f"Charge {short(rental.move_cost)} for each car moved."),
        ({"returns": rental.requests}, "uses the requests' means for returns", "Use the returns' own means."),
        (
            {"free_moves": 1, "parking_cost": 4.0},
            "has the free shuttle and the parking fee of Exercise 4.7",
            "Leave both out.",
        ),
    )
    for changes, does, fix in shortcuts:
        if any(getattr(rental, key) != value for key, value in changes.items()):
            yield _problem({f"car_rental.{key}": value for key, value in changes.items()}, does, fix)


def _gymnasium(scenario: Scenario) -> Iterator[Cause]:
    gym = scenario.spec.gymnasium
    assert gym is not None
    if gym.id.casefold().startswith(("frozenlake", "cliffwalking")):
        slips = bool(gym.options.get("is_slippery", gym.id.casefold().startswith("frozenlake")))
        changes = {"gymnasium.options.is_slippery": not slips}
        yield _problem(
            changes, f"makes the environment with is_slippery={not slips}", f"Pass is_slippery={slips}."
        )


_PROBLEM_CAUSES: dict[str, Callable[[Scenario], Iterator[Cause]]] = {
    "grid": _grid,
    "gambler": _gambler,
    "car_rental": _car_rental,
    "gymnasium": _gymnasium,
}
