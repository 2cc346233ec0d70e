"""Turns the loops of a recording into runs of algorithms, with every backup checked against one scenario."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dptui.debug import parameters, sizes
from dptui.debug.alignment import Alignment, Replay, align, plainest
from dptui.debug.backups import Checked, check
from dptui.debug.findings import Parameter, RunSummary
from dptui.debug.recording import Recording
from dptui.debug.records import Loop, Rounds, Table
from dptui.debug.reference import Reference
from dptui.engine.settings import EVALUATION, POLICY_ITERATION, VALUE_ITERATION, Method

UNFOLLOWED_FIT = 0.5  # needed of a table that was not seen to feed itself
MAX_TERMS_CHECKED = 5_000_000  # in one loop
MAX_CHECKED_LOOPS = 80  # of one series; the first and the last


@dataclass(frozen=True, eq=False)
class Group:
    """One run of an algorithm: a loop, or all the evaluations of a policy iteration."""

    method: Method
    checks: tuple[Checked, ...]
    rounds: Rounds | None = None
    parameters: tuple[Parameter, ...] = ()
    evaluations: int = 1
    sweeps: int = 0

    @property
    def is_in_place(self) -> bool:
        """A loop that starts at its fixed point does not show it."""
        followed = [checked.replay.table for checked in self.checks if checked.replay.table.forms]
        last = self.checks[-1]
        return (
            any(table.is_in_place for table in followed)
            if followed
            else last.order(last.replay.table.sweeps[0]) is not None
        )

    def summary(self, recording: Recording, is_right: bool) -> RunSummary:
        last = self.checks[-1]
        table, alignment = last.replay.table, last.replay.alignment
        return RunSummary(
            algorithm=self.method.name,
            table=table.name,
            holds="v" if alignment.actions is None else "q",
            update="solve"
            if last.loop.ending == "solved"
            else "in-place"
            if self.is_in_place
            else "two-arrays",
            sweeps=self.sweeps,
            evaluations=self.evaluations,
            loop=recording.sites[last.loop.site].place,
            layout=alignment.layout,
            keys=table.keys,
            states=alignment.states,
            values=alignment.values(table.sweeps[-1].after, last.policy),
            is_right=is_right,
        )


def series(recording: Recording) -> list[list[Loop]]:
    """Loops in the same place, within the same outer loop. Those that might not sweep count only if none does."""
    loops = [loop for loop in recording.loops if not _samples(loop)]
    loops = [
        loop for loop in loops if loop.is_certain or len(loop.tables[0].sweeps) > 1 or len(loops) == 1
    ] or loops
    found: dict[object, list[Loop]] = {}
    for position, (_, same_place) in enumerate(
        itertools.groupby(loops, lambda loop: (loop.site, loop.around))
    ):
        for loop in same_place:
            found.setdefault(position if loop.around is None else (loop.site, loop.around), []).append(loop)
    return list(found.values())


def _samples(loop: Loop) -> bool:
    """Whether it writes a few cells, and other ones each time, as learning from episodes does."""
    table = loop.tables[0]
    written = [frozenset(sweep.forms or ()) for sweep in table.followed]
    is_sparse = len(set(written)) == len(written) > 1 and max(map(len, written)) < 0.8 * table.written.sum()
    keeps_most = [
        sum(r.weight for r in form.sums[0].reads if r.cells == (cell,))
        for cell, form in table.forms.items()
        if form.sums
    ]
    return is_sparse and bool(keeps_most) and min(keeps_most) > 0


def aligned(
    loops: Sequence[Loop], reference: Reference, mirrors: bool = False
) -> tuple[str, Alignment] | None:
    """The variable that fits best, and how. It is judged by the loop with the most to show."""
    followed = [loop for loop in loops if loop.tables[0].forms] or loops
    richest = max(
        followed[::-1], key=lambda loop: np.count_nonzero(np.nan_to_num(loop.tables[0].sweeps[-1].after))
    )
    best: tuple[str, Alignment] | None = None
    for table in _distinct(richest.tables):
        alignment = align(table, reference, mirrors)
        if alignment and (richest.is_certain or _is_likely(richest, table, alignment)):
            if best is None or alignment.fit > best[1].fit + 0.05:
                best = table.name, alignment
            if alignment.fit > 0.999:
                break
    return best


def _is_likely(loop: Loop, table: Table, alignment: Alignment) -> bool:
    """Of a table that was not seen to feed itself. Policy iteration's own loop rewrites many such."""
    if table.forms:
        return bool(loop.tests) or not loop.decides or alignment.fit >= (1 + UNFOLLOWED_FIT) / 2
    return alignment.fit >= UNFOLLOWED_FIT


def _distinct(tables: Sequence[Table]) -> Iterator[Table]:
    """After `V = new_V`, both names hold the same table. If the loop ends before that, only one has the last sweep."""
    tables = [table for table in tables if not _is_a_history(table, tables)]
    first = tables[0]
    if not np.nan_to_num(first.sweeps[0].before).any() and not first.sweeps[-1].written.any():
        tables = sorted(tables, key=lambda table: not table.sweeps[-1].written.any())
    for index, table in enumerate(tables):
        if not any(
            np.array_equal(table.sweeps[-1].after, other.sweeps[-1].after, equal_nan=True)
            for other in tables[:index]
        ):
            yield table


def _is_a_history(table: Table, tables: Sequence[Table]) -> bool:
    """Copies of a smaller table, kept for a plot: each sweep fills new cells. They could pass for a Q table."""
    is_larger = any(other.reads and 2 * len(other.keys) <= len(table.keys) for other in tables)
    writes = np.sum([sweep.written for sweep in table.sweeps], axis=0)
    return is_larger and len(table.sweeps) > 1 and bool(writes.max() <= 1)


class Grouper:
    """`fitted` is what an earlier judgement of the same program found, and stops any further fitting."""

    def __init__(
        self, recording: Recording, reference: Reference, method: Method | None, may_fit: bool, mirrors: bool
    ) -> None:
        self._recording, self._reference, self._method = recording, reference, method
        self._may_fit, self._mirrors = may_fit, mirrors
        self._series = series(recording)
        self._resized: tuple[Parameter, ...] = ()  # of the loops in hand
        self.unaligned: list[Loop] = []

    def groups(self) -> list[Group]:
        groups = []
        for loops in self._series:
            found, self._resized = aligned(loops, self._reference, self._mirrors), ()
            if self._may_fit and (resized := sizes.fit_size(self._recording, loops[0], self._reference)):
                found, self._resized = aligned(loops, resized[0]), resized[1]
            if found is None:
                self.unaligned += [loop for loop in loops[:1] if _is_backup(loop)]
            elif self._is_iteration(loops):
                groups.append(self._group(loops, *found, iterates=True))
            else:
                groups += [self._group([loop], *found, iterates=False) for loop in _thinned(loops)]
        return [group for group in groups or self._by_shape_alone() if group.checks]

    def _by_shape_alone(self) -> list[Group]:
        """A bug can be so bad that no backup agrees. A table that is tested for convergence is still the table."""
        for loops in self._series[::-1]:
            is_tested = any(test.measured is not None for test in loops[0].tests)
            for table in _distinct(loops[0].tables) if is_tested and loops[0].ending != "endless" else ():
                if alignment := plainest(table, self._reference):
                    self.unaligned, self._resized = [], ()
                    return [self._group(loops[:1], table.name, alignment, iterates=False)]
        return []

    def _is_iteration(self, loops: Sequence[Loop]) -> bool:
        """Evaluations with a choice of actions between them."""
        rounds = self._recording.rounds.get(loops[0].around or -1)
        decides = any(loop.decides for loop in loops[: max(len(loops) - 1, 1)]) or not loops[0].is_certain
        decides |= (
            len(loops) > 1 and rounds is not None and not loops[1].tables[0].forms
        )  # it was not followed
        if loops[0].tables[0].chooses:
            return rounds is not None and rounds.only_counts and len(loops) > 1 and decides
        if rounds is not None and rounds.only_counts and loops[-1].ending in ("endless", "cut", "crashed"):
            return True
        return decides and (rounds is not None or len(loops) > 2 or self._method is POLICY_ITERATION)

    def _group(self, loops: Sequence[Loop], name: str, alignment: Alignment, iterates: bool) -> Group:
        checks = self._checks(loops, name, alignment)
        changed: tuple[Parameter, ...] = ()
        wrong = next((checked for checked in checks if checked.first_wrong or checked.latent), None)
        if wrong and self._may_fit and wrong.replay.table.forms:
            subject = max(
                [c for c in checks if c.replay.table.forms][::-1], key=lambda c: len(c.replay.table.links)
            )
            if fitted := parameters.fit(
                self._recording, subject, len(self._series) > 1 or len(self._series[0]) > len(loops)
            ):
                refitted = self._checks(loops, name, replace(alignment, reference=fitted[0]))
                if not any(
                    new.first_wrong and not old.first_wrong
                    for old, new in zip(checks[:3], refitted, strict=False)
                ):
                    checks, changed = refitted, fitted[1]
        other = sizes.fit_horizon(self._recording, checks[-1]) or sizes.fit_no_future(checks[0])
        if self._may_fit and other:
            changed += (other,)
            reference = Reference(checks[-1].replay.reference.scenario.changed({other.key: other.yours}))
            checks = self._checks(loops, name, replace(alignment, reference=reference))
        changed = (*self._resized, *changed)
        method = VALUE_ITERATION if all(checked.policy is None for checked in checks) else EVALUATION
        if (iterates and method is EVALUATION) or checks[-1].is_improving:
            method = POLICY_ITERATION
        sweeps = sum(loop.tables[0].sweeps[-1].number for loop in loops)
        rounds = self._recording.rounds.get(loops[0].around or -1) if iterates else None
        return Group(method, tuple(checks), rounds, changed, len(loops), sweeps)

    def _checks(self, loops: Sequence[Loop], name: str, alignment: Alignment) -> list[Checked]:
        takes_best = (
            None if self._method is None or len(self._series) > 1 else self._method is VALUE_ITERATION
        )
        checks = []
        for loop in _thinned(loops):
            table = next((table for table in loop.tables if table.name == name), loop.tables[0])
            own = alignment if table.keys == alignment.keys else _rekeyed(alignment, table)
            checks.append(check(loop, Replay(own, _affordable(table, own.reference)), takes_best))
        return checks


def _affordable(table: Table, reference: Reference) -> Table:
    """Of a large model's sweeps, only the first and the last are checked."""
    count = max(MAX_TERMS_CHECKED // max(len(reference.pair), 1), 2)
    return (
        table
        if len(table.sweeps) <= count
        else replace(table, sweeps=(*table.sweeps[: count - 1], table.sweeps[-1]))
    )


def _thinned(loops: Sequence[Loop]) -> Sequence[Loop]:
    half = MAX_CHECKED_LOOPS // 2
    return loops if len(loops) <= MAX_CHECKED_LOOPS else [*loops[: 3 * half // 2], *loops[-half // 2 :]]


def _rekeyed(alignment: Alignment, table: Table) -> Alignment:
    """The same alignment, for a dict whose keys came in another order."""
    position = {key: cell for cell, key in enumerate(alignment.keys)}
    cells = np.array([position.get(key, -1) for key in table.keys])
    actions = None if alignment.actions is None else alignment.actions[cells]
    return replace(
        alignment, keys=table.keys, states=np.where(cells >= 0, alignment.states[cells], -1), actions=actions
    )


def _is_backup(loop: Loop) -> bool:
    """Whether its cells are computed from other cells, unlike counts of visits."""
    links = loop.tables[0].links
    return loop.is_certain and bool((links[:, 0] != links[:, 1]).any())
