"""A finite Markov decision process."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dptui.engine.arrays import Floats, Ints, Mask, largest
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
    def acting(self) -> Mask:
        return np.asarray(self.available.any(axis=0))

    @cached_property
    def rewards(self) -> Floats:
        """r(s, a) = Σ p·r, as [action, state]."""
        return self.dynamics.expected_rewards()

    @cached_property
    def scale(self) -> float:
        """The size of the largest reward, or 1 where nothing pays."""
        return max(self.dynamics.largest_reward(), largest(self.held)) or 1.0

    def terms(self, states: Ints | None = None) -> Terms:
        """Every outcome of the actions on offer in `states` (by default, everywhere)."""
        terms = self.dynamics.terms(np.flatnonzero(self.acting) if states is None else states)
        offered = self.available[terms.action, terms.state]
        return terms if offered.all() else terms[offered]

    def weights(self, policy: Mask) -> Floats:
        """π(a | s). A policy marks its actions in each state, and splits evenly among them."""
        weights: Floats = policy / np.maximum(policy.sum(axis=0), 1)
        if self.quirks.last_action_only:
            weights *= np.cumsum(policy[::-1], axis=0)[::-1] == 1
        return weights

    def following(self, policy: Mask) -> "Model":
        """The Markov reward process of a policy: a model with one action, so its max is Σ π·q."""
        dynamics = self.dynamics.following(self.weights(policy))
        return Model(dynamics, self.acting[None], self.held, self.gamma, self.quirks.evaluating)
