"""Settings as dials: which ones a scenario has, and where one click of each leads."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from dptui.errors import InputError
from dptui.problems.cells import kind_of
from dptui.problems.grid_map import defined_cells
from dptui.scenario.changes import resolve
from dptui.scenario.fields import Field
from dptui.scenario.scenario import Scenario
from dptui.scenario.tidy import dotted

# Too long to turn or type here; the map has an editor of its own.
NOT_DIALS = {
    "grid.map",
    "solver.algorithm",
    "solver.tie_script",
    "table.transitions",
    "table.states",
    "table.file",
}
BY_TENS = {"solver.theta", "solver.tie_tolerance", "solver.max_sweeps"}
GAMMAS = (*(step / 100 for step in range(100)), 0.995, 0.999, 0.9999, 1.0)


def value_of(scenario: Scenario, key: str) -> Any:
    return scenario.settings.get(key, resolve(key)[1].default)


def adjustable(scenario: Scenario) -> list[str]:
    """Gamma and the rewards first, as they are what people try first."""
    settings = scenario.settings
    keys = [key for key in settings if key not in NOT_DIALS and not key.startswith("cells.")]
    for symbol, cell in defined_cells(scenario.spec.cells).items() if scenario.spec.grid else ():
        if symbol in scenario.spec.cells:
            names = ["jump_reward" if cell.jump_to else "reward"]
            names += ["ends", "bounce"] * (kind_of(symbol, cell) != "wall")
            keys[1:1] = [dotted(("cells", symbol, name)) for name in names]
    return sorted(
        keys,
        key=lambda key: (
            key != "gamma",
            not key.endswith(("reward", "p_win")),
            key.startswith("cells") and not key.endswith("reward"),
        ),
    )


def turned(scenario: Scenario, key: str, way: int) -> Scenario:
    """The nearest value that way (1 or -1) which makes a valid scenario."""
    problem: InputError | None = None
    for value in _candidates(scenario, key, way):
        try:
            return scenario.changed({key: value}).checked()
        except InputError as error:
            problem = problem or error
    if problem:
        raise problem
    return scenario


def _candidates(scenario: Scenario, key: str, way: int) -> Iterator[Any]:
    field, now = resolve(key)[1], value_of(scenario, key)
    if options := _options(scenario, key, field):
        start = options.index(now) if now in options else -(way > 0)
        yield from (options[(start + way * clicks) % len(options)] for clicks in range(1, len(options) + 1))
    elif key == "gamma":
        yield from [gamma for gamma in GAMMAS[::way] if (gamma - now) * way > 0][:1]
    elif key == "grid.actions":
        yield (*now[way:], *now[:way])
    elif field.types & {int, float} and not isinstance(now, str | tuple):
        number = _number(scenario, key, field, now, way)
        if (field.least is None or number >= field.least) and (field.most is None or number <= field.most):
            yield number
    else:
        raise InputError(f"Press enter to type a value for {key}.")


def _options(scenario: Scenario, key: str, field: Field) -> Sequence[Any]:
    if key == "solver.policy":
        return ["uniform", "random", *scenario.problem.actions[:12]]
    if key == "solver.evaluation":
        return [*field.choices, 1, 2, 3, 5, 10, 20]
    if key == "solver.mistakes" and field.item:
        return [(), *((name,) for name in field.item.choices)]
    return (
        [False, True] if bool in field.types or isinstance(value_of(scenario, key), bool) else field.choices
    )


def _number(scenario: Scenario, key: str, field: Field, now: float | None, way: int) -> float:
    if key in BY_TENS:
        unset = scenario.plan.theta if key == "solver.theta" else scenario.plan.ties.tolerance
        return float(f"{((unset if now is None else now) or 1e-16) * 10.0**way:.6g}")
    grid = scenario.spec.grid
    start = (grid.step_reward if grid and key.endswith("reward") else 0) if now is None else now
    if float not in field.types:
        return start + way
    # The click keeps the size that it has at the file's value, so that turning back retraces the same values.
    size = abs(value_of(scenario.original, key) or 0) or min(1.0, scenario.original.problem.model.scale)
    unit = 0.01 if field.most == 1 else 10.0 ** (math.floor(math.log10(size)) - (size >= 1))
    return round(start + way * unit, 6 - math.floor(math.log10(unit)))
