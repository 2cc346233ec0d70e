"""The causes that lie in the problem: another discount, reward, slip or rule."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from msgspec import structs

from dptui.diagnose.causes.cause import (
    CONVENTION_COST,
    FITTED_COST,
    USUAL_COST,
    Cause,
    convention,
    other_number,
    other_problem,
)
from dptui.numerals import short
from dptui.problems.cells import Cell, kind_of
from dptui.problems.grid import Grid, Slip
from dptui.problems.grid_map import defined_cells
from dptui.scenario.scenario import Scenario
from dptui.scenario.tidy import dotted

USUAL_GAMMAS = (1.0, 0.9, 0.99, 0.95, 0.8, 0.5, 0.999)
LOW_GAMMAS = (0.7, 0.3, 0.1)  # for a policy alone, which changes only over a wide range of gamma
ODD_GAMMAS = [n / 100 for n in (10, 20, 30, 40, *range(51, 99)) if n / 100 not in USUAL_GAMMAS]
USUAL_WIN_CHANCES = (0.4, 0.25, 0.55, 0.5, 0.3, 0.45, 0.6)

_ENDINGS = {
    "never": "go on",
    "on-entry": "end on entering, with a value of 0 there",
    "on-exit": "end on leaving, with its reward as its value",
}


def problem_causes(scenario: Scenario) -> Iterator[Cause]:
    spec = scenario.spec
    yield from other_gammas(scenario, USUAL_GAMMAS)
    if spec.horizon:
        yield other_number("horizon", "the number of steps", spec.horizon + 1, spec.horizon)
        fix = f"Stop after {spec.horizon} backups of every state."
        yield other_problem({"horizon": "none"}, "sweeps on past the horizon", fix)
    if spec.solver.method.optimizes:
        wrong, right = ("largest", "min") if spec.objective == "minimize" else ("smallest", "max")
        changes = {"objective": "maximize" if spec.objective == "minimize" else "minimize"}
        yield Cause(
            "objective", changes, "mistake", f"takes the {wrong} q in each state", f"Take the {right}."
        )
    if scenario.kind in _BY_KIND:
        yield from _BY_KIND[scenario.kind](scenario)


def other_gammas(scenario: Scenario, gammas: Iterable[float]) -> Iterator[Cause]:
    own = scenario.spec.gamma
    for gamma in gammas:
        cause = other_number("gamma", "gamma", gamma, own)
        if gamma != own:
            yield cause if gamma in USUAL_GAMMAS else cause.unusual(FITTED_COST)


def _grid(scenario: Scenario) -> Iterator[Cause]:
    grid = scenario.spec.grid
    assert grid is not None
    cells = {
        symbol: cell for symbol, cell in defined_cells(scenario.spec.cells).items() if symbol in grid.map
    }
    yield from _rewards_and_edges(grid)
    yield from _actions(grid, scenario)
    yield from _slips(grid.slip)
    yield from _whole_map(grid, cells, scenario)
    if any(grid.wind):
        fix = "Push each move upward by the wind of the column that it leaves."
        yield other_problem({"grid.wind": []}, "has no wind", fix)
        yield other_problem({"grid.wind": [-push for push in grid.wind]}, "lets the wind blow downward", fix)
    is_only_end = sum(cell.ends != "never" for cell in cells.values()) == 1
    for symbol, cell in cells.items():
        key, name, kind = dotted(("cells", symbol)), cell_name(scenario, symbol), kind_of(symbol, cell)
        if kind == "wall":
            yield other_problem(
                {f"{key}.kind": "plain"}, "walks through walls", "Let a move into a wall stay put."
            )
        elif kind in ("goal", "forbidden") or cell.ends != "never" or cell.reward is not None:
            yield from _cell_endings(key, name, cell, is_only_end)
            yield from _cell_rules(key, name, cell, grid.step_reward)


def _rewards_and_edges(grid: Grid) -> Iterator[Cause]:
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


def _actions(grid: Grid, scenario: Scenario) -> Iterator[Cause]:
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
            fix = f'Check that "{lost}" is in the list of actions, and that it moves {lost}.'
            yield other_problem({"grid.actions": kept}, f"never moves {lost}", fix).unusual()


def slip_fix(slip: Slip) -> str:
    chances = [f"{way} {short(chance)}" for way in Slip.__struct_fields__ if (chance := getattr(slip, way))]
    return f"Slip with these chances: {', '.join(chances)}." if chances else "Make every move certain."


def _slips(slip: Slip) -> Iterator[Cause]:
    total = slip.left + slip.right + slip.back + slip.stay
    others: list[tuple[dict[str, float], str]] = [
        ({"left": 0.1, "right": 0.1}, "slips to each side with chance 0.1"),
    ]
    if total:
        # Taking the best outcome in place of the mean gives the same numbers.
        does = "never slips: every move goes where it aims"
        yield other_problem({"grid.slip": {}}, does, slip_fix(slip)).unusual(USUAL_COST)
        others += [
            (dict.fromkeys(("left", "right"), 1 / 3), "slips to each side with chance 1/3"),
            (dict.fromkeys(("left", "right", "back"), total / 3), "slips backward as well as sideways"),
            (dict.fromkeys(("left", "right", "back"), total / 4), "slips in any of the four directions"),
            ({"stay": total}, "stays in place when it slips"),
            ({"left": slip.left, "right": slip.right, "back": 1 - total}, "goes backward unless it slips"),
        ]
        for side in ("left", "right"):
            chances = {side: total / 2, "back": total / 2}
            yield other_problem({"grid.slip": chances}, f"slips {side} or backward", slip_fix(slip)).unusual()
    for chances, does in others:
        if Slip(**chances) != slip:
            yield other_problem({"grid.slip": chances}, does, slip_fix(slip))


def cell_name(scenario: Scenario, symbol: str) -> str:
    kind = kind_of(symbol, defined_cells(scenario.spec.cells)[symbol])
    return "a plain cell" if symbol == "." else "a wall" if kind == "wall" else f"a {kind} cell ({symbol})"


def _whole_map(grid: Grid, cells: dict[str, Cell], scenario: Scenario) -> Iterator[Cause]:
    """Other books' ways to state the same world, which change several settings at once."""
    keys = {symbol: dotted(("cells", symbol)) for symbol in cells}
    if exits := [keys[symbol] for symbol, cell in cells.items() if cell.ends == "on-exit"]:
        changes = {f"{key}.ends": "on-entry" for key in exits}
        changes |= {"grid.reward_on": "enter"} if grid.reward_on == "leave" else {}
        does = "pays every reward on entering a cell, and holds the exits at 0"
        fix = "Give each exit its reward as its value, and pay nothing extra for entering it."
        yield replace(other_problem(changes, does, fix), id="paid-on-entry")
    minimizes = scenario.spec.objective == "minimize"
    numbers = {"grid.step_reward": grid.step_reward, "grid.edge_reward": grid.edge_reward}
    for symbol, cell in cells.items():
        numbers |= {f"{keys[symbol]}.reward": cell.reward, f"{keys[symbol]}.jump_reward": cell.jump_reward}
    negated: dict[str, Any] = {key: -number for key, number in numbers.items() if number}
    if negated:
        theirs, right = ("rewards", "costs") if minimizes else ("costs", "rewards")
        negated["objective"] = "maximize" if minimizes else "minimize"
        does = f"works with {theirs} in place of {right}, so every value has the opposite sign"
        yield replace(other_problem(negated, does, "Negate the values to compare them."), id="opposite-sign")


def without_sending(key: str, cell: Cell, **changes: Any) -> dict[str, Any]:
    """The whole cell, as --set cannot unset a key that takes any text."""
    fields = structs.asdict(cell) | {"send_to": None} | changes
    return {key: {name: value for name, value in fields.items() if value != getattr(Cell(), name)}}


def _cell_endings(key: str, name: str, cell: Cell, is_only_end: bool) -> Iterator[Cause]:
    fix = f"At {name}, let the episode {_ENDINGS[cell.ends]}."
    for ends, what in _ENDINGS.items():
        if ends not in (cell.ends, "never"):
            yield other_problem({f"{key}.ends": ends}, f"lets the episode at {name} {what}", fix)
    if cell.ends != "never" and not is_only_end:  # for the only one, that is the mistake terminal-ignored
        yield other_problem({f"{key}.ends": "never"}, f"does not end the episode at {name}", fix)
    if cell.send_to:
        does = f"ends the episode at {name}, which should send the walker to {cell.send_to}"
        cause = other_problem(without_sending(key, cell, ends="on-entry"), does, fix)
        yield replace(cause, id=f"{key}.ends", cost=cause.cost + 0.01)


def _cell_rules(key: str, name: str, cell: Cell, step_reward: float) -> Iterator[Cause]:
    reward = step_reward if cell.reward is None else cell.reward
    if reward and not cell.jump_to:
        does = f"pays 0 for {name}, where this problem pays {short(reward)}"
        yield other_problem({f"{key}.reward": 0.0}, does, f"Pay {short(reward)} for {name}.")
    if cell.reward is not None and step_reward:
        does, fix = f"adds the step's reward to that of {name}", f"Pay just {short(reward)} there."
        yield other_problem({f"{key}.reward": reward + step_reward}, does, fix)
    if cell.send_to:
        fix = f"Send a move into {name} on to {cell.send_to}."
        yield other_problem(without_sending(key, cell), f"stays on {name} after entering it", fix)
        plain = without_sending(key, cell, reward=None)
        yield other_problem(plain, f"treats {name} as a plain cell", f"Check the test for {name}.")
    if cell.jump_to:
        does = f"treats {name} as a plain cell, with no jump"
        cause = other_problem({key: {}}, does, f"Check the test for {name}.")
        yield replace(cause, cost=cause.cost - 0.01)  # more common than ending the episode there
    if cell.bounce:
        yield other_problem(
            {f"{key}.bounce": False}, f"lets a move enter {name}", "Let such a move bounce back."
        )
    elif cell.kind == "forbidden":
        does = f"bounces off {name} instead of entering it"
        yield other_problem({f"{key}.bounce": True}, does, "Let such a move enter it.")


def _gambler(scenario: Scenario) -> Iterator[Cause]:
    gambler = scenario.spec.gambler
    assert gambler is not None
    if gambler.win_as == "reward":
        does = "holds V(goal) at 1 instead of paying a reward for the win"
        changes, to_match = {"gambler.win_as": "value"}, "pay +1 on reaching the goal, with V(goal) = 0"
    else:
        does = "pays +1 on reaching the goal instead of holding V(goal) at 1"
        changes, to_match = {"gambler.win_as": "reward"}, "hold V(goal) at 1"
    yield convention(changes, does, to_match).unusual(CONVENTION_COST)  # it may set V(goal) only to print it
    fix = f"Start the stakes at {gambler.min_stake}."
    if gambler.min_stake != 0:
        does = "allows a stake of 0, which ties with the best stake and never ends the game"
        yield other_problem({"gambler.min_stake": 0}, does, fix)
    if gambler.min_stake != 1:
        yield other_problem({"gambler.min_stake": 1}, "starts the stakes at 1", fix)
    for chance in dict.fromkeys((round(1 - gambler.p_win, 12), *USUAL_WIN_CHANCES)):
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


_BY_KIND: dict[str, Callable[[Scenario], Iterator[Cause]]] = {
    "grid": _grid,
    "gambler": _gambler,
    "car_rental": _car_rental,
    "gymnasium": _gymnasium,
}
