"""Which state, and which action, each cell of a program's table stands for.

Every layout is tried, and the one under which the most backups agree with the model wins. Names play no part.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from dptui.debug.layouts import layouts
from dptui.debug.records import Key, Sweep, Table
from dptui.debug.reference import Reference
from dptui.engine.arrays import Floats, Ints, Mask

PERFECT_FIT = 0.999
UNUSUAL = 0.03  # how much better another layout must fit than the plain one
UNUSUAL_BY_NUMBERS = 0.15  # the same where no reads were seen, since numbers can agree by chance
_HANDICAPS = {"as-is": 0.0, "reordered": 0.25}  # a wrong program on three states fits some order or other
LEAST_FIT = 0.2
LEAST_USED = 0.9  # of the cells of a table that is aligned by its shape alone
SETTLING = 100  # how many times closer to its value a terminal state must end than it began


@dataclass(frozen=True, eq=False)
class Alignment:
    reference: Reference
    keys: tuple[Key, ...]
    layout: str
    states: Ints  # by cell; -1 for padding
    actions: Ints | None = None  # by cell, for a Q table; -1 for none
    sign: int = 1  # -1 if the program keeps costs where the scenario has rewards, or the reverse
    parts: slice | None = None  # of a Q table's keys, those that name the state
    fit: float = 0.0  # from 0 to 1

    @cached_property
    def is_used(self) -> Mask:
        """Cells that stand for a state, and for an action on offer there."""
        used = self.states >= 0
        if self.actions is None:
            return used
        return np.asarray(used & (self.actions >= 0) & self.reference.available[self.actions, self.states])

    @cached_property
    def is_checked(self) -> Mask:
        return np.asarray(self.is_used & self.reference.matters[self.states])

    @cached_property
    def cells(self) -> Ints:
        """[action, state] → cell, or -1. A V table has one row."""
        cells = np.full((1 if self.actions is None else self.reference.actions, self.reference.size), -1)
        used = np.flatnonzero(self.is_used)
        cells[0 if self.actions is None else self.actions[used], self.states[used]] = used
        return cells

    def values(self, numbers: Floats, policy: Floats | None = None) -> Floats:
        """Their table by state, in the scenario's sign. NaN where it holds nothing."""
        return self.reduced(np.where(self.cells >= 0, self.sign * numbers[self.cells], np.nan), policy)

    def reduced(self, rows: Floats, policy: Floats | None) -> Floats:
        if self.actions is None:
            return np.asarray(rows[0])
        if policy is None:
            return np.asarray((np.fmin if self.reference.model.minimize else np.fmax).reduce(rows, axis=0))
        return np.where(np.isnan(rows).all(axis=0), np.nan, np.nansum(rows * policy, axis=0))


class Replay:
    """The right backup of each cell, from the values that the program itself had at that moment."""

    def __init__(self, alignment: Alignment, table: Table) -> None:
        self.alignment, self.table, self.reference = alignment, table, alignment.reference
        reference = self.reference
        last = np.nan_to_num(alignment.values(table.sweeps[-1].after))
        # A program may pay an exit's reward on the way in, and leave the exit's own cell at 0.
        self.is_fixed = reference.ends | (reference.exits & ~last[reference.exits].any())
        # An end may start anywhere, if the sweeps themselves bring it to its value.
        first = np.nan_to_num(alignment.values(table.sweeps[0].before))
        is_brought = SETTLING * np.abs(last - reference.fixed) < np.abs(first - reference.fixed)
        self.is_fixed &= ~(reference.ends & is_brought)
        self.is_checked = alignment.is_checked & ~self.is_fixed[alignment.states]
        self._known: dict[tuple[Sweep, bytes | None], Floats] = {}
        self._fresh: tuple[Any, ...] = ()  # an order, and the terms that read new values under it

    def seen(self, numbers: Floats, policy: Floats | None = None) -> Floats:
        """The values that a right backup would read."""
        values = self.alignment.values(numbers, policy)
        return np.where(self.is_fixed, self.reference.fixed, np.where(np.isnan(values), 0, values))

    def q(self, sweep: Sweep, order: Floats | None, policy: Floats | None = None) -> Floats:
        """[action, state]. In place, `order` has the time at which each cell is written."""
        if self.alignment.actions is not None:
            return self._q_from_q(sweep, order, policy)
        key = sweep, None if order is None else order.tobytes()
        if key not in self._known:
            self._known[key] = self._q_from_v(sweep, order)
        return self._known[key]

    def _q_from_v(self, sweep: Sweep, order: Floats | None) -> Floats:
        """The backup of the old values, plus what the newer ones add to it."""
        reference, old = self.reference, self.seen(sweep.before)
        q = reference.q(old)
        if order is None:
            return q
        if not self._fresh or not np.array_equal(self._fresh[0], order):
            times = order[self.alignment.cells[0]]
            fresh = np.flatnonzero(times[reference.next] < times[reference.state])
            self._fresh = order, reference.pair[fresh], reference.next[fresh], reference.chance[fresh]
        _, pairs, following, chances = self._fresh
        gains = reference.gamma * (self.seen(sweep.after) - old)
        return np.asarray(q + np.bincount(pairs, chances * gains[following], q.size).reshape(q.shape))

    def _q_from_q(self, sweep: Sweep, order: Floats | None, policy: Floats | None) -> Floats:
        reference, alignment = self.reference, self.alignment
        old = self.seen(sweep.before, policy)
        q = reference.q(old)
        if order is None:
            return q
        sources, readers = (
            alignment.cells[:, reference.next],
            alignment.cells[reference.action, reference.state],
        )
        numbers = np.where(order[sources] < order[readers], sweep.after[sources], sweep.before[sources])
        numbers = np.where(sources >= 0, alignment.sign * numbers, np.nan)
        new = alignment.reduced(numbers, None if policy is None else policy[:, reference.next])
        gains = np.where(self.is_fixed[reference.next] | np.isnan(new), 0, new - old[reference.next])
        added = np.bincount(reference.pair, reference.gamma * reference.chance * gains, q.size)
        return np.asarray(q + added.reshape(q.shape))

    def expected(self, q: Floats, policy: Floats | None) -> Floats:
        """By cell, in the scenario's sign."""
        alignment = self.alignment
        if alignment.actions is None:
            return np.asarray(self.reference.backed_up(q, policy)[alignment.states])
        return np.asarray(q[alignment.actions, alignment.states])

    def order(self, sweep: Sweep) -> Floats | None:
        """When each cell is written, going by this sweep or else the last that was followed. None for two arrays."""
        if self.reference.plan.horizon:
            return None
        return _times(sweep) if sweep.forms and self.table.is_in_place else self._usual_order

    @cached_property
    def _usual_order(self) -> Floats | None:
        return _times(self.table.followed[-1]) if self.table.is_in_place else None

    def orders(self, sweep: Sweep) -> Iterator[Floats | None]:
        """The likeliest first."""
        order = self.order(sweep)
        yield order
        if order is not None:
            yield None
        if not self.table.is_staged and not self.reference.plan.horizon:
            forwards = np.arange(len(sweep.after), dtype=float)
            yield from (forwards, -forwards)


def _times(sweep: Sweep) -> Floats:
    """A cell that was set to a constant has no time of its own, and is taken to follow the cell before it."""
    times = np.zeros(len(sweep.after))
    for cell, form in (sweep.forms or {}).items():
        times[cell] = form.time
    latest = np.maximum.accumulate(np.where(times > 0, np.arange(len(times)), 0))
    return np.where(times > 0, times, times[latest] + 0.5)


def align(table: Table, reference: Reference, mirrors: bool = False) -> Alignment | None:
    """The best fit. `mirrors` allows an upside-down map even where the map looks the same either way up."""
    best: Alignment | None = None
    best_score = LEAST_FIT
    unusual = UNUSUAL if len(table.links) else UNUSUAL_BY_NUMBERS
    for alignment in _candidates(table, reference):
        if not mirrors and _hides_a_mirror(alignment):
            continue
        fit = _fit(alignment, table)
        if fit >= PERFECT_FIT:
            return replace(alignment, fit=fit)
        if (score := fit - _HANDICAPS.get(alignment.layout, unusual)) > best_score + 1e-9:
            best, best_score = replace(alignment, fit=fit), score
    return best


def plainest(table: Table, reference: Reference) -> Alignment | None:
    """The plain layout, if the table has a cell for each state and few others, whatever its numbers are."""
    for name, states in layouts(table.keys, reference):
        covered = np.isin(np.flatnonzero(reference.open & reference.matters), states).all()
        if name == "as-is" and covered and (states >= 0).mean() > LEAST_USED:
            return Alignment(reference, table.keys, name, states)
    return None


def _hides_a_mirror(alignment: Alignment) -> bool:
    """On such a map, a wind that blows the wrong way would pass as another layout."""
    problem = alignment.reference.problem
    if alignment.layout != "flipped" or len(problem.shape) != 2:
        return False
    kinds = problem.kinds.reshape(problem.shape)
    return bool((kinds == kinds[::-1]).all())


def _candidates(table: Table, reference: Reference) -> Iterator[Alignment]:
    last = table.sweeps[-1].after
    found = [
        Alignment(reference, table.keys, name, states) for name, states in layouts(table.keys, reference)
    ]
    yield from found
    for alignment in _q_candidates(table, reference):
        found.append(alignment)
        yield _with_actions(alignment, table)
    # Costs for rewards. A program that merely has the wrong sign takes the wrong end, and does not fit.
    rewards = reference.model.rewards[reference.available]
    if (rewards.max() <= 0 and np.nansum(last) > 0) or (
        rewards.min() >= 0 > np.nansum(last) and reference.model.minimize
    ):
        for alignment in found:
            flipped = replace(alignment, sign=-1)
            flipped = flipped if flipped.actions is None else _with_actions(flipped, table)
            if table.chooses and _agreement(Replay(flipped, table), only_best=True) > 0.999:
                yield flipped


def _q_candidates(table: Table, reference: Reference) -> Iterator[Alignment]:
    """With `actions` numbered as the program's own labels, for now."""
    width = max(map(len, table.keys))
    splits = [(slice(0, count), slice(count, None)) for count in range(1, width)]
    for state_part, action_part in splits + [(second, first) for first, second in splits]:
        labels = {
            label: number for number, label in enumerate(dict.fromkeys(k[action_part] for k in table.keys))
        }
        names = {name: number for number, name in enumerate(dict.fromkeys(k[state_part] for k in table.keys))}
        if not 1 < len(labels) <= max(2 * reference.actions + 2, 6) or () in names:
            continue
        actions = np.array([labels[key[action_part]] for key in table.keys])
        positions = np.array([names[key[state_part]] for key in table.keys])
        for name, states in layouts(list(names), reference):
            yield Alignment(reference, table.keys, name, states[positions], actions, parts=state_part)


def _with_actions(alignment: Alignment, table: Table) -> Alignment:
    """Match the program's labels with the actions whose q and successors they share."""
    reference, states, labels = alignment.reference, alignment.states, alignment.actions
    assert labels is not None
    votes = np.zeros((labels.max() + 1, reference.actions))
    used = np.flatnonzero((states >= 0) & reference.open[states] & table.written)
    for cell in used[:: len(used) // 400 + 1]:
        form = table.forms.get(int(cell))
        reads = {int(states[read.cells[0]]) for part in (form and form.sums) or () for read in part.reads}
        theirs = {state for state in reads if reference.open[state]}
        for action in np.flatnonzero(reference.available[:, states[cell]]).tolist() if form else ():
            ours = {state for state in reference.successors(action, states[cell]) if reference.open[state]}
            votes[labels[cell], action] += len(ours & theirs) / len(ours | theirs) if ours | theirs else 1
    for sweep in _sample(table):
        values = np.full(reference.size + 1, np.nan)
        best = np.fmin if reference.model.minimize else np.fmax
        best.at(values, states[used], alignment.sign * sweep.before[used])
        q = reference.q(np.where(reference.open, np.nan_to_num(values[:-1]), reference.fixed))
        agrees = np.abs(q[:, states[used]] - alignment.sign * sweep.after[used]) < 1e-3
        np.add.at(votes, labels[used], agrees.T / 2)
    actions = matching(votes)[labels]
    is_exit = (states >= 0) & reference.exits[states] & (reference.available.sum(axis=0)[states] == 1)
    return replace(alignment, actions=np.where(is_exit, reference.available.argmax(axis=0)[states], actions))


def matching(votes: Floats) -> Ints:
    """A different column for each row, or -1, taking the most votes first. Ties keep the order."""
    rows, columns = np.indices(votes.shape)
    votes = votes - 1e-9 * np.abs(rows - columns)
    chosen = np.full(len(votes), -1)
    for _ in range(min(votes.shape)):
        row, column = np.unravel_index(votes.argmax(), votes.shape)
        chosen[row] = column
        votes[row], votes[:, column] = -np.inf, -np.inf
    return chosen


def _sample(table: Table) -> list[Sweep]:
    last = len(table.sweeps) - 1
    return [table.sweeps[index] for index in sorted({0, min(1, last), min(4, last), last})]


def _fit(alignment: Alignment, table: Table) -> float:
    """How well the cells written, the cells read, the rewards and the numbers agree with the model."""
    numbers = _agreement(Replay(alignment, table))
    if not table.forms:
        return numbers if np.nan_to_num(table.sweeps[-1].after).any() else 0.0
    covered = _coverage(alignment, table)
    if not len(table.links):
        return (numbers + covered) / 2
    moves = _shared_moves(alignment, table)
    if numbers == 1 and min(covered, moves) > 0.95 and np.nan_to_num(table.sweeps[-1].after).any():
        return 1.0
    return 0.35 * moves + 0.1 * numbers + 0.2 * covered + 0.34 * _shared_rewards(alignment, table)


def _coverage(alignment: Alignment, table: Table) -> float:
    """The share of states that are backed up, among those that should be or are."""
    reference, states = alignment.reference, alignment.states
    is_backed_up = np.isin(np.arange(len(states)), table.links[:, 0])
    written = np.isin(np.arange(reference.size), states[table.written])
    wanted = reference.open & reference.matters
    strays = np.count_nonzero(is_backed_up & (states < 0)) / len(alignment.cells)
    return float(np.count_nonzero(written & wanted) / (np.count_nonzero(wanted) + strays or 1))


def _shared_moves(alignment: Alignment, table: Table) -> float:
    """The share of reads that are of a state which some action leads to."""
    reference = alignment.reference
    readers, sources = alignment.states[table.links.T]
    kept = (
        (readers >= 0)
        & (sources >= 0)
        & (reference.open & reference.matters)[readers]
        & reference.open[sources]
    )
    codes = np.unique(readers[kept] * reference.size + sources[kept])
    is_shared = np.isin(codes, reference.links)
    is_counted = is_shared | (codes % (reference.size + 1) != 0)  # staying put may be on offer
    return float(is_shared[is_counted].mean()) if is_counted.any() else 0.0


def _shared_rewards(alignment: Alignment, table: Table) -> float:
    """The share of constants that are the reward of some action in their state, or the mean of them."""
    reference = alignment.reference
    cells, constants = table.constants
    states = alignment.states[cells]
    rewards = np.where(reference.available, reference.model.rewards, np.nan)
    rewards = np.vstack([rewards, (reference.uniform * np.nan_to_num(rewards)).sum(axis=0)])
    is_shared = np.asarray(reference.close(rewards[:, states], alignment.sign * constants).any(axis=0))
    return float(is_shared[states >= 0].mean()) if (states >= 0).any() else 0.0


def _agreement(replay: Replay, only_best: bool = False) -> float:
    """The share of sampled backups that are right for some algorithm."""
    alignment, table = replay.alignment, replay.table
    right = total = 0
    for sweep in _sample(table):
        counted = replay.is_checked & table.written
        order = replay.order(sweep)
        if not table.forms:
            order = max(
                replay.orders(sweep), key=lambda order: _agrees(replay, sweep, order, only_best).sum()
            )
        agrees = _agrees(
            replay,
            sweep,
            order,
            only_best or ((table.chooses or table.looks_up) and alignment.actions is None),
        )
        right, total = right + int((agrees & counted).sum()), total + int(counted.sum())
    return right / total if total else float(bool(table.forms))


def _agrees(replay: Replay, sweep: Sweep, order: Floats | None, only_best: bool) -> Mask:
    reference, alignment = replay.reference, replay.alignment
    theirs, q = alignment.sign * sweep.after, replay.q(sweep, order)
    agrees = reference.close(replay.expected(q, None), theirs)
    if only_best:
        return agrees
    if alignment.actions is None:
        agrees |= reference.close(q[:, alignment.states], theirs).any(axis=0)
    for policy in (reference.uniform, reference.given_policy):
        q = q if alignment.actions is None else replay.q(sweep, order, policy)
        agrees |= reference.close(replay.expected(q, policy), theirs)
    return agrees
