"""The numbers of a scenario that can be fitted to a print-out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import inf
from typing import Any

from dptui.diagnose.cause import Cause, Rank, other_number, other_start
from dptui.diagnose.problem_causes import cell_name, slip_fix
from dptui.numerals import parse_number, short
from dptui.problems.grid_map import defined_cells
from dptui.scenario.scenario import Scenario
from dptui.scenario.tidy import dotted

MOST_SYMBOLS = 8
MOST_TABLE_ROWS = 300


@dataclass(frozen=True, eq=False)
class Knob:
    cause: Callable[[float], Cause]
    value: float  # the scenario's own
    span: float  # a large change
    low: float = -inf
    high: float = inf
    anchors: tuple[float, float] | None = None  # the model is linear in it: two values that show how
    digits: int = 6  # the most that anyone would type
    is_own: bool = True  # setting it to `value` changes nothing
    other_start: float | None = None  # where to search from too, as its own value may have no effect

    def fitted(self, value: float, digits: int) -> Cause:
        return replace(self.cause(value), rank=Rank.FITTED, bits=3 + 3.3 * digits)


def knobs(scenario: Scenario) -> list[Knob]:
    spec, scale = scenario.spec, scenario.problem.model.scale
    gamma = Knob(lambda value: other_number("gamma", "gamma", value, spec.gamma), spec.gamma, 0.25, 0, 1)
    found = [gamma, *_grid(scenario, scale), *_table(scenario, scale)]
    if spec.gambler:
        chance = spec.gambler.p_win
        knob = _number("gambler.p_win", "the chance of winning a flip", chance, 0.25)
        found.append(replace(knob, low=0.001, high=0.999, anchors=(0.25, 0.5)))
    if spec.car_rental:
        found.append(_number("car_rental.rent", "the pay for a rental", spec.car_rental.rent, scale))
        found.append(_number("car_rental.move_cost", "the cost of a move", spec.car_rental.move_cost, scale))
    start = spec.solver.initial_values
    return [*found, Knob(other_start, start if isinstance(start, float) else 0.0, 100 * scale, digits=2)]


def _number(key: str, name: str, right: float, scale: float) -> Knob:
    return _reward(lambda value: other_number(key, name, value, right), right, scale)


def _reward(cause: Callable[[float], Cause], right: float, scale: float) -> Knob:
    anchors = right, right + scale
    return Knob(
        cause, right, 100 * scale, anchors=anchors, other_start=max(10 * right, 0.0) if right else None
    )


def _grid(scenario: Scenario, scale: float) -> Iterator[Knob]:
    grid = scenario.spec.grid
    if grid is None:
        return
    yield _number("grid.step_reward", "the reward of a step", grid.step_reward, scale)
    cells = [
        (symbol, cell) for symbol, cell in defined_cells(scenario.spec.cells).items() if symbol in grid.map
    ]
    for symbol, cell in cells[:MOST_SYMBOLS]:
        key, name = dotted(("cells", symbol)), cell_name(scenario, symbol)
        if cell.jump_to:
            yield _number(f"{key}.jump_reward", f"the jump from {name}", cell.jump_reward, scale)
        elif symbol not in ".S" or cell.reward is not None:
            reward = grid.step_reward if cell.reward is None else cell.reward
            knob = _number(f"{key}.reward", f"the reward of {name}", reward, scale)
            yield replace(knob, is_own=cell.reward is not None)
    if grid.edge != "wrap":
        edge = grid.step_reward if grid.edge_reward is None else grid.edge_reward
        knob = _number("grid.edge_reward", "the reward of a move off the grid", edge, scale)
        yield replace(knob, is_own=grid.edge_reward is not None)

    def slipping(ways: tuple[str, ...], where: str) -> Knob:
        def cause(chance: float) -> Cause:
            does = f"slips {where} with chance {short(chance)}"
            return Cause(
                {"grid.slip": dict.fromkeys(ways, chance)}, "different-problem", does, slip_fix(grid.slip)
            )

        return Knob(cause, getattr(grid.slip, ways[0]), 0.15, 0, 1 / len(ways), (0.125, 0.25), is_own=False)

    yield slipping(("left", "right"), "to each side")
    yield slipping(("left", "right", "back"), "in each of the other three directions")
    yield slipping(("stay",), "and stays in place")


def _table(scenario: Scenario, scale: float) -> Iterator[Knob]:
    table = scenario.spec.table
    if table is None or not 0 < len(table.transitions) <= MOST_TABLE_ROWS:
        return
    rows: list[list[Any]] = [
        [*row[:3], *(parse_number(str(x)) for x in row[3:])] for row in table.transitions
    ]
    pairs: dict[tuple[Any, Any], list[int]] = {}
    for number, row in enumerate(rows):
        pairs.setdefault((row[0], row[1]), []).append(number)

    def edited(name: str, right: float, edit: Callable[[int, float], list[Any]]) -> Callable[[float], Cause]:
        def cause(value: float) -> Cause:
            changes = {"table.transitions": [[*row[:3], *edit(n, value)] for n, row in enumerate(rows)]}
            return replace(other_number("", name, value, right), changes=changes)

        return cause

    def paying(chosen: list[int], name: str) -> Knob:
        right = rows[chosen[0]][4]
        return _reward(
            edited(name, right, lambda n, x: [rows[n][3], x if n in chosen else rows[n][4]]), right, scale
        )

    def chancing(right: float, two_way: set[int]) -> Knob:
        def edit(n: int, chance: float) -> list[Any]:
            mine = chance if rows[n][3] == right else round(1 - chance, 14)
            return [mine if n in two_way else rows[n][3], rows[n][4]]

        return Knob(edited("a probability", right, edit), right, 0.25, 0.001, 0.999, (0.25, 0.5))

    groups = {
        tuple(n for n, row in enumerate(rows) if row[4] == reward): "a reward"
        for reward in list(dict.fromkeys(row[4] for row in rows))[:MOST_SYMBOLS]
    }
    for (state, action), chosen in pairs.items() if len(pairs) <= 2 * MOST_SYMBOLS else ():
        if len({rows[n][4] for n in chosen}) == 1:
            groups[tuple(chosen)] = f"the reward of {action} in {state}"
    yield from (paying(list(chosen), name) for chosen, name in groups.items())
    rarer: dict[float, set[int]] = {}
    for chosen in pairs.values():
        if len(chosen) == 2 and (chance := min(rows[n][3] for n in chosen)) < 0.5:
            rarer.setdefault(chance, set()).update(chosen)
    yield from (chancing(*entry) for entry in list(rarer.items())[:MOST_SYMBOLS])
