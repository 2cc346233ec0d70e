"""The listed causes that belong to one kind of problem."""

from collections.abc import Callable, Iterator
from typing import Any

from dptui.diagnose.cause import Cause, convention, other_number, other_problem
from dptui.numerals import short
from dptui.problems.cells import kind_of
from dptui.problems.grid import Slip
from dptui.problems.grid_map import defined_cells
from dptui.scenario.scenario import Scenario
from dptui.scenario.tidy import dotted


def _grid(scenario: Scenario) -> Iterator[Cause]:
    grid = scenario.spec.grid
    assert grid is not None
    timings = {"enter": "the cell where a move ends", "leave": "the cell where a move starts"}
    timing = "leave" if grid.reward_on == "enter" else "enter"
    does = f"pays the reward of {timings[timing]}"
    yield other_problem({"grid.reward_on": timing}, does, f"Pay the reward of {timings[grid.reward_on]}.")
    edges = {
        "stay": "stay put",
        "wrap": "wrap around to the far side",
        "unavailable": "not count as an action",
    }
    for edge, what in edges.items():
        if edge != grid.edge:
            does = f"lets a move off the grid {what}"
            yield other_problem({"grid.edge": edge}, does, f"Let a move off the grid {edges[grid.edge]}.")
    if grid.edge_reward is not None:
        fix = f"Pay {short(grid.edge_reward)} for a move off the grid."
        yield other_problem(
            {"grid.edge_reward": "none"}, "pays a move off the grid as if it were staying", fix
        )
    elif grid.step_reward != -1:
        does = "charges -1 for a move off the grid"
        yield other_problem({"grid.edge_reward": -1.0}, does, "Pay a move off the grid as staying in place.")
    for step in (0.0, -1.0):
        if step != grid.step_reward:
            yield other_number("grid.step_reward", "the reward of a step", step, grid.step_reward)
    if "stay" not in grid.actions:
        does = 'has a fifth action, "stay"'
        yield other_problem({"grid.actions": [*grid.actions, "stay"]}, does, 'Remove the action "stay".')
    elif len(grid.actions) > 1:
        moves = [action for action in grid.actions if action != "stay"]
        policy = {} if scenario.spec.solver.policy in ("uniform", "random") else {"solver.policy": "uniform"}
        yield other_problem(
            {"grid.actions": moves, **policy}, 'has no action "stay"', 'Add the action "stay".'
        )
    for lost in grid.actions if len(grid.actions) > 2 and scenario.spec.solver.policy == "uniform" else ():
        if lost != "stay":
            kept = [action for action in grid.actions if action != lost]
            yield other_problem(
                {"grid.actions": kept}, f'never tries the action "{lost}"', "Loop over every action."
            )
    if any(grid.wind):
        fix = "Push each move upward by the wind of the column that it leaves."
        yield other_problem({"grid.wind": []}, "has no wind", fix)
        yield other_problem({"grid.wind": [-push for push in grid.wind]}, "lets the wind blow downward", fix)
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
            yield other_problem({"grid.slip": chances}, does, slip_fix(slip))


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
            yield convention({f"{key}.kind": "plain", f"{key}.bounce": True}, does, "skip the walls")
            yield other_problem(
                {f"{key}.kind": "plain"}, "walks through walls", "Let a move into a wall stay put."
            )
            continue
        if kind not in ("goal", "forbidden") and cell.ends == "never" and cell.reward is None:
            continue
        for ends, what in endings.items():
            if ends not in (cell.ends, "never"):
                fix = f"At {name}, let the episode {endings[cell.ends]}."
                yield other_problem({f"{key}.ends": ends}, f"lets the episode at {name} {what}", fix)
        if cell.ends != "never":
            fix = f"At {name}, let the episode {endings[cell.ends]}."
            yield other_problem({f"{key}.ends": "never"}, f"does not end the episode at {name}", fix)
        if reward and not cell.jump_to:
            does = f"pays 0 for {name}, where this problem pays {short(reward)}"
            yield other_problem({f"{key}.reward": 0.0}, does, f"Pay {short(reward)} for {name}.")
        if cell.reward is not None and grid.step_reward:
            does = f"adds the step's reward to that of {name}"
            yield other_problem(
                {f"{key}.reward": reward + grid.step_reward}, does, f"Pay just {short(reward)} there."
            )
        if cell.send_to:
            fix = f"Send a move into {name} on to {cell.send_to}."
            yield other_problem({f"{key}.send_to": None}, f"stays on {name} after entering it", fix)
        if kind == "forbidden" or cell.bounce:
            ways = ("lets a move enter {}", "bounces off {} instead of entering it")
            fix = f"Let a move into {name} {'bounce back' if cell.bounce else 'enter it'}."
            yield other_problem({f"{key}.bounce": not cell.bounce}, ways[not cell.bounce].format(name), fix)


def _gambler(scenario: Scenario) -> Iterator[Cause]:
    gambler = scenario.spec.gambler
    assert gambler is not None
    if gambler.win_as == "reward":
        does = "holds V(goal) at 1 instead of paying a reward for the win"
        yield convention({"gambler.win_as": "value"}, does, "pay +1 on reaching the goal, with V(goal) = 0")
    else:
        does = "pays +1 on reaching the goal instead of holding V(goal) at 1"
        yield convention({"gambler.win_as": "reward"}, does, "hold V(goal) at 1")
    fix = f"Start the stakes at {gambler.min_stake}."
    if gambler.min_stake != 0:
        does = "allows a stake of 0, which ties with the best stake and never ends the game"
        yield other_problem({"gambler.min_stake": 0}, does, fix)
    if gambler.min_stake != 1:
        yield other_problem({"gambler.min_stake": 1}, "starts the stakes at 1", fix)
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
            yield other_problem({f"car_rental.{key}": value for key, value in changes.items()}, does, fix)


def _gymnasium(scenario: Scenario) -> Iterator[Cause]:
    gym = scenario.spec.gymnasium
    assert gym is not None
    if gym.id.casefold().startswith(("frozenlake", "cliffwalking")):
        slips = bool(gym.options.get("is_slippery", gym.id.casefold().startswith("frozenlake")))
        changes = {"gymnasium.options.is_slippery": not slips}
        yield other_problem(
            changes, f"makes the environment with is_slippery={not slips}", f"Pass is_slippery={slips}."
        )


PROBLEM_CAUSES: dict[str, Callable[[Scenario], Iterator[Cause]]] = {
    "grid": _grid,
    "gambler": _gambler,
    "car_rental": _car_rental,
    "gymnasium": _gymnasium,
}
