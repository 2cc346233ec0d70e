"""Checks the improvements of policy iteration, and the loop around them."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dptui.debug.backups import Checked
from dptui.debug.blame import Flaw, favouring, flat, merged, off_lines, scaled, that_ran
from dptui.debug.findings import Fault, Kind, Line
from dptui.debug.greedy import acceptable, policy_fault, policy_scores
from dptui.debug.recording import Recording
from dptui.debug.records import Rounds
from dptui.debug.stopping import ENOUGH_SWEEPS, check_stop, is_counted, too_few_sweeps
from dptui.debug.stored_policies import check_stored
from dptui.engine.arrays import Mask, largest

CHECKED_STOPS = 3  # of the first evaluations
IDLE_ROUNDS = 5
STABLE = 1e-4  # of the values' size: a smaller gain is no reason to go on


def _not_followed(checked: Checked, greedy: Mask) -> Mask:
    """The states where the policy evaluated is not this greedy one. An ε-soft policy goes by its likeliest action."""
    reference, policy = checked.replay.reference, checked.policy
    if policy is None:
        return np.zeros(reference.size, bool)
    likeliest = policy >= policy.max(axis=0) - 1e-9
    follows = (greedy | ~likeliest).all(axis=0)
    if checked.fitting is not None:
        follows |= (checked.fitting & greedy).any(axis=0)
    return np.asarray(reference.open & reference.matters & ~follows)


def check_iteration(recording: Recording, checks: Sequence[Checked], rounds: Rounds | None) -> Flaw | None:
    """For evaluations whose backups are all right. How it gets there is free, if it ends at the optimum."""
    last = checks[-1]
    reference = last.replay.reference
    ending = rounds.ending if rounds else "left"
    error = last.distance(reference.optimum)
    improvable = _not_followed(last, acceptable(last, STABLE))
    is_truncated = is_counted(recording, last)
    is_stuck_inside = last.loop.ending in ("cut", "endless")
    must_converge = not is_truncated and ending not in ("cut", "endless")
    if (is_stuck_inside or must_converge) and (flaw := check_stop(recording, last)):
        return flaw
    if flaw := _evaluation_stops_early(recording, checks):
        return flaw
    is_optimal = error <= STABLE * reference.value_scale
    is_stuck = ending == "endless" or (ending == "cut" and _repeats(checks))
    if is_optimal and (is_stuck or _runs_to_its_limit(recording, checks, rounds)):
        return _rounds_flaw(recording, checks, rounds, Fault("loop", "policy-never-stops"))
    if is_optimal or (not improvable.any() and not is_stuck):
        is_short = (
            is_truncated and error > ENOUGH_SWEEPS * reference.value_scale and largest(last.residuals) > 1e-3
        )
        return too_few_sweeps(recording, last, error) if is_short and ending != "cut" else None
    if flaw := _wrong_step(recording, checks) or check_stored(recording, last)[0]:
        scores = flaw.scores if flaw.fault.sweep else merged(flaw.scores, policy_scores(recording, checks[0]))
        return replace(flaw, scores=scores, is_of_a_stored_policy=False)
    if is_stuck:
        stops = (check_stop(recording, checked) for checked in checks[-3:-1] if not is_truncated)
        return next(filter(None, stops), None) or _rounds_flaw(
            recording, checks, rounds, Fault("loop", "policy-never-stops")
        )
    if ending in ("cut", "crashed"):
        return None
    fault = _fault("policy-stops-early", last, last, acceptable(last, STABLE), improvable)
    return _rounds_flaw(recording, checks, rounds, fault)


def _evaluation_stops_early(recording: Recording, checks: Sequence[Checked]) -> Flaw | None:
    """Later rounds may make up for it, but the test is wrong all the same."""
    tested = (c for c in checks[:-1][:CHECKED_STOPS] if c.loop.tests and not is_counted(recording, c))
    flaws = (check_stop(recording, checked) for checked in tested)
    return next((flaw for flaw in flaws if flaw and flaw.fault.kind == "stops-early"), None)


def _runs_to_its_limit(recording: Recording, checks: Sequence[Checked], rounds: Rounds | None) -> bool:
    """Whether round after round changes nothing, although the loop has a test that should end it."""
    if rounds is None or rounds.ending != "ran-out" or len(checks) <= IDLE_ROUNDS:
        return False
    last, head = checks[-1], recording.sites[rounds.loop].place
    has_test = any(recording.sites[site].place != head for site in recording.exit_sites(rounds.loop)[0])
    idle = checks[-IDLE_ROUNDS:]
    policies = {None if each.policy is None else each.policy.tobytes() for each in idle}
    return has_test and len(policies) == 1 and all(np.array_equal(each.values, last.values) for each in idle)


def _repeats(checks: Sequence[Checked]) -> bool:
    """Whether the evaluations go round in a circle."""
    return (
        len(checks) > 20
        and sum(np.array_equal(c.values.round(9), checks[-2].values.round(9)) for c in checks) > 5
    )


def _wrong_step(recording: Recording, checks: Sequence[Checked]) -> Flaw | None:
    for number, (before, after) in enumerate(itertools.pairwise(checks[:60])):
        greedy = acceptable(before)
        wrong = _not_followed(after, greedy)
        if wrong.any() and after.loop.ending not in ("cut", "crashed"):
            sweeps = sum(checked.replay.table.sweeps[-1].number for checked in checks[: number + 1])
            fault = replace(_fault("not-greedy", before, after, greedy, wrong), sweep=sweeps)
            is_unchanged = (
                before.policy is not None
                and after.policy is not None
                and np.allclose(before.policy, after.policy)
            )
            scores = policy_scores(recording, before if before.loop.deciding else checks[0])
            return Flaw(
                fault,
                merged(scores, flat(before.loop.after, 0.75 if is_unchanged else 0)),
                progress=(number, -wrong.sum()),
            )
    return None


def _fault(kind: Kind, judged_by: Checked, following: Checked, greedy: Mask, wrong: Mask) -> Fault:
    """`following` evaluates the policy at fault."""
    state = int(wrong.argmax())
    taken = np.flatnonzero(following.policy[:, state]).tolist() if following.policy is not None else []
    return policy_fault(kind, judged_by, state, int(taken[0]) if len(taken) == 1 else None, greedy)


def _kinds_by_line(recording: Recording, sites: Sequence[int]) -> dict[Line, set[str]]:
    """Of every site on the lines of these."""
    kinds: dict[Line, set[str]] = {recording.sites[site].place: set() for site in sites}
    for site in recording.sites:
        kinds.get(site.place, set()).add(site.kind)
    return kinds


def _rounds_flaw(
    recording: Recording, checks: Sequence[Checked], rounds: Rounds | None, fault: Fault
) -> Flaw:
    """The lines between evaluations that neither compute a q nor choose among them."""
    last = checks[-1]
    between = last.loop.after | checks[0].loop.after | (rounds.ran if rounds else 0)
    inside = flat(rounds.ran if rounds else between, 1)
    scores = {site: 0.9 if site in inside else 0.2 for site in flat(between, 1)}
    scores = favouring(scores, recording, {"test": 1, "compare": 1, "assign": 0.95}, 0.7)
    scores = off_lines(scores, flat(last.loop.ran, 1), recording, 0.3)
    scores = off_lines(scores, flat(last.loop.deciding, 1, only_data=True), recording, 0.5)
    tests, feeding = recording.exit_sites(rounds.loop) if rounds else ([], [])
    # Two names for one policy make the first round look stable. A flag set from each comparison keeps only the last.
    aliases = {
        site: 1.05 if len(checks) <= 2 and site in inside else 0.9
        for site in flat(that_ran(recording.aliases, between), 1)
    }
    kinds = _kinds_by_line(recording, list(scores))
    flags = {
        site: 1.08
        for site in scores
        if {"compare", "assign", "read"} == kinds.get(recording.sites[site].place)
    }
    is_stored = {site: "store" in kinds.get(recording.sites[site].place, ()) for site in feeding}
    exits = merged(
        aliases,
        flags,
        {site: 1.0 if site in inside and not is_stored[site] else 0.6 for site in feeding},
        dict.fromkeys(tests, 0.97),
        {rounds.loop: 0.8} if rounds else {},
    )
    return Flaw(
        fault, merged(scores, exits, scaled(policy_scores(recording, last), 0.7)), progress=(1e3, len(checks))
    )
