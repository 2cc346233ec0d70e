"""Names the way in which one of a program's sums differs from the model's."""

from functools import cached_property

import numpy as np

from dptui.debug.findings import Fault, Kind, Part
from dptui.debug.records import Read
from dptui.debug.terms import SAME, Comparison, Linear, Mismatch, Pair, same

MOST = 0.6
MAX_CLASSIFIED = 300  # sums; more would tell nothing new
MAX_TRANSPOSED = 20_000  # terms of a model


class Classifier:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison, self._policy = comparison, comparison.policy
        self._alignment, self._reference = comparison.alignment, comparison.reference
        self._replay, self._table = comparison.replay, comparison.replay.table

    @cached_property
    def faults(self) -> list[tuple[Mismatch, Fault]]:
        """Of the sums that differ, or a sample of them."""
        mismatches = self._comparison.mismatches
        return [(each, self.fault(each)) for each in mismatches[:: len(mismatches) // MAX_CLASSIFIED + 1]]

    def is_everywhere(self, kind: Kind) -> bool:
        states = {mismatch.state for mismatch in self._comparison.mismatches}
        alike = sum(fault.kind == kind for _, fault in self.faults)
        is_widespread = len(states) >= MOST * np.count_nonzero(self._reference.open)
        return bool(is_widespread and alike >= len(self.faults) / 2)

    def is_transposed(self) -> bool:
        """Whether each weight is the chance of the opposite move, from the state read to the one backed up."""
        reference, states = self._reference, self._alignment.states
        if self._alignment.actions is not None or len(reference.pair) > MAX_TRANSPOSED:
            return False
        weights = (reference.gamma * reference.chance).round(6).tolist()
        moves = set(zip(reference.state.tolist(), reference.next.tolist(), weights, strict=True))
        reads = {
            (int(states[pair.cell]), other, round(weight, 6))
            for pair in self._comparison.all_pairs()
            for other, weight in (self.weights_read(pair.theirs) if pair.theirs else {}).items()
            if weight
        }
        totals = [sum(self.weights_read(each.theirs).values()) for each in self._comparison.mismatches]
        is_uneven = len({round(total, 6) for total in totals}) > 1
        return (
            is_uneven
            and all((other, state, weight) in moves for state, other, weight in reads)
            and max(totals) > reference.gamma + SAME
        )

    def fault(self, mismatch: Mismatch) -> Fault:
        rules = self._next_action, self._added_term, self._whole_factor, self._other_states, self._weights
        return next(filter(None, (rule(mismatch) for rule in rules)), None) or self._constant(mismatch)

    def chances(self, mismatch: Mismatch) -> dict[int, float]:
        """Of each next state, including those where episodes end."""
        chances: dict[int, float] = {}
        for action, share in self._shares(mismatch).items():
            for following, chance in self._reference.successors(action, mismatch.state).items():
                chances[following] = chances.get(following, 0) + share * chance
        return chances

    def _shares(self, mismatch: Mismatch) -> dict[int, float]:
        if mismatch.action is not None or self._policy is None:
            return {mismatch.action or 0: 1.0}
        return {
            action: share for action, share in enumerate(self._policy[:, mismatch.state].tolist()) if share
        }

    def weights_read(self, theirs: Linear) -> dict[int, float]:
        """By state, including those where episodes end."""
        weights: dict[int, float] = {}
        for read in theirs.source.reads:
            weights[self._state_of(read)] = weights.get(self._state_of(read), 0) + read.weight
        return weights

    def _state_of(self, read: Read) -> int:
        return int(self._alignment.states[read.cells[0]])

    def _next_action(self, mismatch: Mismatch) -> Fault | None:
        """In a Q table the weights can be right although the wrong cells of the next state are read."""
        if self._alignment.actions is None or not mismatch.theirs.equals(mismatch.right):
            return None
        return _fault(mismatch, "backup", "next-action", other=next(iter(mismatch.right.weights), None))

    def _added_term(self, mismatch: Mismatch) -> Fault | None:
        theirs, right = mismatch.theirs, mismatch.right
        gaps = theirs.minus(right)
        if (
            gaps.keys() == {mismatch.state}
            and same(gaps[mismatch.state], 1)
            and same(theirs.constant, right.constant)
        ):
            return _fault(mismatch, "backup", "accumulates")
        previous = self._previous.get(mismatch.cell)
        is_common = len(self._comparison.mismatches) >= len(self._previous) / 3
        if previous is None or not is_common or not right.weights or not gaps or min(gaps.values()) < 0:
            return None
        for option in self._comparison.theirs(previous)[-1:]:
            factor = sum(gaps.values()) / (sum(option.weights.values()) or 1)
            if Linear(0, gaps).has_weights_of(option, factor) and (same(factor, 1) or len(gaps) > 1):
                return _fault(mismatch, "backup", "carry-over", other=int(self._alignment.states[previous]))
        return None

    @cached_property
    def _previous(self) -> dict[int, int]:
        """The cell that was written before each."""
        cells = sorted(self._comparison.cells(), key=lambda cell: self._comparison.forms[cell].time)
        return dict(zip(cells[1:], cells, strict=False))

    def _whole_factor(self, mismatch: Mismatch) -> Fault | None:
        """Every weight is off by one factor, here and in the other states."""
        factor, gamma = self._factor, self._reference.gamma
        if factor is None or not mismatch.theirs.has_weights_of(mismatch.right, factor):
            return None
        if self._scales_rewards:
            return _fault(mismatch, "backup", "scaled", yours=factor, right=1.0)
        return _fault(mismatch, "backup", "discount", yours=round(factor * gamma, 10), right=gamma)

    @cached_property
    def _factor(self) -> float | None:
        return usual_factor(self._comparison.all_pairs())

    @cached_property
    def _scales_rewards(self) -> bool:
        rewards, factor = self._reference.model.rewards, self._factor or 1
        rewarded = [
            same(each.theirs.constant, factor * each.right.constant)
            for each in self._comparison.mismatches
            if any(rewards[action, each.state] for action in self._shares(each))
        ]
        return bool(rewarded and np.mean(rewarded) > MOST)

    def _other_states(self, mismatch: Mismatch) -> Fault | None:
        read, chances = self.weights_read(mismatch.theirs), self.chances(mismatch)
        strays = [other for other, weight in read.items() if weight and other not in chances]
        # The chance of ending may be left implicit, unless the terms that are there use it up.
        is_complete = same(sum(read.values()), self._reference.gamma)
        missing = [
            other for other in (chances if is_complete else mismatch.right.weights) if not read.get(other)
        ]
        if not strays and not missing:
            return None
        readers, sources = self._alignment.states[self._table.links].T
        if read.keys() == {mismatch.state} and (readers == sources).all():
            return _fault(mismatch, "backup", "own-value")
        has_the_rest = all(same(read[other], self._reference.gamma * chances.get(other, 0)) for other in read)
        if missing and has_the_rest and (missing[0] not in sources or not read):
            return _fault(mismatch, "model", "ends-early", other=missing[0])
        if missing and has_the_rest and len(chances) > 1:
            total = 1 - sum(chances[other] for other in missing)
            return _fault(mismatch, "model", "probability-sum", yours=total, right=1.0)
        yours = tuple(sorted(other for other in read if other >= 0))
        twin = self._twins.get(mismatch.action)
        return _fault(
            mismatch, "model", "successor", yours=yours, right=tuple(sorted(chances)), resembles=twin
        )

    @cached_property
    def _twins(self) -> dict[int | None, int]:
        """For an action that is wrong in several states: the one that it behaves like in all of them."""
        candidates: dict[int | None, list[set[int]]] = {}
        for each in self._comparison.mismatches[:MAX_CLASSIFIED]:
            offered = np.flatnonzero(self._reference.available[:, each.state]).tolist()
            like = {a for a in offered if each.theirs.has_weights_of(self._comparison.right(a, each.state))}
            candidates.setdefault(each.action, []).append(like - {each.action})
        common = {action: set.intersection(*sets) for action, sets in candidates.items() if len(sets) > 2}
        return {action: min(twins) for action, twins in common.items() if twins and action is not None}

    def _weights(self, mismatch: Mismatch) -> Fault | None:
        read, chances = self.weights_read(mismatch.theirs), self.chances(mismatch)
        gamma = self._reference.gamma or 1
        gaps = {other: weight / gamma - chances.get(other, 0) for other, weight in read.items()}
        if all(abs(gap) < SAME for gap in gaps.values()):
            return None
        if not same(total := 1 + sum(gaps.values()), 1):
            return _fault(mismatch, "model", "probability-sum", yours=total, right=1.0)
        other = max(gaps, key=lambda other: abs(gaps[other]))
        return _fault(
            mismatch, "model", "probability", other=other, yours=read[other] / gamma, right=chances[other]
        )

    def _constant(self, mismatch: Mismatch) -> Fault:
        reference, shares = self._reference, self._shares(mismatch)
        reward = float(sum(share * reference.model.rewards[a, mismatch.state] for a, share in shares.items()))
        yours = float(reward + mismatch.theirs.constant - mismatch.right.constant)
        is_paid = same(self._alignment.sign * mismatch.theirs.source.constant, reward)
        for read in mismatch.theirs.source.reads:
            other, value = self._state_of(read), self._comparison.value_read(read)
            is_off = self._replay.is_fixed[other] and not same(value, reference.fixed[other])
            if is_off and (is_paid or self._table.written[read.cells[0]]):
                right = float(reference.fixed[other])
                return _fault(mismatch, "model", "terminal-value", other=other, yours=value, right=right)
        if reward and reference.gamma != 1 and same(yours, reference.gamma * reward):
            return _fault(mismatch, "backup", "discounted-reward", yours=yours, right=reward)
        terms = reference.model.terms(np.array([mismatch.state]))
        rewards = terms.reward[np.isin(terms.action, list(shares))]
        if (
            reward
            and len(rewards) > 1
            and any(same(yours, total) for total in (rewards.sum(), len(shares) * reward))
        ):
            return _fault(mismatch, "backup", "unweighted-reward", yours=yours, right=reward)
        return _fault(mismatch, "model", "reward", yours=yours, right=reward)


def _fault(mismatch: Mismatch, part: Part, kind: Kind, **details: object) -> Fault:
    return Fault(part, kind, mismatch.state, mismatch.action, **details)  # type: ignore[arg-type]


def piles_up(totals: list[float]) -> bool:
    """Whether the weights of one state's sums add up to 1, 2, 3 times the first, as if never reset."""
    return (
        len(totals) > 1
        and totals[0] > 0
        and all(same(total, n * totals[0]) for n, total in enumerate(totals, 1))
    )


def usual_factor(pairs: list[Pair]) -> float | None:
    """The factor, other than 1, by which most of their weights differ from the model's."""
    both = [(pair.theirs, pair.right) for pair in pairs if pair.theirs and pair.right and pair.right.weights]
    factors = [sum(theirs.weights.values()) / sum(right.weights.values()) for theirs, right in both]
    factor = float(np.median(factors or [1]))
    count = sum(theirs.has_weights_of(right, factor) for theirs, right in both)
    return round(factor, 12) if not same(factor, 1) and factor and count >= MOST * len(both) else None
