"""Judges a recorded run of a learner's program: against the scenario given, a bundled one, or its own model."""

from dataclasses import replace

import numpy as np

from dptui.debug import mends
from dptui.debug.findings import Fault, Findings, Part
from dptui.debug.recognition import SAME_PROBLEM, SIMILAR_PROBLEM, find_bundled
from dptui.debug.recording import Recording
from dptui.debug.records import Loop
from dptui.debug.recovery import Recovered, recover, with_horizon
from dptui.debug.reference import Reference
from dptui.debug.runner import Run
from dptui.debug.runs import series
from dptui.debug.variants import fitting_variants
from dptui.debug.verdict import Judgement, Setting
from dptui.engine.settings import METHODS
from dptui.scenario.scenario import Scenario

MAX_VARIANTS = 2  # that get all the checks
MODEL_TERMS = ("successor", "reward", "probability", "discount", "missing-action", "extra-action")


def judge(
    run: Run,
    scenario: Scenario | None,
    algorithm: str | None = None,
    table: str | None = None,
    like: Findings | None = None,
) -> Findings:
    """`like` is the judgement of the program that this one is an edit of.

    The recorder has already kept to `table`, if one was named.
    """
    method = next((each for each in METHODS.values() if each.name == algorithm), None)
    with np.errstate(all="ignore"):  # a wrong program's values overflow
        recording = Recording(run.recording)
        if like is not None:
            return _as_an_edit(run, recording, like)
        if scenario is None:
            return _without_scenario(run, recording, Setting(None, "none", method))
        return _against(run, recording, Setting(Reference(scenario), "given", method))


def _against(run: Run, recording: Recording, setting: Setting) -> Findings:
    findings = Judgement(run, recording, setting).findings()
    if findings.fault and findings.fault.kind == "successor":
        # Rows may be counted from the bottom. If the map looks the same either way up, only the print-out shows it.
        judgement = Judgement(run, recording, replace(setting, mirrors=True))
        mirrored = judgement.findings()
        if mirrored.verdict == "convention" and "as-is" in judgement.printed.values:
            return mirrored
    return _allowing_for_variants(run, recording, setting, findings)


def _allowing_for_variants(run: Run, recording: Recording, setting: Setting, findings: Findings) -> Findings:
    """A usual variant replaces the scenario. Under another the fault is still shown, but not called a mistake."""
    fault, reference = findings.fault, setting.reference
    if fault is None or findings.run is None or reference is None or not _may_be_meant(fault, findings):
        return findings
    group = findings.details.groups[findings.runs.index(findings.run)]
    for variant in fitting_variants(recording, group, reference)[:MAX_VARIANTS]:
        keys = {each.key for each in variant.parameters}
        if not keys.isdisjoint(each.key for each in setting.variant):
            continue
        changed = replace(setting, reference=variant.reference, variant=setting.variant + variant.parameters)
        other = Judgement(run, recording, changed).findings()
        if variant.is_usual and other.runs and (other.fault is None or other.latent <= findings.latent):
            return _allowing_for_variants(run, recording, changed, other)
        if other.runs and other.fault is None:
            return replace(findings, verdict="different-problem", alternative=other.parameters)
    return findings


def _may_be_meant(fault: Fault, findings: Findings) -> bool:
    """Whether another version of the problem could account for a fault. A stake of 0 shows only in a policy."""
    has_moves = findings.scenario is not None and findings.scenario.problem.arrows is not None
    is_about_an_action = fault.part == "policy" and (fault.kind == "other-policy" or not has_moves)
    return (
        fault.part in ("model", "backup")
        or fault.kind == "wrong-horizon"
        or is_about_an_action
        or findings.latent > 0
    )


def _against_bundled(
    run: Run, recording: Recording, setting: Setting, references: list[Reference]
) -> Findings:
    """Of scenarios that fit equally well, the one for which the program is right for longest."""
    flawed = []
    for reference in references:
        findings = _against(run, recording, replace(setting, reference=reference, source="bundled"))
        if findings.fault is None:
            return findings
        flawed.append(findings)
    return max(flawed, key=lambda each: each.progress[:3])


def _main_loops(recording: Recording) -> list[Loop]:
    """The run that shows most of the model."""
    return max(
        series(recording)[::-1],
        key=lambda run: (run[-1].is_certain, run[-1].tables[0].chooses, len(run)),
        default=[],
    )


def _without_scenario(run: Run, recording: Recording, setting: Setting) -> Findings:
    loops = _main_loops(recording)
    if not loops:
        return Judgement(run, recording, setting).findings()
    references, likeness = find_bundled(loops)
    if likeness >= SAME_PROBLEM:
        findings = _against_bundled(run, recording, setting, references)
        # Where too little was seen to judge the program, too little was seen to name its problem.
        return findings if findings.reason != "no-table" else _own_problem(run, recording, setting)
    own = _own_problem(run, recording, setting)
    is_wrong_anyway = own.verdict == "mistake" and own.fault is not None and own.fault.part != "model"
    if likeness < SIMILAR_PROBLEM or is_wrong_anyway:
        return own
    # If it is sound in itself, it may be another problem, or the bundled one with a bug in its model.
    findings = _against_bundled(run, recording, setting, references)
    if own.fault:
        return findings if findings.fault else own
    if findings.fault is None or findings.verdict != "mistake":
        return own if findings.verdict == "unknown" else findings
    return replace(findings, verdict="different-problem", is_similar=True)


def _is_misread(findings: Findings, recovered: Recovered) -> bool:
    """A program cannot disagree with its own model. If it seems to, the model was read in part, or it has several."""
    fault = findings.fault
    if fault is None or recovered.flaw or findings.first_wrong is None:
        return False
    is_unexplained = fault.kind == "value" and not findings.details.groups[-1].checks[-1].replay.table.chooses
    return is_unexplained or fault.kind in MODEL_TERMS


def _own_problem(
    run: Run, recording: Recording, setting: Setting, recovered: Recovered | None = None
) -> Findings:
    loops = _main_loops(recording)
    recovered = recovered or (recover(recording, loops) if loops else Recovered(None))
    reference = Reference(recovered.scenario) if recovered.scenario else None
    setting = Setting(
        reference, "recovered" if reference else "none", setting.method, recovered, may_fit=False
    )
    judgement = Judgement(run, recording, setting)
    findings = judgement.findings()
    if _is_misread(findings, recovered):
        return _own_problem(run, recording, setting, Recovered(None))
    is_short = findings.fault and findings.fault.kind == "few-sweeps" and len(loops) == 1
    if is_short and (finite := with_horizon(recovered, loops[0].tables[0])):
        return _own_problem(run, recording, setting, finite)
    unchecked: tuple[Part, ...] = ("model", "policy") if recovered.is_partial else ("model",)
    if judgement.printed.flaw and not findings.fault:  # without the author's map and names, it proves nothing
        unchecked += ("policy",) if judgement.printed.values else ("print",)
    return replace(findings, unchecked=tuple(dict.fromkeys((*unchecked, *findings.unchecked))))


def _as_an_edit(run: Run, recording: Recording, like: Findings) -> Findings:
    setting: Setting = like.details.setting
    if setting.recovered:
        findings = _own_problem(run, recording, setting)
    else:
        setting = replace(
            setting,
            may_fit=bool(like.parameters),
            allows_unread=mends.had_unread_print(like),
            trusts_stored=mends.keeps_its_policy(like),
        )
        findings = Judgement(run, recording, setting).findings()
    if not mends.solves_the_same_problem(findings, like):
        return replace(findings, verdict="unknown", progress=())
    if findings.fault is None and mends.evades(findings, like):
        return replace(findings, verdict="unknown")
    return findings
