"""Which actions a policy step may choose, and where to look if it chooses another."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from dptui.debug.backups import Checked
from dptui.debug.blame import Flaw, Scores, favouring, flat, merged, off_lines, scaled, spectrum
from dptui.debug.findings import Fault, Kind, Part
from dptui.debug.recording import Recording
from dptui.debug.stopping import backup_sites
from dptui.engine.arrays import Mask

TIE = 1e-3  # of the spread of the values: programs round their q, or allow a margin, before they compare them
NEAR = 0.05  # of the largest value


def acceptable(checked: Checked, margin: float = TIE) -> Mask:
    """The actions that are greedy for the last values, or for those one sweep before."""
    reference, replay = checked.replay.reference, checked.replay
    values = checked.values
    tolerance = margin * float(np.ptp(values[~reference.problem.walls])) + 1e-9
    earlier = replay.seen(replay.table.sweeps[-1].before, checked.policy)
    greedy = reference.greedy(values, tolerance)
    if checked.last_change <= 100 * tolerance or checked.policy is None:
        greedy |= reference.greedy(earlier, tolerance)
    if replay.alignment.actions is not None:
        cells = replay.alignment.cells
        q = np.where(
            cells >= 0, replay.alignment.sign * replay.table.sweeps[-1].after[cells], reference.model.worst
        )
        greedy |= reference.available & (np.abs(q - reference.model.best_of(q)) <= tolerance)
    return greedy


def final_choices(checked: Checked) -> Mask:
    """As `acceptable`, and also the optimal actions if the run has come near the optimal values."""
    reference, greedy = checked.replay.reference, acceptable(checked)
    if checked.policy is None and checked.error <= NEAR * reference.value_scale:
        greedy |= reference.greedy(np.nan_to_num(reference.optimum), 1e-9)
    return greedy


def policy_fault(kind: Kind, checked: Checked, state: int, yours: int | str | None, greedy: Mask) -> Fault:
    """For an action that is not greedy for the values that `checked` ends with."""
    reference, loop = checked.replay.reference, checked.loop
    best = tuple(np.flatnonzero(greedy[:, state]).tolist())
    part: Part = "policy" if kind == "not-greedy" else "print" if kind == "wrong-policy-print" else "loop"
    fault = Fault(part, kind, state, yours=yours, right=best)
    if not isinstance(yours, int) or not best or not reference.available[yours, state] or part == "print":
        return fault
    q, rewards = reference.q(checked.values)[:, state], reference.model.rewards[:, state]
    sums = [option for options in loop.compared for option in options if option.reads]
    has_no_reward = bool(sums) and not any(option.constant for option in sums)
    is_the_cause = has_no_reward and part == "policy" and not np.isclose(rewards[yours], rewards[best[0]])
    sign = checked.replay.alignment.sign
    return replace(
        fault,
        q=(sign * float(q[yours]), sign * float(q[best[0]])),
        cause="no-reward" if is_the_cause else None,
    )


def wrong_end(checked: Checked) -> Flaw | None:
    """The policy step takes the worst q. Its labels could otherwise pass for a good policy under other names."""
    loop, reference = checked.loop, checked.replay.reference
    worst = "min" if reference.model.sign * checked.replay.alignment.sign > 0 else "max"
    is_negated = any(read.weight < 0 for sums in loop.compared for part in sums for read in part.reads)
    is_seen = bool(loop.compared) or bool(reference.plan.horizon)
    if (
        len(loop.directions) < 2
        or any(way != worst for way, _ in loop.directions)
        or is_negated
        or not is_seen
    ):
        return None
    q = np.where(reference.available, reference.model.sign * reference.q(checked.values), np.inf)
    greedy, taken = acceptable(checked), q.argmin(axis=0)
    wrong = reference.open & reference.matters & ~greedy[taken, np.arange(reference.size)]
    if not wrong.any():
        return None
    state = int(wrong.argmax())
    fault = replace(policy_fault("not-greedy", checked, state, int(taken[state]), greedy), cause="worst")
    return Flaw(fault, {site: 1.0 for _, site in loop.directions})


def policy_scores(recording: Recording, checked: Checked) -> Scores:
    """The lines that compute and compare q after the run, apart from those that its backups proved."""
    loop = checked.loop
    stores = 0
    for policy in loop.policies:
        stores |= policy.sites
    deciding = favouring(
        flat(loop.deciding, 1, only_data=True), recording, {"arithmetic": 1, "update": 1, "compare": 1}, 0.9
    )
    scores = merged(
        flat(loop.after, 0.5), flat(loop.ran, 0.3), flat(loop.deciding, 0.65), flat(stores, 0.85), deciding
    )
    scores = off_lines(scores, flat(backup_sites(checked), 1, only_data=True), recording, 0.4)
    wrong, right = _compared_q(checked)
    if (
        wrong and right and checked.policy is not None
    ):  # the model is wrong for actions that no evaluation took
        likely = {"number": 1.3, "arithmetic": 1.3, "table": 1.3, "test": 1.3, "compare": 1.3}
        return merged(scaled(scores, 0.9), favouring(spectrum(wrong, right), recording, likely, 1))
    if right and not wrong:  # every q is right, so it is the choice among them
        return off_lines(scores, flat(reduce(or_, right), 1, only_data=True), recording, 0.7)
    return scores


def _compared_q(checked: Checked) -> tuple[list[int], list[int]]:
    """The sites behind each q of the policy step: those that are no q of the state in hand, and the others."""
    reference, comparison = checked.replay.reference, checked.comparison(checked.replay.table.sweeps[-1])
    owners: dict[Hashable, list[int]] = {}
    for action, state in np.argwhere(reference.available).tolist() if checked.loop.compared else ():
        owners.setdefault(comparison.right(action, state).signature, []).append(state)
    wrong: list[int] = []
    right: list[int] = []
    for sums in checked.loop.compared:
        options = [comparison.linear(part) for part in sums if part.reads]
        votes = Counter(
            state for key in {option.signature for option in options} for state in set(owners.get(key, ()))
        )
        state = max(votes, key=votes.__getitem__, default=-1)
        left = Counter(
            {option.signature: owners.get(option.signature, []).count(state) for option in options}
        )
        for option in options:
            left[option.signature] -= 1
            is_right = left[option.signature] >= 0 or (len(options) <= 2 and option.signature in owners)
            (right if is_right else wrong).append(option.all_sites)
    return (wrong if len(wrong) >= len(right) / 100 else []), (right if len(right) > len(wrong) / 2 else [])
