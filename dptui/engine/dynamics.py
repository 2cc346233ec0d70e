"""Three ways to store p(s′, r | s, a). Each gives the backup its Σ p·W(s′), and nothing more."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from dptui.engine.arrays import Floats, Ints, States, largest, ranges
from dptui.engine.terms import END, Terms

# Maps W (one number per state, then a 0 for END) to a new [action, state] table of Σ p·W(s′).
Expectation = Callable[[Floats], Floats]

SPARSE_MATRIX_TERMS = 20_000  # below this many terms, SciPy costs more to import than it saves


class Dynamics(Protocol):
    """A state with no action leads only to END."""

    def terms(self, states: Ints) -> Terms:
        """The outcomes of these states, in order of state."""

    def expectation(self, states: States, actions: int) -> Expectation:
        """Prepared for these states and the first `actions` actions."""

    def following(self, weights: Floats) -> "Dynamics":
        """One action per state: the mix of the original ones that `weights` gives."""

    def expected_rewards(self) -> Floats: ...

    def largest_reward(self) -> float: ...


def _gather(next_states: Ints, size: int) -> Expectation:
    index = np.where(next_states == END, size, next_states).astype(np.intp, order="C")
    return lambda table: table.take(index, mode="wrap")  # "wrap" skips the bounds check


@dataclass(frozen=True, eq=False)
class Moves:
    """A few certain moves from every state; an action is a lottery over them. Suits grids."""

    next: Ints  # [move, state]
    reward: Floats  # [move, state]
    lotteries: Sequence[Sequence[tuple[int, float, int]]]  # per action: (move, probability, tag)

    @cached_property
    def mix(self) -> Floats:
        mix = np.zeros((len(self.lotteries), len(self.next)))
        for action, lottery in enumerate(self.lotteries):
            for move, probability, _ in lottery:
                mix[action, move] += probability
        return mix

    @cached_property
    def _certain(self) -> bool:
        return np.array_equal(self.mix, np.eye(len(self.next)))

    def terms(self, states: Ints) -> Terms:
        rows = [(action, *outcome) for action, lottery in enumerate(self.lotteries) for outcome in lottery]
        action, move, probability, tag = map(np.array, zip(*rows, strict=True))
        cell, count = (move, states[:, None]), len(states)
        return Terms(
            np.repeat(states, len(rows)),
            np.tile(action.astype(np.int8), count),
            self.next[cell].ravel(),
            np.tile(probability, count),
            self.reward[cell].ravel(),
            np.tile(tag.astype(np.int8), count),
        )

    def expectation(self, states: States, actions: int) -> Expectation:
        size = self.next.shape[1]
        if self._certain:
            return _gather(self.next[:actions, states], size)
        gather, mix = _gather(self.next[:, states], size), self.mix[:actions]
        return lambda table: np.dot(mix, gather(table))

    def following(self, weights: Floats) -> Dynamics:
        chances = weights if self._certain else self.mix.T @ weights
        if ((chances == 0) | (chances == 1)).all():
            cell = chances.argmax(axis=0), np.arange(chances.shape[1])
            moves = np.where(chances.any(axis=0), self.next[cell], END)
            return Moves(moves[None], (self.reward[cell] * chances[cell])[None], [[(0, 1.0, 0)]])
        return _ChanceMoves(self, chances)

    def expected_rewards(self) -> Floats:
        return self.reward if self._certain else self.mix @ self.reward

    def largest_reward(self) -> float:
        return largest(self.reward)


@dataclass(frozen=True, eq=False)
class _ChanceMoves:
    """`Moves` under a policy: each state has its own lottery."""

    moves: Moves
    chances: Floats  # [move, state]

    def terms(self, states: Ints) -> Terms:
        position, move = np.nonzero(self.chances[:, states].T)
        state = states[position]
        columns = self.moves.next[move, state], self.chances[move, state], self.moves.reward[move, state]
        return Terms.of(state, np.zeros(len(state), np.int8), *columns)

    def expectation(self, states: States, actions: int) -> Expectation:
        gather = _gather(self.moves.next[:, states], self.chances.shape[1])
        chances = self.chances[:, states]

        def expect(table: Floats) -> Floats:
            reached = gather(table)
            reached *= chances
            return np.add.reduce(reached, axis=0, keepdims=True)

        return expect

    def following(self, weights: Floats) -> Dynamics:
        return _ChanceMoves(self.moves, self.chances * weights)

    def expected_rewards(self) -> Floats:
        return np.add.reduce(self.chances * self.moves.reward, axis=0, keepdims=True)

    def largest_reward(self) -> float:
        return self.moves.largest_reward()


class Listed:
    """Any problem, as a list of its terms."""

    def __init__(self, terms: Terms, shape: tuple[int, int]) -> None:
        if (terms.state[1:] < terms.state[:-1]).any():
            terms = terms[np.argsort(terms.state, kind="stable")]
        self._terms, self._shape = terms, shape
        self._starts = np.searchsorted(terms.state, np.arange(shape[1] + 1))

    def terms(self, states: Ints) -> Terms:
        return self._terms[self._rows(states)]

    def _rows(self, states: Ints) -> States:
        if len(states) and (np.diff(states) == 1).all():
            return slice(self._starts[states[0]], self._starts[states[-1] + 1])
        return ranges(self._starts[states], self._starts[states + 1])

    def expectation(self, states: States, actions: int) -> Expectation:
        size = self._shape[1]
        states = np.arange(*states.indices(size)) if isinstance(states, slice) else states
        terms, shape = self.terms(states), (actions, len(states))
        position = np.repeat(np.arange(len(states)), self._starts[states + 1] - self._starts[states])
        pair, pairs = terms.action.astype(np.intp) * len(states) + position, actions * len(states)
        probability = terms.probability
        if (probability == 1).all():
            next_states = np.full(pairs, END)
            next_states[pair] = terms.next
            return _gather(next_states.reshape(shape), size)
        if len(self._terms) < SPARSE_MATRIX_TERMS or len(states) == 1:
            gather = _gather(terms.next, size)
            return lambda table: np.bincount(pair, probability * gather(table), pairs).reshape(shape)  # type: ignore[return-value]
        from scipy.sparse import csr_array

        cells = pair.astype(np.int32), np.where(terms.next == END, size, terms.next).astype(np.int32)
        matrix = csr_array((probability, cells), shape=(pairs, size + 1))
        return lambda table: (matrix @ table).reshape(shape)

    def following(self, weights: Floats) -> Dynamics:
        weight = weights[self._terms.action, self._terms.state]
        taken = np.flatnonzero(weight)
        terms = self._terms[taken]
        chances = terms.probability * weight[taken]
        mixed = replace(terms, action=np.zeros_like(terms.action), probability=chances)
        return Listed(mixed, (1, self._shape[1]))

    def expected_rewards(self) -> Floats:
        return self._terms.total(self._terms.probability * self._terms.reward, self._shape)

    def largest_reward(self) -> float:
        return largest(self._terms.reward)


@dataclass(frozen=True, eq=False)
class Afterstates:
    """An action leads for certain to an afterstate, and chance acts from there. Suits car rental."""

    after: Ints  # [action, state]
    chances: Floats  # [afterstate, next state], with a last column for END
    reward: Floats  # [action, state], expected

    def terms(self, states: Ints) -> Terms:
        chances = self.chances[self.after[:, states].T]
        position, action, next_states = np.nonzero(chances)
        state = states[position]
        probability = chances[position, action, next_states]
        next_states[next_states == self.after.shape[1]] = END
        return Terms.of(state, action, next_states, probability, self.reward[action, state])

    def expectation(self, states: States, actions: int) -> Expectation:
        after = self.after[:actions, states]
        first = int(after.min())
        chances, index = self.chances[first : after.max() + 1], after - first
        if after.size < len(chances):
            chances, index = self.chances[after.ravel()], np.arange(after.size).reshape(after.shape)
        return lambda table: (chances @ table).take(index)

    def following(self, weights: Floats) -> Dynamics:
        size = weights.shape[1]
        chances = np.zeros((size, size + 1))
        for after, weight in zip(self.after, weights, strict=True):
            taken = np.flatnonzero(weight)
            chances[taken] += weight[taken, None] * self.chances[after[taken]]
        return Afterstates(np.arange(size)[None], chances, (weights * self.reward).sum(axis=0, keepdims=True))

    def expected_rewards(self) -> Floats:
        return self.reward

    def largest_reward(self) -> float:
        return largest(self.reward)
