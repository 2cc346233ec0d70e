"""Finds a wrong move that only policy iteration's improvement shows, since no policy that is evaluated takes it."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from dptui.debug.backups import Checked
from dptui.debug.blame import Flaw, favouring, flat, merged, scaled, spectrum
from dptui.debug.findings import Fault
from dptui.debug.greedy import policy_scores
from dptui.debug.recording import Recording
from dptui.debug.terms import SENTINEL, Comparison, Linear, same

LEAST_MOVES, MAX_MOVES = 4, 9  # with fewer, one state's q could pass for another's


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
        read, right = theirs.sites.keys() - {-1}, reference.successors(action, state)
        # Another cell for the same reward is harmless, as when a fall ends the episode.
        if read - right.keys() and not same(theirs.constant, comparison.right(action, state).constant):
            others = [each.all_sites for options in sets for each in options if each is not theirs]
            tests = favouring(
                flat(theirs.all_sites, 0.9), recording, {"test": 1, "compare": 1, "table": 1}, 0
            )
            scores = merged(
                spectrum([theirs.all_sites], others), tests, scaled(policy_scores(recording, checked), 0.6)
            )
            return Flaw(
                Fault("model", "successor", state, action, yours=(*sorted(read),), right=(*right,)), scores
            )
    return None


def _odd_ones(comparison: Comparison, sets: list[list[Linear]]) -> Iterator[tuple[int, int, Linear]]:
    """For a state whose q are nowhere all compared: a set that has all but one, and what it has in its place."""
    reference = comparison.reference
    counts = [Counter(option.signature for option in options) for options in sets]
    known = {frozenset(count.items()) for count in counts}
    for state in np.flatnonzero(reference.open & reference.matters).tolist():
        offered = np.flatnonzero(reference.available[:, state]).tolist()
        rights = {action: comparison.right(action, state).signature for action in offered}
        wanted = Counter(rights.values())
        if len(rights) < LEAST_MOVES or frozenset(wanted.items()) in known:
            continue
        for options, count in zip(sets, counts, strict=True):
            if len(options) == len(rights) and (count - wanted).total() == 1:
                action = next(action for action, right in rights.items() if right in wanted - count)
                yield state, action, next(each for each in options if each.signature in count - wanted)
