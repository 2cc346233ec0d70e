"""One run of a learner's program as a trace, so that the tutor can step through it write by write."""

import dataclasses
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from dptui.debug.backups import Checked
from dptui.debug.findings import Findings, Line, Write
from dptui.debug.recording import Recording
from dptui.debug.records import Sweep
from dptui.debug.writes import Writer
from dptui.engine.arrays import Floats, Ints, Mask
from dptui.engine.settings import EVALUATION, POLICY_ITERATION, VALUE_ITERATION
from dptui.engine.step import Step, Writes
from dptui.engine.trace import Recorded
from dptui.scenario.scenario import Scenario
from dptui.tutor.frame import Frame
from dptui.tutor.stepper import Move, Stepper

WRITES_TRIED = 20
ROUNDING = 1e-4  # of a table that is stored rounded


class Position(NamedTuple):
    """Just after `done` writes of the sweep that makes step `number`."""

    number: int
    done: int

    @staticmethod
    def of(frame: Frame) -> "Position":
        if frame.following:
            return Position(frame.following.number, frame.backed_up)
        return Position(frame.step.number, len(frame.step.writes or ()))

    def reach(self, stepper: Stepper) -> Move:
        yield from stepper.go(self.number - bool(self.done))
        if self.done:
            yield from stepper.forward_one_state(self.done)


@dataclass(frozen=True, eq=False)
class ProgramSweep:
    """One recorded sweep. Its writes are indexed in the order in which the program made them."""

    recording: Recording
    checked: Checked
    sweep: Sweep
    number: int  # over all the evaluations of the run
    cells: Ints  # of the program's table
    first_wrong: Write | None  # of the whole program

    @cached_property
    def states(self) -> Ints:
        return np.asarray(self.checked.replay.alignment.states[self.cells])

    @cached_property
    def wrong(self) -> Mask:
        with np.errstate(all="ignore"):
            wrong = (
                self.checked.wrong_cells(self.sweep)
                if self.checked.first_wrong
                else np.zeros_like(self.sweep.changed)
            )
        replay, first = self.checked.replay, self.first_wrong
        if first and replay.reference.ends[first.state]:  # the program updates states where episodes end
            wrong = wrong | (self.sweep.changed & replay.reference.ends[replay.alignment.states])
        return np.asarray(wrong[self.cells] | (self.cells == self._first_wrong_cell))

    @cached_property
    def _first_wrong_cell(self) -> int | None:
        write = self.first_wrong
        if write is None or write.sweep != self.number:
            return None
        return int(self.checked.replay.alignment.cells[write.action or 0, write.state])

    @np.errstate(all="ignore")
    def write(self, index: int) -> Write:
        """Its right value is NaN where it was not checked, as on a cliff."""
        if self.first_wrong and self.cells[index] == self._first_wrong_cell:
            return self.first_wrong
        write = self._writer.write(int(self.cells[index]))
        if self.wrong[index]:
            return dataclasses.replace(write, is_right=False)
        return _as_far_as_known(write, self.checked.replay.is_checked[self.cells[index]])

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self.recording, self.checked, self.sweep, 0, self.number - self.sweep.number)


class ProgramTrace(Recorded):
    """Where the table changes between recorded sweeps, a step without backups makes that change.

    That happens when a program resets its table, and where only a sample of a long run was recorded.
    """

    def __init__(self, findings: Findings, index: int) -> None:
        """`index` is into `findings.runs`."""
        assert findings.details.recording is not None
        self.index, self.run, self._recording = index, findings.runs[index], findings.details.recording
        self._checks = findings.details.groups[index].checks
        self._first_wrong = findings.first_wrong if self.run is findings.run else None
        self.scenario = _scenario_for(self._checks, self.run.holds)
        self.program_sweeps: dict[int, ProgramSweep] = {}  # by step number
        self._jumps: dict[int, int] = {}  # the sweep that each step without backups arrives at
        self._writes: dict[tuple[int, int], Write] = {}
        plan, first = self.scenario.plan, self._checks[0]
        if first.policy is not None:
            taken = first.policy > 0
            weights = None if np.allclose(first.policy, plan.model.weights(taken)) else first.policy
            plan = dataclasses.replace(plan, initial_policy=taken, initial_weights=weights)
        self.plan = plan
        with np.errstate(all="ignore"):  # a wrong program can write anything
            start = self._table(first, first.replay.table.sweeps[0].before)
            super().__init__(plan, start, self._log(start))

    def _log(self, table: Floats) -> Iterator[Writes | Mask]:
        number = earlier_sweeps = 0
        for evaluation, checked in enumerate(self._checks):
            if evaluation and checked.policy is not None:
                number += 1
                yield checked.policy > 0
            for sweep, cells in _cells_written(checked):
                before = self._table(checked, sweep.before)
                if not np.array_equal(before, table, equal_nan=True):
                    number += 1
                    self._jumps[number] = earlier_sweeps + sweep.number - 1
                    yield self._whole(before, checked)
                number += 1
                recorded = ProgramSweep(
                    self._recording, checked, sweep, earlier_sweeps + sweep.number, cells, self._first_wrong
                )
                self.program_sweeps[number], after = recorded, self._table(checked, sweep.after)
                writes = self._in_order(recorded, before, after)
                table = writes.values_after(before) if writes.q is None else writes.q_after(before)
                yield writes
            earlier_sweeps += checked.replay.table.sweeps[-1].number

    def _swept(self, step: Step, writes: Writes) -> Step:
        swept = super()._swept(step, writes)
        if swept.number in self._jumps:
            return replace(swept, sweep=self._jumps[swept.number], backups=step.backups)
        return replace(swept, sweep=self.program_sweeps[swept.number].number)

    def _table(self, checked: Checked, numbers: Floats) -> Floats:
        """V, or Q as [action, state]. An entry that the program does not keep has the problem's own value."""
        alignment, model = checked.replay.alignment, self.plan.model
        kept = alignment.sign * numbers[alignment.cells]
        table = np.where((alignment.cells >= 0) & ~np.isnan(kept), kept, np.nan_to_num(model.held))
        return table[0] if alignment.actions is None else np.where(model.available, table, model.worst)

    def _whole(self, table: Floats, checked: Checked) -> Writes:
        states = np.arange(table.shape[-1])
        if table.ndim == 1:
            return Writes(states, table, in_place=False)
        return Writes(states, self.plan.state_values(table, checked.policy), False, table.T)

    def _in_order(self, recorded: ProgramSweep, before: Floats, after: Floats) -> Writes:
        replay, states = recorded.checked.replay, recorded.states
        if replay.alignment.actions is None:
            return Writes(states, after[states], replay.table.is_in_place)
        # Each write changes one action's entry. The state's other entries are old or new by their own turn.
        turn = np.full(before.shape, len(states))
        turn[replay.alignment.actions[recorded.cells], states] = np.arange(len(states))
        q = np.where(turn[:, states] <= np.arange(len(states)), after[:, states], before[:, states])
        values = self.plan.state_values(q, recorded.checked.policy, states)
        return Writes(states, values, replay.table.is_in_place, q.T)

    def write(self, at: Position) -> Write:
        """The last of the writes that are done at that position."""
        if at not in self._writes:
            self._writes[at] = self.program_sweeps[at.number].write(at.done - 1)
        return self._writes[at]

    def writes_behind(self, at: Position, state: int) -> list[Position]:
        """Those that gave a state what it holds: one for V, and one for each action for Q."""
        latest: dict[int, Position] = {}
        for number, recorded, count in self._recent(at):
            for index in np.flatnonzero(recorded.states[:count] == state).tolist():
                latest[int(recorded.cells[index])] = Position(number, index + 1)
        return sorted(latest.values())

    def wrong_states(self, at: Position) -> Mask:
        """The states that hold a value which was wrong when it was written."""
        alignment = self._checks[0].replay.alignment
        wrong = np.zeros(alignment.cells.shape, bool)
        for _, recorded, count in self._recent(at) if not self.run.is_right else ():
            actions = recorded.checked.replay.alignment.actions
            rows = 0 if actions is None else actions[recorded.cells[:count]]
            wrong[rows, recorded.states[:count]] = recorded.wrong[:count]
        return np.asarray(wrong.any(axis=0))

    def _recent(self, at: Position) -> Iterator[tuple[int, ProgramSweep, int]]:
        """The sweep before, then this one, each with the number of its writes that are done."""
        if at.number not in self._jumps and (earlier := self.program_sweeps.get(at.number - 1)):
            yield at.number - 1, earlier, len(earlier.cells)
        if recorded := self.program_sweeps.get(at.number):
            yield at.number, recorded, at.done

    def next_wrong(self, at: Position, backward: bool = False) -> Position | None:
        numbers = [n for n in self.program_sweeps if (n <= at.number if backward else n >= at.number)]
        way = -1 if backward else 1
        for number in numbers[::way] if not self.run.is_right else ():
            for index in np.flatnonzero(self.program_sweeps[number].wrong).tolist()[::way]:
                found = Position(number, index + 1)
                if found < at if backward else found > at:
                    return found
        return None

    @cached_property
    def first_wrong_at(self) -> Position | None:
        return self.next_wrong(Position(0, 0))

    def improvement_after(self, sweep: int) -> Position | None:
        return next(
            (Position(number, 0) for number in self.improvements if self.sweeps[number] == sweep), None
        )

    def policy_at(self, at: Position) -> Mask | None:
        """The actions are inferred from the backups, so a state whose backups are wrong may have none."""
        number = next((n for n in range(at.number, len(self)) if n in self.program_sweeps), None)
        policy = self.checkpoints[at.number].policy
        checked = self._checks[-1] if number is None else self.program_sweeps[number].checked
        if policy is None or checked.fitting is None or checked.first_wrong is None:
            return policy
        return np.asarray(policy & checked.fitting.any(axis=0))

    @cached_property
    def usual_line(self) -> Line:
        """Where the table is written, for the writes whose own line was not recorded."""
        recorded = next(iter(self.program_sweeps.values()), None)
        lines = (recorded.write(index).line for index in range(len(recorded.cells))) if recorded else ()
        return next(filter(None, itertools.islice(lines, WRITES_TRIED)), self.run.loop)

    def by_state(self, cells: Floats) -> Floats:
        """V from a whole table of the program's."""
        last = self._checks[-1]
        return np.asarray(last.replay.alignment.values(cells, last.policy))

    @property
    def last(self) -> Position:
        return Position(self.latest.number, len(self.latest.writes or ()))


def _as_far_as_known(write: Write, is_checked: bool) -> Write:
    """A write that passed. Its terms may be borrowed from another sweep, and are dropped if they do not add up."""

    def gives_it(values: Iterable[float]) -> bool:
        return any(math.isclose(value, write.yours, rel_tol=ROUNDING, abs_tol=ROUNDING) for value in values)

    yours = write.your_options if gives_it(each.value for each in write.your_options) else ()
    right, values = write.right_options, [each.value for each in write.right_options]
    if not (is_checked and gives_it([float(np.dot(write.policy, values))] if write.policy else values)):
        return dataclasses.replace(write, right=np.nan, is_right=True, right_options=(), policy=None)
    if not yours or (len(yours) == 1 and write.policy is None):  # of q[argmax], only that q is recorded
        right = tuple(dataclasses.replace(each, agrees=True) for each in right)
    return dataclasses.replace(write, is_right=True, your_options=yours, right_options=right)


def _scenario_for(checks: Sequence[Checked], holds: str) -> Scenario:
    """With the program's own algorithm, which decides what the stepping keys and the views do."""
    scenario, follows_policy = checks[-1].replay.reference.scenario, checks[0].policy is not None
    improves = follows_policy and len(checks) > 1
    algorithm: str = (
        POLICY_ITERATION if improves else EVALUATION if follows_policy else VALUE_ITERATION
    ).name
    solver, changes = scenario.spec.solver, {}
    if solver.algorithm != algorithm:
        changes["solver.algorithm"] = algorithm
    if solver.values != holds:
        changes["solver.values"] = holds
    return scenario.changed(changes) if changes else scenario


def _cells_written(checked: Checked) -> Iterator[tuple[Sweep, Ints]]:
    """Each sweep's cells in the order of writing. A cell that is wrongly never written comes last."""
    replay, table = checked.replay, checked.replay.table
    ever_changed = np.any([sweep.changed for sweep in table.sweeps], axis=0)
    is_listed = replay.is_checked | (replay.alignment.is_used & ever_changed)
    # A sweep whose arithmetic was not followed shows only the cells that changed.
    usual = table.written.copy()
    if table.followed:
        usual[:] = False
        usual[list(set.intersection(*(set(sweep.forms or ()) for sweep in table.followed)))] = True
    skipped = (
        checked.wrong_cells(checked.first_wrong.sweep) & ~table.written if checked.first_wrong else False
    )
    usual_order = np.array(checked.in_order(dataclasses.replace(table.sweeps[0], forms=None)))
    for sweep in table.sweeps:
        is_cut_short = sweep is table.sweeps[-1] and checked.loop.ending in ("crashed", "cut")
        written = sweep.written if is_cut_short else sweep.written | usual | skipped
        order = np.array(checked.in_order(sweep)) if sweep.forms else usual_order
        cells = order[(written & is_listed)[order]]
        if len(cells):
            yield sweep, cells
