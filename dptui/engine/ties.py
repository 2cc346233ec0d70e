"""Which actions count as best, and which of them a policy takes."""

from dataclasses import dataclass

import numpy as np

from dptui.engine.arrays import Floats, Mask
from dptui.engine.model import Model
from dptui.engine.reach import leading_to_an_end
from dptui.engine.settings import TieRule


def first(actions: Mask) -> Mask:
    """Only the first marked action of each state."""
    if len(actions) > actions.shape[1]:
        return np.asarray(actions & (np.cumsum(actions, axis=0) == 1))
    chosen, seen = actions.copy(), np.zeros(actions.shape[1], bool)
    for row in chosen:  # far quicker than a cumulative sum when states outnumber actions
        row &= ~seen
        seen |= row
    return chosen


def preferring(wanted: Mask, actions: Mask) -> Mask:
    """The wanted ones among `actions`, or all of `actions` in a state that has none of them."""
    both = wanted & actions
    return np.asarray(both | (actions & ~both.any(axis=0)))


def at_random(actions: Mask, seed: int) -> Mask:
    """One marked action per state. A seed ranks each state's actions once, so the choice can settle."""
    lots = np.where(actions, np.random.default_rng(seed).random(actions.shape), -1)
    return first(actions & (lots == lots.max(axis=0)))


@dataclass(frozen=True, eq=False)
class Ties:
    model: Model
    rule: TieRule
    tolerance: float
    noise: float  # a further tolerance, relative to the size of q
    seed: int
    script: tuple[Mask, ...]
    stay: int | None

    def best(self, q: Floats) -> Mask:
        top = q.max(axis=0)
        np.putmask(top, top == -np.inf, 0)
        return np.asarray(q >= top - np.maximum(self.tolerance, self.noise * np.abs(top)))

    def choose(self, best: Mask, current: Mask | None = None, improvements: int | None = None) -> Mask:
        """The policy that the tie rule picks from `best`, after that many improvements."""
        match self.rule:
            case "split":
                return best
            case "first":
                return first(best)
            case "last":
                return first(best[::-1])[::-1]
            case "random":
                return at_random(best, self.seed)
            case "stay":
                return first(preferring((np.arange(len(best)) == self.stay)[:, None], best))
        candidates = best
        if self.rule == "script" and improvements is not None and improvements < len(self.script):
            candidates = preferring(self.script[improvements], candidates)
        policy = first(candidates if current is None else preferring(current, candidates))
        if self.model.gamma < 1:
            return policy
        # Undiscounted, a loop can tie with the way out, and a policy that takes it is not optimal.
        way_out = leading_to_an_end(self.model, policy, candidates)
        return np.asarray(first(way_out) | (policy & ~way_out.any(axis=0)))
