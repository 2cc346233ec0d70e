"""Finds a horizon, or a size of the problem, that a program sets differently from the scenario on purpose."""

from math import isqrt

from dptui.debug.backups import Checked
from dptui.debug.findings import Line, Parameter
from dptui.debug.recording import Recording
from dptui.debug.records import Loop
from dptui.debug.reference import Reference
from dptui.errors import InputError


def fit_horizon(recording: Recording, checked: Checked) -> Parameter | None:
    """A number of steps that is written in the program. One more or one fewer than the scenario's may be a slip.

    A discounted program that sweeps until its values settle has no horizon at all.
    """
    horizon, count = checked.replay.reference.plan.horizon, checked.replay.table.sweeps[-1].number
    line = _where(recording, count)
    if horizon and count > horizon + 1 and checked.loop.tests and checked.replay.reference.gamma < 1:
        return Parameter("horizon", "none", horizon, recording.sites[checked.loop.site].place)
    if (
        horizon is None
        or horizon == count
        or line is None
        or checked.loop.tests
        or checked.loop.ending != "ran-out"
    ):
        return None
    is_slip = abs(count - horizon) == 1 and recording.has_literal(horizon)
    return None if is_slip else Parameter("horizon", count, horizon, line)


def fit_no_future(checked: Checked) -> Parameter | None:
    """Gamma is 0 if every value that is read is multiplied by 0."""
    table, gamma = checked.replay.table, checked.replay.reference.gamma
    return Parameter("gamma", 0.0, gamma, None) if gamma and table.zeroes_reads and not table.reads else None


def fit_size(
    recording: Recording, loop: Loop, reference: Reference
) -> tuple[Reference, tuple[Parameter, ...]] | None:
    """A smaller or larger game than the scenario's: another goal for the gambler, or other lots for car rental."""
    scenario, cells = reference.scenario, len(loop.tables[0].keys)
    sizes: dict[str, list[int]] = {}
    if scenario.kind == "gambler" and abs(cells - reference.size) > 2 and len(loop.tables[0].keys[0]) == 1:
        sizes = {"gambler.goal": [cells - 1, cells, cells + 1]}
    elif scenario.kind == "car_rental" and cells != reference.size and isqrt(cells) ** 2 == cells:
        moves = max(map(len, loop.compared), default=0) // 2 or scenario.settings["car_rental.max_move"]
        sizes = {"car_rental.max_cars": [isqrt(cells) - 1, isqrt(cells)], "car_rental.max_move": [moves]}
    found = []
    for key, numbers in sizes.items():
        written = [(number, line) for number in numbers if (line := _where(recording, number))]
        if not written:
            return None
        number = numbers[0] if key.startswith("car_rental") else written[0][0]
        found.append(Parameter(key, number, scenario.settings[key], written[0][1]))
    try:
        changed = Reference(scenario.changed({each.key: each.yours for each in found})) if found else None
    except InputError:
        return None
    return (changed, tuple(each for each in found if each.yours != each.scenario)) if changed else None


def _where(recording: Recording, number: float) -> Line | None:
    return next((site.place for site in recording.sites if site.number == number), None)
