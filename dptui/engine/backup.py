"""The Bellman backup, and the two ways to sweep it over the states."""

import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from dptui.engine.arrays import Floats, Ints, States
from dptui.engine.model import Model

if TYPE_CHECKING:
    from concurrent.futures import Executor

BLOCK_PAIRS = 52_000  # a block's tables fit the processor's cache
SHARED_BLOCKS = 6  # from this many blocks on, a second thread pays for itself


class Backup:
    """q(s, a) = r(s, a) + Σ p(s′ | s, a)·γ·V(s′), for one block of states."""

    def __init__(self, model: Model, states: States) -> None:
        available = model.available[:, states]
        actions = int(np.flatnonzero(available.any(axis=1)).max(initial=0)) + 1
        self.states = states
        self._expect = model.dynamics.expectation(states, actions)
        self._rewards = np.full((actions, available.shape[1]), -np.inf)
        np.copyto(self._rewards, model.rewards[:actions, states], where=available[:actions])
        # A state with no action "earns" its fixed value, so a sweep needs no special case for it.
        np.copyto(self._rewards[0], model.held[states], where=~model.acting[states])
        self._store = model.quirks.store if model.quirks else None

    def q(self, discounted: Floats) -> Floats:
        q = self._expect(discounted)
        q += self._rewards
        return q

    def value(self, discounted: Floats, out: Floats) -> Floats:
        """V(s) ← max over a of q(s, a)."""
        np.maximum.reduce(self.q(discounted), axis=0, out=out)
        if self._store:
            out[:] = self._store(out)
        return out


def discount(values: Floats, gamma: float | Floats) -> Floats:
    """γ·V, then the 0 that END is worth."""
    discounted = np.empty(len(values) + 1)
    np.multiply(values, gamma, out=discounted[:-1])
    discounted[-1] = 0
    return discounted


def largest_change(new: Floats, old: Floats) -> float:
    change = new - old
    return float(np.fmax.reduce(np.abs(change, out=change), initial=0.0))


@cache
def _second_thread(process: int) -> "Executor":
    """One per process, as a forked child does not inherit its parent's threads."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1, "sweep")


class Synchronous:
    """Every state reads the values of the last sweep."""

    def __init__(self, model: Model, gamma: Floats | None = None) -> None:
        """`gamma` gives each state its own discount, for many models swept as one."""
        blocks = -(-model.available.size // BLOCK_PAIRS)
        width = -(-model.size // blocks)
        self._blocks = [Backup(model, slice(start, start + width)) for start in range(0, model.size, width)]
        self._gamma = model.gamma if gamma is None else gamma
        self._model = model

    def __call__(self, values: Floats) -> tuple[Floats, float]:
        """The new values, and the largest change."""
        discounted, new = discount(values, self._gamma), np.empty(len(values))

        def back_up(blocks: Sequence[Backup]) -> float:
            residual = 0.0
            for block in blocks:
                block_values = block.value(discounted, new[block.states])
                residual = max(residual, largest_change(block_values, values[block.states]))
            return residual

        if len(self._blocks) < SHARED_BLOCKS:
            return new, back_up(self._blocks)
        other_half = _second_thread(os.getpid()).submit(back_up, self._blocks[1::2])
        return new, max(back_up(self._blocks[::2]), other_half.result())

    def q(self, values: Floats) -> Floats:
        """q for every action and state; -inf where the action is not on offer."""
        discounted, q = discount(values, self._gamma), np.full(self._model.available.shape, -np.inf)
        for block in self._blocks:
            block_q = block.q(discounted)
            q[: len(block_q), block.states] = block_q
        q[0, ~self._model.acting] = -np.inf
        return q


class InPlace:
    """Each state reads the newest values. A wave's states do not read each other, so go together."""

    def __init__(self, model: Model, waves: Sequence[Ints], gamma: Floats | None = None) -> None:
        self._states = np.concatenate([np.empty(0, np.intp), *waves])
        self._gamma = model.gamma if gamma is None else gamma
        stops = np.cumsum([len(wave) for wave in waves]).tolist()
        self._waves = [
            (
                Backup(model, wave),
                slice(stop - len(wave), stop),
                model.gamma if gamma is None else gamma[wave],
            )
            for wave, stop in zip(waves, stops, strict=True)
        ]

    def __call__(self, values: Floats) -> tuple[Floats, float]:
        discounted, updated = discount(values, self._gamma), np.empty(len(self._states))
        for wave, place, gamma in self._waves:
            discounted[wave.states] = gamma * wave.value(discounted, updated[place])
        new = values.copy()
        new[self._states] = updated
        return new, largest_change(new, values)


Sweep = Synchronous | InPlace
