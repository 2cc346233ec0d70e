"""Ways to store p(s′, r | s, a). Each gives the backup its Σ p·W(s′), and nothing more."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import zip_longest
from math import isfinite, prod
from typing import Protocol

import numpy as np

from dptui.engine.arrays import Floats, Ints, Mask, States, Weights, largest, ranges
from dptui.engine.slices import by_slices
from dptui.engine.terms import END, Terms

# Maps W (one number per state, then a 0 for END) to a new [action, state] table of Σ p·W(s′).
Expectation = Callable[[Floats], Floats]
Slots = Ints | None  # for each state and then END, its place in W; None where they are in order
Lotteries = Sequence[Sequence[tuple[int, float, int]]]  # per action: (move, probability, tag)

SPARSE_MATRIX_TERMS = 20_000  # below this many terms, SciPy costs more to import than it saves
FEW_TERMS = 500  # in a block this small, a call to SciPy costs more than it saves
DENSE_SHARE = 0.25  # of a matrix; a dense product takes about a fifth of the time for each entry
DENSE_FROM = 20  # states
WIDE_BLOCK = 2_000  # states; from here, arithmetic costs more than the calls that ask for it


class Dynamics(Protocol):
    """A state with no action leads only to END."""

    def terms(self, states: Ints) -> Terms:
        """The outcomes of these states, in order of state."""

    def expectation(self, states: States, actions: int, slots: Slots) -> Expectation:
        """Prepared for these states and the first `actions` actions."""

    def following(self, weights: Weights) -> "Dynamics":
        """One action per state: the mix of the original ones that `weights` gives."""

    def expected_rewards(self) -> Floats: ...

    def largest_reward(self) -> float: ...


def in_table(next_states: Ints, size: int, slots: Slots) -> Ints:
    """Where W holds each of these states."""
    index = next_states.astype(np.intp, order="C")
    np.putmask(index, index == END, size)
    return index if slots is None else slots.take(index)


def _gather(next_states: Ints, size: int, slots: Slots) -> Expectation:
    index = in_table(next_states, size, slots)
    # "wrap" is the quickest bounds check, but only while no index needs wrapping.
    return lambda table: table.take(index, None, None, "wrap")


def averaged(expect: Expectation, weights: Floats) -> Expectation:
    """One row: each state's own weighted sum of the rows of `expect`."""
    weights, ones = np.ascontiguousarray(weights), np.ones((1, len(weights)))

    if weights.shape[1] >= WIDE_BLOCK:
        return lambda table: np.einsum("ms,ms->s", expect(table), weights)[None]

    def average(table: Floats) -> Floats:
        rows = expect(table)
        rows *= weights
        return ones.dot(rows)  # type: ignore[no-any-return]

    return average


def _mixed(read: Expectation, mix: Floats) -> Expectation:
    """`mix @ read(table)`, with the actions at either end that make one certain move left out of the product."""
    chancy = np.flatnonzero(mix.max(axis=1) != 1)
    actions = slice(chancy[0], chancy[-1] + 1) if len(chancy) else slice(0, len(mix))
    used = np.flatnonzero(mix[actions].any(axis=0))
    moves = slice(used[0], used[-1] + 1)
    chances = mix[actions, moves].copy()
    certain = [
        (action, row.argmax()) for action, row in enumerate(mix) if action not in range(len(mix))[actions]
    ]

    def expect(table: Floats) -> Floats:
        reached = read(table)
        mixed = np.empty((len(mix), reached.shape[1]))
        np.matmul(chances, reached[moves], mixed[actions])
        for action, move in certain:
            mixed[action] = reached[move]
        return mixed

    return expect


@dataclass(frozen=True, eq=False)
class Moves:
    """A few certain moves from every state; an action is a lottery over them. Suits grids."""

    next: Ints  # [move, state]
    reward: Floats  # [move, state]
    lotteries: Lotteries

    @cached_property
    def mix(self) -> Floats:
        mix = np.zeros((len(self.lotteries), len(self.next)))
        for action, lottery in enumerate(self.lotteries):
            for move, probability, _ in lottery:
                mix[action, move] += probability
        return mix

    @cached_property
    def is_certain(self) -> bool:
        return len(self.lotteries) == len(self.next) and all(
            len(lottery) == 1 and lottery[0][:2] == (action, 1)
            for action, lottery in enumerate(self.lotteries)
        )

    @cached_property
    def _draws(self) -> tuple[Ints, Floats]:
        """The lotteries as [outcome, action] tables of moves and probabilities, padded with zeros."""
        padded = np.array(list(zip_longest(*self.lotteries, fillvalue=(0, 0, 0))), float)
        return padded[..., 0].astype(np.intp), padded[..., 1]

    def terms(self, states: Ints) -> Terms:
        rows = [(action, *outcome) for action, lottery in enumerate(self.lotteries) for outcome in lottery]
        action, move, probability, tag = map(np.array, zip(*rows, strict=True))
        cell, count = (move, states[:, None]), len(states)
        return Terms(
            np.repeat(states.astype(np.int32), len(rows)),
            np.tile(action.astype(np.int8), count),
            self.next[cell].ravel(),
            np.tile(probability, count),
            self.reward[cell].ravel(),
            np.tile(tag.astype(np.int8), count),
        )

    def expectation(self, states: States, actions: int, slots: Slots) -> Expectation:
        size, moves = self.next.shape[1], actions if self.is_certain else len(self.next)
        next_states, mix = self.next[:moves, states], self.mix[:actions]
        if slots is not None or not isinstance(states, slice) or next_states.shape[1] < WIDE_BLOCK:
            gather = _gather(next_states, size, slots)
            return gather if self.is_certain else lambda table: mix.dot(gather(table))
        return self.by_slices(states, actions)

    def by_slices(
        self, states: slice, actions: int, paid: bool = False, needed: Mask | bool = True
    ) -> Expectation:
        """For a wide block: Σ p·W(s′), or with the rewards `paid`, Σ p·[r + W(s′)]."""
        size, moves = self.next.shape[1], actions if self.is_certain else len(self.next)
        index, pay = in_table(self.next[:moves, states], size, None), self.reward[:moves, states]
        read = by_slices(index, states.indices(size)[0], size, pay if paid else None, needed)
        return read if self.is_certain else _mixed(read, self.mix[:actions])

    @property
    def most_outcomes(self) -> int:
        return max(map(len, self.lotteries))

    def outcomes(self, states: Ints, actions: Ints) -> tuple[Ints, Floats]:
        """Next states and chances of these pairs, as [pair, outcome], padded with chances of 0."""
        moves, chances = self._draws
        cells = (moves.T * self.next.shape[1]).take(actions, axis=0)
        cells += states[:, None]
        return self.next.take(cells), chances.T.take(actions, axis=0)

    def following(self, weights: Weights) -> Dynamics:
        if weights.dtype != bool:
            return _ChanceMoves(self.next, self.reward, self.mix.T @ weights)
        action = (weights * np.arange(len(weights), dtype=np.uint8)[:, None]).max(axis=0).astype(np.intp)
        (moves, chances), size = self._draws, len(action)
        cell = (moves * size).take(action, axis=1) + np.arange(size)
        if len(moves) == 1:
            return Moves(self.next.take(cell), self.reward.take(cell), [[(0, 1.0, 0)]])
        return _ChanceMoves(self.next.take(cell), self.reward.take(cell), chances.take(action, axis=1))

    def expected_rewards(self) -> Floats:
        return self.reward if self.is_certain else self.mix @ self.reward

    def largest_reward(self) -> float:
        return largest(self.reward)


@dataclass(frozen=True, eq=False)
class _ChanceMoves:
    """`Moves` under a policy: each state has its own lottery."""

    next: Ints  # [move, state], as are the others
    reward: Floats
    chances: Floats

    def terms(self, states: Ints) -> Terms:
        chances = self.chances.T[states]
        possible = chances > 0
        state = states.astype(np.int32).repeat(possible.sum(axis=1))
        columns = self.next.T[states][possible], chances[possible], self.reward.T[states][possible]
        return Terms.of(state, np.zeros(len(state), np.int8), *columns)

    def expectation(self, states: States, actions: int, slots: Slots) -> Expectation:
        return averaged(_gather(self.next[:, states], self.next.shape[1], slots), self.chances[:, states])

    def following(self, weights: Weights) -> Dynamics:
        return replace(self, chances=self.chances * weights)

    def expected_rewards(self) -> Floats:
        return np.add.reduce(self.chances * self.reward, axis=0, keepdims=True)

    def largest_reward(self) -> float:
        return largest(self.reward)


class Listed:
    """Any problem, as a list of its terms."""

    def __init__(self, terms: Terms, shape: tuple[int, int]) -> None:
        if (terms.state[1:] < terms.state[:-1]).any():
            terms = terms[np.argsort(terms.state, kind="stable")]
        self._terms, self._shape = terms, shape
        self._starts = np.append(0, np.bincount(terms.state, minlength=shape[1]).cumsum())

    def __len__(self) -> int:
        return len(self._terms)

    def terms(self, states: Ints) -> Terms:
        return self._terms[self._rows(states)]

    def _rows(self, states: Ints) -> States:
        if len(states) and (np.diff(states) == 1).all():
            return slice(self._starts[states[0]], self._starts[states[-1] + 1])
        return ranges(self._starts[states], self._starts[states + 1])

    def expectation(self, states: States, actions: int, slots: Slots) -> Expectation:
        if slots is not None or not isinstance(states, slice) or self.dense is None:
            return self._sparse_expectation(states, actions, slots)
        rows, sparse = (
            self.dense[:actions, states],
            cache(lambda: self._sparse_expectation(states, actions, None)),
        )
        # A dense product would spread a wall's NaN to every state, as 0 × NaN is NaN.
        return lambda table: rows @ table if isfinite(table.sum()) else sparse()(table)

    def _sparse_expectation(self, states: States, actions: int, slots: Slots) -> Expectation:
        size = self._shape[1]
        states = np.arange(*states.indices(size)) if isinstance(states, slice) else states
        terms, shape = self.terms(states), (actions, len(states))
        counts = self._starts[states + 1] - self._starts[states]
        position = np.repeat(np.arange(len(states)), counts)
        pair, pairs = terms.action.astype(np.intp) * len(states) + position, actions * len(states)
        probability = terms.probability
        if (probability == 1).all():
            next_states = np.full(pairs, END)
            next_states[pair] = terms.next
            return _gather(next_states.reshape(shape), size, slots)
        if len(self._terms) < SPARSE_MATRIX_TERMS or len(states) == 1 or len(terms) < FEW_TERMS:
            gather = _gather(terms.next, size, slots)
            return lambda table: np.bincount(pair, probability * gather(table), pairs).reshape(shape)  # type: ignore[return-value, unused-ignore]
        from scipy.sparse import csr_array

        columns = in_table(terms.next, size, slots).astype(np.int32)
        if actions == 1:  # already in order of row
            starts = np.append(0, counts.cumsum()).astype(np.int32)
            matrix = csr_array((probability, columns, starts), shape=(pairs, size + 1))
        else:
            matrix = csr_array((probability, (pair.astype(np.int32), columns)), shape=(pairs, size + 1))
        return lambda table: (matrix @ table).reshape(shape)

    @cached_property
    def dense(self) -> Floats | None:
        """The chances as [action, state, next state or END], where so many are above 0 that this is quicker."""
        (actions, size), terms = self._shape, self._terms
        if size < DENSE_FROM or len(terms) < DENSE_SHARE * actions * size * size:
            return None
        cells = self._pairs * (size + 1)
        cells += terms.next
        cells[terms.next == END] += size - END
        chances = np.bincount(cells, terms.probability, actions * size * (size + 1))
        return chances.astype(float, copy=False).reshape(actions, size, size + 1)

    @cached_property
    def _pairs(self) -> Ints:
        return self._terms.pairs(self._shape[1])

    @cached_property
    def _counts(self) -> Ints:
        """The number of terms, as [action, state]."""
        return np.bincount(self._pairs, minlength=prod(self._shape)).astype(np.int32).reshape(self._shape)

    @cached_property
    def _by_pair(self) -> tuple[Terms, Ints, Ints]:
        """The terms in order of state and then action; and where each such pair starts, and its count."""
        terms, counts = self._terms, self._counts.T.ravel()
        if ((terms.action[1:] < terms.action[:-1]) & (terms.state[1:] == terms.state[:-1])).any():
            terms = terms[np.lexsort((terms.action, terms.state))]
        return terms, counts.cumsum(dtype=np.int32) - counts, counts

    @cached_property
    def mean_outcomes(self) -> float:
        return len(self._terms) / max(1, int(np.count_nonzero(self._counts)))

    @cached_property
    def most_outcomes(self) -> int:
        return int(self._counts.max(initial=1))

    def outcomes(self, states: Ints, actions: Ints) -> tuple[Ints, Floats]:
        """Next states and chances of these pairs, as [pair, outcome], padded with chances of 0."""
        terms, starts, counts = self._by_pair
        pairs, outcome = states * self._shape[0] + actions, np.arange(self.most_outcomes)[:, None]
        rows, padding = (starts.take(pairs) + outcome).T.copy(), (outcome >= counts.take(pairs)).T
        next_states, chances = terms.next.take(rows, mode="clip"), terms.probability.take(rows, mode="clip")
        if padding.any():
            next_states[padding], chances[padding] = END, 0
        return next_states, chances

    def following(self, weights: Weights) -> Dynamics:
        weight = weights.take(self._pairs)
        taken = slice(None) if weight.all() else np.flatnonzero(weight)
        terms = self._terms[taken]
        chances = terms.probability * weight[taken]
        mixed = replace(terms, action=np.zeros_like(terms.action), probability=chances)
        return Listed(mixed, (1, self._shape[1]))

    def expected_rewards(self) -> Floats:
        paid = np.bincount(self._pairs, self._terms.probability * self._terms.reward, prod(self._shape))
        return paid.astype(float, copy=False).reshape(self._shape)

    def largest_reward(self) -> float:
        return largest(self._terms.reward)
