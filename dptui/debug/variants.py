"""Other ways in which books and courses state the same problem. A program that follows one has no bug for that."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from dptui.debug import parameters
from dptui.debug.alignment import Replay, align
from dptui.debug.backups import Checked, check
from dptui.debug.findings import Parameter
from dptui.debug.recording import Recording
from dptui.debug.reference import Reference
from dptui.debug.runs import Group
from dptui.debug.stopping import is_counted
from dptui.debug.terms import same
from dptui.diagnose.causes.problem import without_sending
from dptui.errors import InputError
from dptui.problems.cells import Cell
from dptui.problems.grid import Grid
from dptui.problems.grid_map import defined_cells
from dptui.scenario.scenario import Scenario
from dptui.scenario.tidy import dotted

LEFT_UNEXPLAINED = 0.5  # of the sums that differ from the scenario's, for a bug besides


class Variant(NamedTuple):
    changes: dict[str, Any]  # as for --set
    is_usual: bool = True  # so that it is taken as meant. Otherwise it could as well be a slip


class Fitted(NamedTuple):
    reference: Reference
    parameters: tuple[Parameter, ...]
    is_usual: bool


def fitting_variants(recording: Recording, group: Group, reference: Reference) -> list[Fitted]:
    """Those that explain most of the sums in which a run differs from the scenario, the best first."""
    followed = [checked for checked in group.checks if checked.replay.table.reads]
    if not followed:
        return []
    subject = max(followed[::-1], key=lambda checked: len(checked.replay.table.links))
    scenario, found = reference.scenario, []
    if subject.replay.reference.size != reference.size:
        return []
    if reference.plan.horizon and _has_converged(recording, subject):
        endless = scenario.changed({"horizon": "none"})
        return [Fitted(Reference(endless), _settings_changed(scenario, endless), True)]
    held = subject.replay.alignment.values(subject.replay.table.sweeps[-1].after)
    holds_prizes = bool(np.nan_to_num(held[~reference.open]).any())
    for changes, is_usual in _variants(scenario, recording, holds_prizes):
        if is_usual and not subject.latent:
            continue
        try:
            changed = Reference(scenario.changed(changes))
        except InputError:
            continue
        trial = _under(recording, subject, changed)
        if trial and (_explains(subject, trial) if is_usual else not trial.latent):
            fitted = Fitted(changed, _settings_changed(scenario, changed.scenario), is_usual)
            found.append((parameters.gaps(trial), fitted))
    return [fitted for _, fitted in sorted(found, key=lambda each: each[0])]


def _has_converged(recording: Recording, checked: Checked) -> bool:
    """Whether a test of the change ended the loop, so that its author had no horizon in mind."""
    loop = checked.loop
    is_tested = bool(loop.tests) and not is_counted(recording, checked)
    return is_tested and loop.ending in ("left", "ran-out") and len(checked.replay.table.sweeps) > 2


def _explains(before: Checked, after: Checked) -> bool:
    """Half of the sums that differed now agree. Or a bug spoils their weights, and more of their constants do."""
    if parameters.gaps(after) >= parameters.gaps(before) and after.latent >= before.latent:
        return False
    is_spoilt = after.latent > len(after.comparison().all_pairs()) / 2
    return after.latent <= LEFT_UNEXPLAINED * before.latent or (is_spoilt and _same_moves(before, after))


def _same_moves(before: Checked, after: Checked) -> bool:
    old, new = before.replay.reference, after.replay.reference
    return np.array_equal(old.next, new.next) and np.array_equal(old.chance, new.chance)


def _under(recording: Recording, checked: Checked, reference: Reference) -> Checked | None:
    """The same loop held against another model, with numbers that are changed on purpose allowed for."""

    def under(reference: Reference) -> Checked | None:
        table, own = checked.replay.table, checked.replay.alignment
        alignment = replace(own, reference=reference) if own.actions is None else align(table, reference)
        if alignment is None:
            return None
        replay = Replay(alignment, table)
        return (
            Checked(checked.loop, replay, None)
            if checked.policy is None
            else check(checked.loop, replay, False)
        )

    trial = under(reference)
    if trial and trial.latent and (fitted := parameters.fit(recording, trial, False)):
        trial = under(fitted[0])
    return trial


def _settings_changed(old: Scenario, new: Scenario) -> tuple[Parameter, ...]:
    before, after = old.settings, new.settings
    return tuple(
        Parameter(key, "none" if after.get(key) is None else after[key], before.get(key), None)
        for key in {**before, **after}
        if after.get(key) != before.get(key)
    )


def _variants(scenario: Scenario, recording: Recording, holds_prizes: bool) -> Iterator[Variant]:
    spec = scenario.spec
    if spec.grid:
        cells = defined_cells(spec.cells)
        on_the_map = {dotted(("cells", mark)): cell for mark, cell in cells.items() if mark in spec.grid.map}
        yield from _endings(spec.grid, on_the_map, holds_prizes)
        yield from _moves(spec.grid, recording)
    if spec.gambler and spec.gambler.min_stake:
        yield Variant({"gambler.min_stake": 0}, is_usual=False)
    if spec.gymnasium and spec.gymnasium.id.casefold().startswith("frozenlake"):
        yield Variant({"gymnasium.options.is_slippery": not spec.gymnasium.options.get("is_slippery", True)})


def _endings(grid: Grid, cells: dict[str, Cell], holds_prizes: bool) -> Iterator[Variant]:
    """When a reward is paid, and what happens where an episode ends."""
    ends = {key: cell for key, cell in cells.items() if cell.ends != "never"}
    prizes = {key: cell.reward for key, cell in ends.items() if cell.reward}
    on_entry: dict[str, Any] = {"grid.reward_on": "enter", **{f"{key}.ends": "on-entry" for key in ends}}
    has_exits = any(cell.ends == "on-exit" for cell in ends.values())
    # The table must bear it out, since a misplaced discount gives the same numbers.
    if has_exits and not holds_prizes:
        yield Variant(on_entry)
    elif prizes and holds_prizes and not has_exits:
        yield Variant({f"{key}.ends": "on-exit" for key in prizes})
    if prizes and grid.step_reward and not holds_prizes:
        yield Variant(on_entry | {f"{key}.reward": prize + grid.step_reward for key, prize in prizes.items()})
    free = {f"{key}.reward": 0.0 for key, cell in ends.items() if cell.reward is None}
    if free and grid.step_reward:
        yield Variant(free, is_usual=False)
    for key, cell in cells.items():
        if cell.send_to:
            yield Variant(without_sending(key, cell, ends="on-entry"))
        elif key in prizes and cell.kind == "forbidden" and "S" in grid.map and not grid.slip.left:
            yield Variant({f"{key}.ends": "never", f"{key}.send_to": "S"})
    if not ends:
        yield Variant({"grid.reward_on": "leave" if grid.reward_on == "enter" else "enter"}, is_usual=False)


def _moves(grid: Grid, recording: Recording) -> Iterator[Variant]:
    if grid.edge == "stay" and grid.edge_reward is None:
        yield Variant({"grid.edge": "unavailable"}, is_usual=False)
    if slip := grid.slip.left + grid.slip.right:
        # A program that names the chance of a slip, and never slips, has forgotten to.
        numbers = [site.number for site in recording.sites if site.number]
        is_named = any(same(number, chance) for number in numbers for chance in (slip, slip / 2, 1 - slip))
        yield Variant({"grid.slip.left": 0.0, "grid.slip.right": 0.0}, is_usual=not is_named)
