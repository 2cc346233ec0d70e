"""The numbers of a scenario that can be fitted to a table. The model is linear in each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dptui.diagnose.causes.cause import FITTED_COST, Cause, other_number, other_problem
from dptui.diagnose.causes.problem import cell_name, slip_fix
from dptui.diagnose.parse import Table
from dptui.engine.arrays import Floats
from dptui.engine.plan import Plan
from dptui.numerals import short
from dptui.problems.grid_map import defined_cells
from dptui.scenario.scenario import Scenario
from dptui.scenario.tidy import dotted

MOST_OF_A_KIND = 8  # symbols, rewards or chances
MOST_TABLE_ROWS = 300
MOST_TIED = 2  # values that fit equally well; with more, the table does not show the parameter
MOST_PAIRS = 600  # of a state and an action; a larger problem is fitted on a sample of its states

# Only what a person would type is tried: two significant digits, and nothing tiny.
_SIZES = np.unique(np.round(np.outer([0.01, 0.1, 1, 10], np.arange(1, 101)), 2))
REWARDS = np.concatenate([[0], _SIZES, -_SIZES])
CHANCES = np.append(np.arange(101) / 100, 1 / 3)
USUAL_REWARDS = (0, 1, -1, 10, -10, 100, -100, -0.04, -0.1, -0.01)


@dataclass(frozen=True, eq=False)
class Parameter:
    describe: Callable[[float], Cause]
    anchors: tuple[float, float]  # two values, whose models give those of all the others
    options: Floats
    usual: tuple[float, ...] = ()

    def fitted(self, low: Plan, high: Plan, table: Table, theta: float) -> Iterator[Cause]:
        """The values for which the table best obeys the Bellman equation. `low` and `high` have the two anchors."""
        acting = low.model.acting
        if not table.present[acting].all():
            return
        values = np.where(acting, table.numbers, low.start.values)
        states = np.flatnonzero(acting)[:: max(1, low.target.available.size // MOST_PAIRS)]
        first, second = (plan.target_sweep.q(values)[:, states] - values[states] for plan in (low, high))
        shares = (self.options - self.anchors[0]) / (self.anchors[1] - self.anchors[0])
        gaps = first[..., None] + np.nan_to_num(second - first)[..., None] * shares  # [action, state, option]
        errors = np.abs(low.model.best_of(gaps))
        total = errors.sum(axis=0)
        is_best = np.isclose(total, total.min()) & (errors.max(axis=0, initial=0) <= theta + table.coarsest)
        for value in self.options[is_best].tolist() if is_best.sum() <= MOST_TIED else ():
            cause = self.describe(value)
            yield cause if np.isclose(value, self.usual).any() else cause.unusual(FITTED_COST)


def parameters(scenario: Scenario) -> Iterator[Parameter]:
    spec = scenario.spec
    for name, value in list(spec.parameters.items())[:MOST_OF_A_KIND]:
        fitted = _chance if 0 < value < 1 else _reward
        yield fitted(dotted(("parameters", name)), name, value)
    if spec.grid:
        yield from _grid_rewards(scenario)
        yield from _slips(scenario)
    if spec.table and not spec.formulas and 0 < len(spec.table.transitions) <= MOST_TABLE_ROWS:
        yield from _table([list(row) for row in spec.table.transitions])
    if spec.gambler:
        yield _chance("gambler.p_win", "the chance of winning a flip", spec.gambler.p_win)
    if spec.car_rental:
        yield _reward("car_rental.rent", "the pay for a rental", spec.car_rental.rent)
        yield _reward("car_rental.move_cost", "the cost of a move", spec.car_rental.move_cost)


def _reward(key: str, name: str, right: float) -> Parameter:
    options, usual = REWARDS[right != REWARDS], (*USUAL_REWARDS, -right)
    return Parameter(lambda value: other_number(key, name, value, right), (right, right + 1), options, usual)


def _chance(key: str, name: str, right: float) -> Parameter:
    options = CHANCES[right != CHANCES]
    return Parameter(lambda value: other_number(key, name, value, right), (0.25, 0.5), options, (1 - right,))


def _grid_rewards(scenario: Scenario) -> Iterator[Parameter]:
    grid = scenario.spec.grid
    assert grid is not None
    yield _reward("grid.step_reward", "the reward of a step", grid.step_reward)
    cells = [entry for entry in defined_cells(scenario.spec.cells).items() if entry[0] in grid.map]
    for symbol, cell in cells[:MOST_OF_A_KIND]:
        key, name = dotted(("cells", symbol)), cell_name(scenario, symbol)
        if cell.jump_to:
            yield _reward(f"{key}.jump_reward", f"the jump from {name}", cell.jump_reward)
        elif symbol not in ".S" or cell.reward is not None:
            reward = grid.step_reward if cell.reward is None else cell.reward
            yield _reward(f"{key}.reward", f"the reward of {name}", reward)
    if grid.edge != "wrap":
        edge = grid.step_reward if grid.edge_reward is None else grid.edge_reward
        yield _reward("grid.edge_reward", "the reward of a move off the grid", edge)


def _slips(scenario: Scenario) -> Iterator[Parameter]:
    assert scenario.spec.grid is not None
    slip = scenario.spec.grid.slip

    def slipping(ways: tuple[str, ...], where: str, **kept: float) -> Parameter:
        def cause(chance: float) -> Cause:
            changes = {"grid.slip": {way: p for way, p in kept.items() if p} | dict.fromkeys(ways, chance)}
            return other_problem(changes, f"slips {where} with chance {short(chance)}", slip_fix(slip))

        most = (1 - sum(kept.values())) / len(ways) + 1e-9
        return Parameter(cause, (most / 4, most / 2), CHANCES[(CHANCES > 0) & (most >= CHANCES)])

    yield slipping(("left", "right"), "to each side")
    yield slipping(("left", "right", "back"), "in each of the other three directions")
    yield slipping(("stay",), "and stays in place")
    yield slipping(("back",), "backward")
    if slip.left or slip.right:
        yield slipping(("back",), "backward, as well as sideways,", left=slip.left, right=slip.right)


def _table(rows: list[list[Any]]) -> Iterator[Parameter]:
    """Each distinct reward, and each distinct chance of a two-way outcome. A row ends with chance, reward."""
    if not all(isinstance(number, int | float) for row in rows for number in row[-2:]):
        return

    def editing(parameter: Parameter, edit: Callable[[list[Any], float], list[Any]]) -> Parameter:
        def cause(value: float) -> Cause:
            changes = {"table.transitions": [edit(row, value) for row in rows]}
            return replace(parameter.describe(value), id="table.transitions", changes=changes)

        return replace(parameter, describe=cause)

    def paying(right: float) -> Parameter:
        return editing(
            _reward("", "a reward", right), lambda row, x: [*row[:-1], x if row[-1] == right else row[-1]]
        )

    def chancing(right: float) -> Parameter:
        def edit(row: list[Any], chance: float) -> list[Any]:
            swapped = {round(right, 12): chance, round(1 - right, 12): round(1 - chance, 12)}
            return [*row[:-2], swapped.get(round(row[-2], 12), row[-2]), row[-1]]

        return editing(_chance("", "a probability", right), edit)

    yield from map(paying, list(dict.fromkeys(row[-1] for row in rows))[:MOST_OF_A_KIND])
    yield from map(
        chancing, list(dict.fromkeys(row[-2] for row in rows if 0 < row[-2] < 0.5))[:MOST_OF_A_KIND]
    )
