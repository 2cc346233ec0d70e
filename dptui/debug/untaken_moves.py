"""Finds a wrong move that only policy iteration's improvement shows, since no policy that is evaluated takes it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from dptui.debug.backups import Checked
from dptui.debug.blame import Flaw, favouring, flat, merged, scaled, spectrum
from dptui.debug.findings import Fault
from dptui.debug.greedy import policy_scores
from dptui.debug.recording import Recording
from dptui.debug.reference import Reference
from dptui.debug.terms import SENTINEL, Comparison, Linear, same

LEAST_MOVES, MAX_MOVES = 2, 9
MARGIN = 0.011  # programs add as much to a q, so that a tie does not change the policy


def wrong_move(recording: Recording, checked: Checked) -> Flaw | None:
    reference, compared = checked.replay.reference, checked.loop.compared
    is_of_states = checked.policy is not None and checked.replay.alignment.actions is None
    if not is_of_states or reference.actions > MAX_MOVES or 2 * len(compared) < reference.size:
        return None
    comparison = checked.comparison(checked.replay.table.sweeps[-1])
    sets = [
        [comparison.linear(part) for part in sums if part.reads or abs(part.constant) < SENTINEL]
        for sums in compared
    ]
    for state, action, theirs in _odd_ones(comparison, sets):
        if fault := _fault(comparison, state, action, theirs):
            others = [each.all_sites for options in sets for each in options if each is not theirs]
            tests = favouring(
                flat(theirs.all_sites, 0.9), recording, {"test": 1, "compare": 1, "table": 1}, 0
            )
            scores = merged(
                spectrum([theirs.all_sites], others), tests, scaled(policy_scores(recording, checked), 0.6)
            )
            may_be_meant = fault.kind == "reward" or (
                fault.kind == "probability" and _has_other_chances(recording, reference)
            )
            return Flaw(fault, scores, "different-problem" if may_be_meant else "mistake")
    return None


def _fault(comparison: Comparison, state: int, action: int, theirs: Linear) -> Fault | None:
    reference, right = comparison.reference, comparison.right(action, state)
    read, chances = theirs.sites.keys() - {-1}, reference.successors(action, state)
    if strays := read - chances.keys():
        # Another cell for the same reward is harmless where a fall ends the episode, in their model or ours.
        goes_on = right.weights and any(reference.matters[each] for each in strays & theirs.weights.keys())
        if goes_on or not same(theirs.constant, right.constant):
            return Fault("model", "successor", state, action, yours=(*sorted(read),), right=(*chances,))
    if not right.weights or theirs.weights.keys() != right.weights.keys():
        return None
    for other in theirs.minus(right):
        yours = theirs.weights[other] / reference.gamma
        return Fault("model", "probability", state, action, other=other, yours=yours, right=chances[other])
    gap, reward = theirs.constant - right.constant, float(reference.model.rewards[action, state])
    if MARGIN < abs(gap) < SENTINEL / 2:
        return Fault("model", "reward", state, action, yours=reward + gap, right=reward)
    return None


def _has_other_chances(recording: Recording, reference: Reference) -> bool:
    """Whether the program has a fraction that the scenario does not set, which may be a chance changed on purpose."""
    settings = [reference.gamma, *reference.scenario.settings.values()]
    return any(
        MARGIN < site.number < 1 and site.number not in settings for site in recording.sites if site.number
    )


def _odd_ones(comparison: Comparison, sets: list[list[Linear]]) -> Iterator[tuple[int, int, Linear]]:
    """For a state whose q are nowhere all compared: a set that has all but one, and what it has in its place."""
    reference = comparison.reference
    counts = [Counter(option.signature for option in options) for options in sets]
    known = {frozenset(count.items()) for count in counts}
    rights = {
        state: {
            action: comparison.right(action, state).signature
            for action in np.flatnonzero(reference.available[:, state]).tolist()
        }
        for state in np.flatnonzero(reference.open).tolist()
    }
    wanted = {state: Counter(each.values()) for state, each in rights.items()}
    for state, own in wanted.items():
        if not reference.matters[state] or own.total() < LEAST_MOVES or frozenset(own.items()) in known:
            continue
        for options, count in zip(sets, counts, strict=True):
            # A set that is as near to another state's q may be that state's.
            if _lacks_one(count, own) and not any(
                count == other or _lacks_one(count, other) for other in wanted.values() if other != own
            ):
                action = next(action for action, right in rights[state].items() if right in own - count)
                yield state, action, next(each for each in options if each.signature in count - own)


def _lacks_one(found: Counter[tuple[object, ...]], wanted: Counter[tuple[object, ...]]) -> bool:
    return found.total() == wanted.total() and (found - wanted).total() == 1
