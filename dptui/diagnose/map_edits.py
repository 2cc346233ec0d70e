"""The small edits to a grid's map: one cell of another kind, or one marked cell in another place."""

from collections.abc import Iterator, Sequence

from dptui.diagnose.cause import Cause, Rank
from dptui.diagnose.problem_causes import cell_name
from dptui.problems.grid_map import defined_cells, read_map
from dptui.scenario.scenario import Scenario


def map_edits(scenario: Scenario, states: Sequence[int], moves: bool) -> Iterator[Cause]:
    """Edits of these cells, in their order. With `moves`, exchanges between two of them."""
    grid, problem = scenario.spec.grid, scenario.problem
    if grid is None:
        return
    cells = defined_cells(scenario.spec.cells)
    drawn = read_map(grid.map, cells)
    marks = [symbol for symbol in dict.fromkeys([*drawn.symbols, "#"]) if symbol not in ".S"]
    names = {symbol: cell_name(scenario, symbol) for symbol in (*drawn.symbols, ".", "#")}
    width = 2 * drawn.shape[1]

    def edit(painted: dict[int, str], does: str, fix: str) -> Cause:
        text = list(picture)
        for state, symbol in painted.items():
            text[state // drawn.shape[1] * width + state % drawn.shape[1] * 2] = symbol
        bits = 5.0 * len(painted) + 1
        return Cause({"grid.map": "".join(text)}, "different-problem", does, fix, Rank.FITTED, bits=bits)

    picture = drawn.painted(0, drawn.symbol_at(0))
    for at, state in enumerate(states):
        own, here = drawn.symbol_at(state), problem.mention(state)
        for symbol in () if moves else [*marks, *["."] * (own in marks)]:
            if symbol != own:
                does = f"has {names[symbol]} at {here}, where the map has {names[own]}"
                yield edit({state: symbol}, does, f"Make {here} {names[own]}.")
        for other in states[:at] if moves else ():
            source, target = (state, other) if own in marks else (other, state)
            mark, under = drawn.symbol_at(source), drawn.symbol_at(target)
            if mark in marks and under != mark:
                there, home = problem.mention(target), problem.mention(source)
                does = f"has {names[mark]} at {there} instead of {home}"
                does += f", and {names[under]} at {home}" * (under in marks)
                fix = f"Move it to {home}, counting (row,column) from 1 at the top left."
                yield edit({source: under if under in marks else ".", target: mark}, does, fix)
