"""Painting a cell and setting an action, as changes to a scenario."""

from typing import Any, NamedTuple

from dptui.engine.arrays import Mask
from dptui.problems.cells import CellKind, kind_of
from dptui.problems.grid_map import defined_cells, read_map
from dptui.scenario.scenario import Scenario
from dptui.scenario.tables import policy_text, read_policy, words_of
from dptui.scenario.tidy import dotted

# Offered where the scenario has no cell of the kind: the symbols to try, and the cell.
STOCK: dict[CellKind, tuple[str, dict[str, Any]]] = {
    "goal": ("GTE+", {"kind": "goal", "reward": 1, "ends": "on-entry"}),
    "forbidden": ("XFH!", {"kind": "forbidden", "reward": -1}),
}


class Brush(NamedTuple):
    symbol: str
    kind: CellKind
    reward: float | None
    definition: dict[str, Any] | None = None  # for a symbol that the scenario does not have yet


def brushes(scenario: Scenario) -> list[Brush]:
    if not scenario.spec.grid:
        return []
    cells = defined_cells(scenario.spec.cells)
    found = [Brush(symbol, kind_of(symbol, cell), cell.reward) for symbol, cell in cells.items()]
    for kind, (symbols, cell) in STOCK.items():
        free = [symbol for symbol in symbols if symbol not in cells]
        if free and all(brush.kind != kind for brush in found):
            found.append(Brush(free[0], kind, cell["reward"], cell))
    order = ("plain", "wall", "goal", "forbidden", "start")
    return sorted(
        found, key=lambda brush: (brush.symbol != "." and brush.kind == "plain", order.index(brush.kind))
    )


def painted(scenario: Scenario, state: int, brush: Brush) -> Scenario:
    grid, solver = scenario.spec.grid, scenario.spec.solver
    assert grid is not None
    picture = read_map(grid.map, defined_cells(scenario.spec.cells))
    if picture.symbol_at(state) == brush.symbol:
        return scenario
    changes: dict[str, Any] = {"grid.map": picture.painted(state, brush.symbol)}
    if brush.definition and brush.symbol not in scenario.spec.cells:
        changes[dotted(("cells", brush.symbol))] = brush.definition
    changed = scenario.changed(changes)
    if isinstance(solver.policy, tuple) or len(words_of(str(solver.policy))) > 1:
        # A policy table needs an action for a cell that had none, and may not keep one that is gone.
        old = read_policy(solver.policy, scenario.problem, solver.seed, strict=False)
        words = words_of(str(policy_text(old, scenario.problem)))
        words[state] = "-" if words[state] == "x" else words[state]
        policy = read_policy(tuple(words), changed.problem, solver.seed, strict=False)
        changed = changed.changed({"solver.policy": policy_text(policy, changed.problem)})
    return changed


def with_action(scenario: Scenario, policy: Mask, state: int, action: int) -> Scenario:
    """The scenario whose `solver.policy` is `policy`, but for one state."""
    edited = policy.copy()
    edited[:, state], edited[action, state] = False, True
    return scenario.changed({"solver.policy": policy_text(edited, scenario.problem)})
