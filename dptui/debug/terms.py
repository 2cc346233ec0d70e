"""A cell's arithmetic and the model's, in one shape, so that they can be compared term by term."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dptui.debug.alignment import Replay, matching
from dptui.debug.records import Form, Read, Sum, Sweep
from dptui.engine.arrays import Floats

SAME = 1e-6
SENTINEL = 999  # a constant this large stands for infinity
MAX_UNORDERED_ACTIONS = 9
_NO_SUM = Sum(0.0, 0, ())


def same(first: float, second: float) -> bool:
    return bool(abs(first - second) <= SAME * max(1, abs(first)))


@dataclass(frozen=True, eq=False)
class Linear:
    """constant + Σ weight·V(state). Reads of states with a known value are part of the constant."""

    constant: float
    weights: dict[int, float]  # state -1 is a cell that stands for no state
    sites: dict[int, int] = field(
        default_factory=dict
    )  # behind each state's weight, also where it is constant
    source: Sum = _NO_SUM  # for theirs

    def has_weights_of(self, other: "Linear", factor: float = 1.0) -> bool:
        return self.weights.keys() == other.weights.keys() and all(
            same(weight, factor * other.weights[state]) for state, weight in self.weights.items()
        )

    def equals(self, other: "Linear") -> bool:
        return same(self.constant, other.constant) and self.has_weights_of(other)

    def minus(self, other: "Linear") -> dict[int, float]:
        states = self.weights.keys() | other.weights.keys()
        gaps = {state: self.weights.get(state, 0) - other.weights.get(state, 0) for state in states}
        return {state: gap for state, gap in gaps.items() if abs(gap) > SAME}

    def distance(self, other: "Linear") -> float:
        gap = abs(self.constant - other.constant)
        return sum(map(abs, self.minus(other).values())) + (gap / (1 + gap) / 2 if gap < np.inf else 1)

    @cached_property
    def signature(self) -> tuple[object, ...]:
        return round(self.constant, 5), *sorted(
            (state, round(weight, 5)) for state, weight in self.weights.items()
        )

    @property
    def all_sites(self) -> int:
        sites = self.source.sites
        for behind in self.sites.values():
            sites |= behind
        return sites


@dataclass(frozen=True, eq=False)
class Pair:
    """One of their options and the action's that it should equal. Either may be missing."""

    cell: int
    action: int | None
    theirs: Linear | None
    right: Linear | None

    @cached_property
    def agrees(self) -> bool:
        return self.theirs is not None and self.right is not None and self.theirs.equals(self.right)


class Mismatch(NamedTuple):
    cell: int
    state: int
    action: int | None
    theirs: Linear
    right: Linear


def _in_order(theirs: list[Linear], rights: list[Linear]) -> list[int]:
    """Amounts, such as stakes, are tried in order. It may be downwards."""
    orders = list(range(len(rights))), list(range(len(rights)))[::-1]
    return min(
        orders, key=lambda order: sum(a.distance(rights[b]) for a, b in zip(theirs, order, strict=True))
    )


class Comparison:
    """Every cell of one sweep. A sweep that was not followed borrows the forms of those that were."""

    def __init__(self, replay: Replay, sweep: Sweep, policy: Floats | None) -> None:
        self.replay, self.sweep, self.policy = replay, sweep, policy
        self.alignment, self.reference = replay.alignment, replay.reference
        self.forms: dict[int, Form] = sweep.forms or replay.table.forms
        if sweep in replay.table.followed[-1:] and not replay.table.is_staged:
            # A program that stores a value only when it changes shows some cells in early sweeps alone.
            self.forms = self.forms | {
                c: form for c, form in replay.table.forms.items() if not sweep.written[c]
            }
        self._known = np.where(replay.is_fixed, self.reference.fixed, replay.seen(sweep.after, policy))
        self._right: dict[tuple[int, int], Linear] = {}
        self._theirs: dict[int, list[Linear]] = {}
        self._pairs: dict[int, list[Pair]] = {}

    def cells(self) -> Iterator[int]:
        return (cell for cell, form in self.forms.items() if form.sums and self.replay.is_checked[cell])

    def right(self, action: int, state: int) -> Linear:
        if (action, state) not in self._right:
            reference = self.reference
            constant, weights = float(reference.model.rewards[action, state]), {}
            for following, chance in reference.successors(action, state).items():
                if reference.open[following]:
                    weights[following] = reference.gamma * chance
                else:
                    constant += reference.gamma * chance * self._known[following]
            self._right[action, state] = Linear(constant, weights if reference.gamma else {})
        return self._right[action, state]

    def averaged(self, state: int, policy: Floats) -> Linear:
        constant, weights = 0.0, dict[int, float]()
        for action in np.flatnonzero(policy[:, state]).tolist():
            share, right = float(policy[action, state]), self.right(action, state)
            constant += share * right.constant
            for following, weight in right.weights.items():
                weights[following] = weights.get(following, 0) + share * weight
        return Linear(constant, weights)

    def sums(self, cell: int) -> list[Sum]:
        sums = list(self.forms[cell].sums or ()) if cell in self.forms else []
        return (
            sums
            if self.alignment.actions is not None
            else [part for each in sums for part in each.separated()]
        )

    def value_read(self, read: Read) -> float:
        """In the scenario's sign."""
        numbers = (self.sweep.after if read.fresh else self.sweep.before)[
            list(read.cells)
        ] * self.alignment.sign
        return float(
            np.nan_to_num(
                numbers.min() if self.reference.model.minimize else numbers.max(),
                posinf=np.inf,
                neginf=-np.inf,
            )
        )

    def theirs(self, cell: int) -> list[Linear]:
        if cell not in self._theirs:
            self._theirs[cell] = [self.linear(part) for part in self.sums(cell)]
        return self._theirs[cell]

    @cached_property
    def _extra_end(self) -> set[int]:
        """The cells of one more state, where episodes end and the value stays 0."""
        alignment, table = self.alignment, self.replay.table
        cells = np.flatnonzero(alignment.states < 0).tolist()
        is_one_state = len({table.keys[cell][alignment.parts or slice(None)] for cell in cells}) == 1
        is_zero = not np.nan_to_num([table.sweeps[0].before[cells], table.sweeps[-1].after[cells]]).any()
        return set(cells) if is_one_state and is_zero else set()

    def linear(self, part: Sum) -> Linear:
        constant, weights, sites = self.alignment.sign * part.constant, dict[int, float](), dict[int, int]()
        for read in part.reads:
            state = int(self.alignment.states[read.cells[0]])
            if read.cells[0] in self._extra_end:
                continue
            sites[state] = sites.get(state, 0) | read.sites
            if state < 0 or self.reference.open[state]:
                weights[state] = weights.get(state, 0) + read.weight
            else:
                is_fixed = self.replay.is_fixed[state]
                constant += read.weight * (self.value_read(read) if is_fixed else self._known[state])
        return Linear(constant, {state: w for state, w in weights.items() if abs(w) > 1e-12}, sites, part)

    def rights(self, cell: int) -> dict[int | None, Linear]:
        state, actions = int(self.alignment.states[cell]), self.alignment.actions
        if actions is not None:
            return {int(actions[cell]): self.right(int(actions[cell]), state)}
        if self.policy is None:
            offered = np.flatnonzero(self.reference.available[:, state]).tolist()
            return {action: self.right(action, state) for action in offered}
        taken = np.flatnonzero(self.policy[:, state]).tolist()
        return {taken[0] if len(taken) == 1 else None: self.averaged(state, self.policy)}

    def contenders(self, cell: int) -> list[Linear]:
        """Their options, without the constant that a running best started from, or a stake of nothing."""
        theirs, rights = self.theirs(cell), list(self.rights(cell).values())
        if len(theirs) < 2:
            return theirs
        idle = Linear(0, {int(self.alignment.states[cell]): self.reference.gamma})
        waits = [option for option in theirs if option.equals(idle)]
        if (
            len(waits) == 1
            and self.reference.scenario.kind == "gambler"
            and not any(map(idle.equals, rights))
        ):
            theirs = [option for option in theirs if option is not waits[0]]
        constants = [option for option in theirs if not option.source.reads]
        starts = [option for option in constants if not any(map(option.equals, rights))]
        if len(theirs) > len(rights):
            starts = (starts or constants)[:1]
        elif any(not right.weights for right in rights) or len(starts) == len(theirs):
            # A constant may also be a wrong version of an action that ends the episode.
            starts = [
                o for o in starts if abs(o.constant) >= SENTINEL or (o is theirs[0] and self._has_a_start)
            ]
        return [option for option in theirs if option not in starts] or theirs

    @cached_property
    def _has_a_start(self) -> bool:
        """Whether every choice begins with the same constant."""
        firsts = [form.sums[0] for form in self.forms.values() if form.sums and len(form.sums) > 1]
        return len(firsts) > 2 and all(
            not first.reads and first.constant == firsts[0].constant for first in firsts
        )

    @cached_property
    def _usual_actions(self) -> dict[int, list[int]]:
        """For states with as many options as actions: the action that each position usually stands for."""
        votes: dict[int, Floats] = {}
        for cell in self.cells():
            theirs, rights = self.contenders(cell), self.rights(cell)
            if 1 < len(theirs) == len(rights) and self.reference.actions <= MAX_UNORDERED_ACTIONS:
                tally = votes.setdefault(len(theirs), np.zeros((len(theirs), len(theirs))))
                tally -= [[option.distance(right) for right in rights.values()] for option in theirs]
        return {count: matching(tally).tolist() for count, tally in votes.items()}

    def pairs(self, cell: int) -> list[Pair]:
        if cell not in self._pairs:
            self._pairs[cell] = self._paired(cell)
        return self._pairs[cell]

    def _paired(self, cell: int) -> list[Pair]:
        theirs, rights = self.contenders(cell), self.rights(cell)
        actions = list(rights)
        waiting: dict[tuple[object, ...], list[int]] = {}
        for index, right in enumerate(rights.values()):
            waiting.setdefault(right.signature, []).append(index)
        chosen = [(waiting.get(option.signature) or [-1]).pop(0) for option in theirs]
        if -1 in chosen and len(theirs) == len(rights) and len(theirs) in self._usual_actions:
            chosen = self._usual_actions[len(theirs)]
        elif -1 in chosen and len(theirs) == len(rights) and self.reference.problem.arrows is None:
            chosen = _in_order(theirs, list(rights.values()))
        rows = [row for row, index in enumerate(chosen) if index < 0]
        columns = [index for index in range(len(actions)) if index not in chosen]
        if rows and columns:
            gaps = np.array(
                [[theirs[row].distance(rights[actions[column]]) for column in columns] for row in rows]
            )
            for row, column in zip(rows, matching(-gaps).tolist(), strict=True):
                chosen[row] = columns[column] if column >= 0 else -1
        pairs = [
            Pair(cell, actions[index], option, rights[actions[index]])
            if index >= 0
            else Pair(cell, None, option, None)
            for option, index in zip(theirs, chosen, strict=True)
        ]
        if len(theirs) == 1 and not self.forms[cell].chose and self.replay.table.looks_up:
            return pairs
        return pairs + [
            Pair(cell, a, None, rights[a]) for index, a in enumerate(actions) if index not in chosen
        ]

    def differs_harmlessly(self, cell: int) -> bool:
        """Whether it only adds actions that are never better, or leaves out those that bump into something."""
        odd = [pair for pair in self.pairs(cell) if not pair.agrees]
        if not odd or any(pair.theirs and pair.right for pair in odd) or not self.forms[cell].chose:
            return False
        reference, state = self.reference, int(self.alignment.states[cell])
        sign, optimum = reference.model.sign, reference.optimum
        for pair in odd:
            option = pair.theirs or pair.right
            assert option is not None
            q = option.constant + sum(weight * optimum[other] for other, weight in option.weights.items())
            if pair.theirs:
                total = sum(read.weight for read in option.source.reads)
                is_an_action = same(total, reference.gamma) and min(option.weights, default=0) >= 0
                if not is_an_action or not sign * (q - optimum[state]) <= SAME:
                    return False
            elif option.weights.keys() != {state} or same(q, optimum[state]):
                return False
        values = [self.value(option) for option in self.theirs(cell)]
        return same(self.alignment.sign * self.sweep.after[cell], sign * max(sign * q for q in values))

    def walks_on_from(self, state: int) -> bool:
        """Whether their moves from a state lead to several others, so that it neither ends nor sends back."""
        cells = np.flatnonzero(self.alignment.states == state).tolist()
        reached = {other for cell in cells for option in self.theirs(cell) for other in option.weights}
        return len(reached - {state}) > 1

    def value(self, option: Linear) -> float:
        """Of one of their options, with the values that the program read."""
        reads = sum(read.weight * self.value_read(read) for read in option.source.reads)
        return self.alignment.sign * option.source.constant + reads

    @cached_property
    def mismatches(self) -> list[Mismatch]:
        return [
            Mismatch(pair.cell, int(self.alignment.states[pair.cell]), pair.action, pair.theirs, pair.right)
            for pair in self.all_pairs()
            if pair.theirs and pair.right and not pair.agrees
        ]

    def all_pairs(self) -> list[Pair]:
        return [pair for cell in self.cells() for pair in self.pairs(cell)]
