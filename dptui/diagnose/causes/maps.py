"""Small edits to a grid's map: one cell of another kind, or one marked cell in another place."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np

from dptui.diagnose.causes.cause import FITTED_COST, Cause, other_problem
from dptui.diagnose.causes.problem import cell_name
from dptui.engine.arrays import Floats
from dptui.problems.grid_map import defined_cells, read_map, repainted
from dptui.scenario.scenario import Scenario

PLAIN = ".S"
MOST_CELLS = 25


def map_edits(scenario: Scenario, residual: Floats) -> Iterator[Cause]:
    """Each edit of a cell where the Bellman residual is large, then each move of a mark between two of them."""
    grid, mention = scenario.spec.grid, scenario.problem.mention
    if grid is None:
        return
    drawn = read_map(grid.map, defined_cells(scenario.spec.cells))
    marks = [symbol for symbol in drawn.symbols if symbol not in PLAIN]
    names = {symbol: cell_name(scenario, symbol) for symbol in (*drawn.symbols, ".")}

    terms, blame = scenario.problem.model.terms(), np.append(np.abs(residual), 0)
    np.maximum.at(blame, terms.next, 0.9 * blame[terms.state])  # a wrong cell shows in those that lead to it
    states = np.argsort(-blame[:-1], kind="stable")[:MOST_CELLS].tolist()

    def edit(symbols: dict[int, str], does: str, fix: str) -> Cause:
        text = repainted(grid.map, {divmod(state, drawn.shape[1]): mark for state, mark in symbols.items()})
        return other_problem({"grid.map": text}, does, fix).unusual(FITTED_COST)

    for state in states:
        own, here = drawn.symbol_at(state), mention(state)
        for symbol in [*marks, "."] if own in marks else marks:
            if symbol not in (own, "#"):  # a new wall would fit any state that is left at 0
                does = f"has {names[symbol]} at {here}, where the map has {names[own]}"
                yield edit({state: symbol}, does, f"Make {here} {names[own]}.")
    for home, there in permutations(states, 2):
        mark, under = drawn.symbol_at(home), drawn.symbol_at(there)
        if mark in marks and under != mark:
            does = f"has {names[mark]} at {mention(there)} instead of {mention(home)}"
            fix = f"Move it to {mention(home)}, counting (row,column) from 1 at the top left."
            yield edit({home: under if under in marks else ".", there: mark}, does, fix)
