"""A finite Markov decision process."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dptui.engine.arrays import NOISE, Floats, Ints, Mask, largest
from dptui.engine.dynamics import Dynamics, Listed
from dptui.engine.quirks import SOUND, Quirks
from dptui.engine.terms import Terms


@dataclass(frozen=True, eq=False)
class Model:
    dynamics: Dynamics
    available: Mask  # [action, state]
    held: Floats  # the fixed value of each state with no action: usually 0, and NaN for a wall
    gamma: float = 1.0
    quirks: Quirks = SOUND

    @staticmethod
    def listed(terms: Terms, actions: int, held: Floats) -> "Model":
        available = np.zeros((actions, len(held)), bool)
        available[terms.action, terms.state] = True
        return Model(Listed(terms, (actions, len(held))), available, held)

    @property
    def size(self) -> int:
        return len(self.held)

    @cached_property
    def pairs(self) -> int:
        """Of a state and an action on offer there."""
        return int(np.count_nonzero(self.available))

    @cached_property
    def acting(self) -> Mask:
        return np.asarray(self.available.any(axis=0))

    @cached_property
    def rewards(self) -> Floats:
        """r(s, a) = Σ p·r, as [action, state]."""
        rewards = self.dynamics.expected_rewards()
        if self.gamma < 1:
            return rewards
        # Undiscounted, the rounding error of a fair bet would add up for ever.
        tiny = (rewards != 0) & (np.abs(rewards) < NOISE * self.scale)
        if not tiny.any():
            return rewards
        terms = self.terms(np.flatnonzero(tiny.any(axis=0)))
        staked = terms.total(terms.probability * np.abs(terms.reward), self.available.shape)
        return np.where(np.abs(rewards) < NOISE / 16 * staked, 0, rewards)

    @cached_property
    def scale(self) -> float:
        """The size of the largest reward, or 1 where nothing pays."""
        return max(self.dynamics.largest_reward(), largest(self.held)) or 1.0

    def terms(self, states: Ints | None = None) -> Terms:
        """Every outcome of the actions on offer in `states` (by default, everywhere)."""
        terms = self.dynamics.terms(np.flatnonzero(self.acting) if states is None else states)
        return terms[self.available[terms.action, terms.state]]

    def weights(self, policy: Mask) -> Floats:
        """π(a | s). A policy marks its actions in each state, and splits evenly among them."""
        weights: Floats = policy / np.maximum(policy.sum(axis=0), 1)
        if self.quirks.last_action_only:
            weights *= np.cumsum(policy[::-1], axis=0)[::-1] == 1
        return weights

    def following(self, policy: Mask) -> "Model":
        """The Markov reward process of a policy: a model with one action, so its max is Σ π·q."""
        certain = (
            np.count_nonzero(policy) == np.count_nonzero(self.acting) == np.count_nonzero(policy.any(axis=0))
        )
        dynamics = self.dynamics.following(policy if certain else self.weights(policy))
        return Model(dynamics, self.acting[None], self.held, self.gamma, self.quirks.evaluating)

    def links(self, actions: Mask) -> Terms:
        """Where these actions can lead, with one action's worth of terms per state."""
        return replace(self, quirks=SOUND).following(actions).terms()
