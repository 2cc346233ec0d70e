"""Checks one run of an algorithm, in the order of its work: the backups, the stop, then the policy."""

from dataclasses import replace
from enum import IntEnum
from math import inf
from typing import NamedTuple

import numpy as np

from dptui.debug.backups import NEARLY_OPTIMAL, Checked
from dptui.debug.blame import Flaw, favouring, flat, merged, off_lines
from dptui.debug.explain import explain, explain_latent, explain_terms
from dptui.debug.findings import Fault
from dptui.debug.greedy import policy_scores, wrong_end
from dptui.debug.policy_step import check_iteration
from dptui.debug.recording import Recording
from dptui.debug.recovery import Recovered
from dptui.debug.runs import Group
from dptui.debug.stopping import check_stop
from dptui.debug.stored_policies import check_stored
from dptui.debug.untaken_moves import wrong_move
from dptui.engine.arrays import Floats
from dptui.engine.settings import EVALUATION, POLICY_ITERATION


class Stage(IntEnum):
    BACKUPS = 0
    STOP = 1
    POLICY = 2
    PRINT = 3
    DONE = 4


class RunCheck(NamedTuple):
    flaw: Flaw | None = None
    stage: Stage = Stage.PRINT  # how far the run is right
    has_policy: bool = False  # it stores one


def check_run(
    recording: Recording,
    group: Group,
    number: int,
    recovered: Recovered | None,
    must_optimize: bool,
    has_finished: bool,
) -> RunCheck:
    last = group.checks[-1]
    if flaw := _wrong_backup(recording, group, number):
        return RunCheck(flaw, Stage.BACKUPS)
    if (flaw := wrong_end(group.checks[0])) and recovered and last.replay.table.chooses:
        # One takes the greatest q and the other the least, and nothing says which is meant.
        choosing = favouring(
            flat(last.replay.table.all_sites, 1, only_data=True), recording, {"call": 1}, 0.5
        )
        return RunCheck(Flaw(Fault("backup", "two-directions"), merged(choosing, flaw.scores)), Stage.POLICY)
    if flaw and not recovered:
        return RunCheck(
            flaw,
            Stage.POLICY,
            has_policy=not last.replay.reference.plan.horizon and check_stored(recording, last)[1],
        )
    is_iteration = group.method is POLICY_ITERATION and not last.is_improving
    flaw = (
        check_iteration(recording, group.checks, group.rounds)
        if is_iteration
        else check_stop(recording, last)
    )
    if (
        flaw
        and flaw.fault.kind == "stops-early"
        and not recovered
        and (spoilt := explain_terms(recording, last))
    ):
        return RunCheck(replace(spoilt, progress=(-_wrong_terms(group),)), Stage.BACKUPS)
    if group.method is EVALUATION and not recovered:
        other = _other_policy(recording, last, number, must_optimize)
        flaw = other if other and (other.write or not flaw) else flaw
    if flaw:
        stage = (
            Stage.BACKUPS
            if flaw.write
            else Stage.POLICY
            if flaw.fault.part in ("policy", "loop")
            else Stage.STOP
        )
        return RunCheck(flaw, stage)
    latent = None if recovered else explain_latent(recording, last) or wrong_move(recording, group.checks[0])
    if latent:
        latent = replace(latent, progress=(-_wrong_terms(group),))
    if (
        last.replay.reference.plan.horizon
        or not has_finished
        or (recovered and not recovered.has_like_actions)
    ):
        return RunCheck(latent, Stage.POLICY if latent else Stage.PRINT)
    flaw, has_policy = check_stored(recording, last)
    flaw = latent if latent and (latent.verdict == "mistake" or not flaw) else flaw
    return RunCheck(flaw, Stage.POLICY if flaw else Stage.PRINT, has_policy)


def _wrong_backup(recording: Recording, group: Group, number: int) -> Flaw | None:
    earlier = 0
    for position, checked in enumerate(group.checks):
        if flaw := explain(recording, checked, number, earlier):
            wrong = checked.first_wrong
            moment = (wrong.sweep.number, wrong.position) if wrong else (inf, 0)
            if (
                position and flaw.fault.kind == "probability-sum"
            ):  # the first policy was sound, so look at its update
                scores = off_lines(flaw.scores, flat(group.checks[0].loop.ran, 1), recording, 0.6)
                is_of_the_policy = bool(
                    group.checks[0].policy is not None and (group.checks[0].policy % 1).any()
                )
                flaw = replace(
                    flaw,
                    scores=scores,
                    fault=replace(flaw.fault, cause="policy-sum" if is_of_the_policy else None),
                )
            elif position and not checked.replay.table.forms:
                first = flat(group.checks[0].replay.table.all_sites, 0.8, only_data=True)
                in_backups = favouring(first, recording, {"arithmetic": 1}, 0.7)
                flaw = replace(
                    flaw, scores=merged(flaw.scores, policy_scores(recording, group.checks[0]), in_backups)
                )
            return replace(flaw, progress=(-_wrong_terms(group), position, *moment))
        earlier += checked.replay.table.sweeps[-1].number
    return None


def _wrong_terms(group: Group) -> float:
    """On average over the first loops."""
    return float(
        np.mean([checked.latent for checked in group.checks[:3] if checked.replay.table.forms] or [0])
    )


def _one_action_meant(checked: Checked) -> Floats | None:
    """One action nearly everywhere, and elsewhere another with the same moves, is that action with a wrong reward."""
    reference, policy = checked.replay.reference, checked.policy
    assert policy is not None
    wanted = reference.open & reference.matters
    action = int(policy[:, wanted].sum(axis=1).argmax())
    follows = (
        policy[action] == 1 if checked.fitting is None else (policy[action] == 1) | checked.fitting[action]
    )
    others = np.flatnonzero(wanted & ~follows).tolist()
    if not 0 < len(others) <= wanted.sum() / 4 or not reference.available[action, wanted].all():
        return None
    if any(
        reference.successors(action, s) != reference.successors(int(policy[:, s].argmax()), s) for s in others
    ):
        return None
    meant = policy.copy()
    meant[:, wanted] = np.arange(reference.actions)[:, None] == action
    return meant


def _other_policy(recording: Recording, checked: Checked, number: int, must_optimize: bool) -> Flaw | None:
    """A program may evaluate any policy. But one action everywhere, or one action counted twice, is likely a slip."""
    reference, policy = checked.replay.reference, checked.policy
    assert policy is not None
    wanted = reference.open & reference.matters
    if checked.distance(reference.optimum) <= NEARLY_OPTIMAL * reference.value_scale:
        return None
    given = Checked(checked.loop, checked.replay, reference.given_policy)
    is_usual = given.first_wrong is None or np.allclose(policy[:, wanted], reference.uniform[:, wanted])
    is_certain = np.isin(policy[:, wanted], (0, 1)).all()
    if is_certain and not is_usual and (meant := _one_action_meant(checked)) is not None:
        flaw = explain(recording, Checked(checked.loop, checked.replay, meant), number, 0)
        return flaw and replace(flaw, verdict="different-problem")
    is_swept = checked.loop.ending != "solved"  # so that a lost maximum could leave one action
    is_one_action = is_swept and checked.fitting is not None and checked.fitting[:, wanted].all(axis=1).any()
    # Where the arithmetic was not followed, a maximum that leaves out a move looks like some policy.
    is_its_own = (
        is_certain
        and not is_one_action
        and reference.plan.method.optimizes
        and bool(checked.replay.table.reads)
    )
    if not must_optimize and (is_usual or is_its_own):
        return None
    counts = policy[:, wanted] * reference.available[:, wanted].sum(axis=0)
    if not is_certain and not is_usual and np.isclose(counts, counts.round()).all(axis=0).mean() > 0.2:
        expected = reference.given_policy if reference.plan.method is EVALUATION else reference.uniform
        return explain(recording, Checked(checked.loop, checked.replay, expected), number, 0)
    state = int(
        (wanted & (must_optimize | (np.abs(policy - reference.given_policy).max(axis=0) > 1e-6))).argmax()
    )
    yours = int(policy[:, state].argmax()) if policy[:, state].max() == 1 else None
    likely = {"assign": 1, "store": 1, "update": 1, "return": 0.9}
    scores = favouring(flat(checked.replay.table.all_sites, 1), recording, likely, 0.7)
    return Flaw(
        Fault("policy", "other-policy", state, yours=yours, everywhere=bool(is_one_action)),
        scores,
        "different-problem",
    )
