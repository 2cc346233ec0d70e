"""Runs every check on a recording, and puts the results together as findings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from dptui.debug import failures
from dptui.debug.answers import Answer
from dptui.debug.blame import Flaw, merged, off_lines, ranked, scaled, with_consulted
from dptui.debug.findings import Convention, Findings, Parameter, Part, Reason
from dptui.debug.other_starts import nearer_start
from dptui.debug.printing import PrintCheck, check_printing
from dptui.debug.recording import Recording
from dptui.debug.recovery import Recovered
from dptui.debug.reference import Reference
from dptui.debug.run_checks import RunCheck, Stage, check_run
from dptui.debug.runner import Run
from dptui.debug.runs import Group, Grouper, series
from dptui.diagnose.causes.cause import Verdict
from dptui.engine.arrays import Floats
from dptui.engine.settings import EVALUATION, Method

SHOWN_SWEEPS = 5  # so few are made to be looked at, and not in the hope of converging
APPROXIMATE = 0.03  # programs cut car rental's Poisson tails short, each in its own way


@dataclass(frozen=True, eq=False)
class Setting:
    """What a program is held against."""

    reference: Reference | None  # before any parameters are changed
    source: Literal["given", "bundled", "recovered", "none"]
    method: Method | None = None  # the algorithm that the user asked for
    recovered: Recovered | None = None
    may_fit: bool = True  # parameters
    mirrors: bool = False  # see `align`
    allows_unread: bool = False  # a printed result that cannot be checked does not make the verdict unknown
    trusts_stored: bool = False  # a stored policy that is wrong counts, even if the one printed is right
    variant: tuple[Parameter, ...] = ()  # how `reference` differs from the scenario that was asked for


class Details(NamedTuple):
    recording: Recording
    groups: Sequence[Group]  # one for each of `Findings.runs`
    setting: Setting
    printed: PrintCheck = PrintCheck()


class Judgement:
    def __init__(self, run: Run, recording: Recording, setting: Setting) -> None:
        self._run, self._recording, self._setting = run, recording, setting
        self._own_flaw = setting.recovered.flaw if setting.recovered else None
        self.printed = PrintCheck()
        self._answer = None
        if run.ending == "finished" and setting.reference and not setting.recovered:
            self._answer = Answer(recording, run.output, setting.reference, setting.may_fit)

    def findings(self) -> Findings:
        recording, setting = self._recording, self._setting
        groups, has_unaligned = [], bool(series(recording))
        if setting.reference:
            grouper = Grouper(recording, setting.reference, setting.method, setting.may_fit, setting.mirrors)
            groups = grouper.groups()
            groups = self._answer.without_bystanders(groups) if self._answer else groups
            has_unaligned = bool(grouper.unaligned) and not setting.recovered
        findings = Findings(
            "unknown",
            setting.reference.scenario if setting.reference else None,
            setting.source,
            candidates=recording.candidates or tuple(table.name for table in recording.final),
            details=Details(recording, groups, setting),
        )
        if not groups:
            return self._without_runs(findings, has_unaligned)
        findings = self._with_runs(findings, groups)
        if has_unaligned and findings.fault is None:
            return replace(findings, verdict="unknown", reason="no-alignment")
        return findings

    def _without_runs(self, findings: Findings, has_unaligned: bool) -> Findings:
        recording, reference, has_finished = (
            self._recording,
            self._setting.reference,
            self._run.ending == "finished",
        )
        if flaw := failures.crash(self._run, recording) or self._own_flaw:
            return self._flawed(findings, flaw, (0, 0, 0))
        answer = self._answer
        if answer and (answer.is_right or answer.is_held):
            findings = replace(findings, unchecked=("backup", "stop"))
            return (
                replace(findings, verdict="correct")
                if answer.is_right
                else replace(findings, reason="only-answer")
            )
        flaw = failures.never_ran(recording) if has_finished else failures.never_ends(recording)
        if flaw and not (has_finished and has_unaligned):
            return self._flawed(findings, flaw, (1, 0, 0))
        if answer and self._setting.source == "given" and (flaw := answer.flaw()):
            return self._flawed(findings, flaw, (1, 0, 0))
        reason: Reason = "no-table" if has_finished else "cut-off"
        return replace(
            findings, reason=("no-alignment" if reference else "no-model") if has_unaligned else reason
        )

    def _with_runs(self, findings: Findings, groups: list[Group]) -> Findings:
        checks = self._checks(groups)
        flawed = [number for number, check in enumerate(checks) if check.flaw]
        grave = [
            number for number, check in enumerate(checks) if check.flaw and check.flaw.verdict == "mistake"
        ]
        first = (grave or flawed or [len(groups) - 1])[0]
        group, (flaw, stage, _) = groups[first], checks[first]
        runs = tuple(
            each.summary(self._recording, not check.flaw) for each, check in zip(groups, checks, strict=True)
        )
        has_policy = any(check.has_policy for check in checks)
        if self._run.ending == "finished":
            self.printed = check_printing(self._recording, groups, self._run.output, has_policy)
        findings = replace(
            findings,
            scenario=group.checks[-1].replay.reference.scenario,
            runs=runs,
            run=runs[first],
            parameters=_parameters(groups, self._setting),
            details=findings.details._replace(printed=self.printed),
            latent=sum(each.checks[0].latent + each.checks[-1].latent for each in groups),
            answer=_answer(group),
            checked=self._checked(
                has_policy or any(each.method.improves and each.evaluations > 1 for each in groups)
            ),
        )
        if flaw and flaw.write and self._setting.recovered and not self._own_flaw and len(groups) > 1:
            return replace(findings, reason="no-model")  # this run may well be of another problem
        if flaw and _is_approximate(group, flaw):
            return replace(findings, reason="approximate")
        if (skipped := failures.never_ran(self._recording)) and not any(
            each.checks[-1].loop.is_certain for each in groups
        ):
            # The real sweeps never ran, so the table that was watched is likely something else.
            return self._flawed(replace(findings, runs=(), run=None, answer=None), skipped, (1, 0, 0))
        if self._own_flaw:
            flaw, stage = self._own_flaw, Stage.BACKUPS
        flaw = self._with_crash(self._with_printing(flaw))
        if flaw is None:
            return self._passed(findings, groups)
        if not flaw.write and flaw.fault.part in ("policy", "print") and not group.checks[-1].loop.is_certain:
            return replace(findings, reason="no-table")  # too little was followed to be sure of these
        return self._flawed(
            findings, flaw, (self._run.ending != "crashed", first if flawed else len(groups), stage)
        )

    def _checks(self, groups: list[Group]) -> list[RunCheck]:
        setting = self._setting
        must_optimize = setting.method is not None and setting.method.optimizes and len(groups) == 1
        checks = [
            check_run(
                self._recording,
                group,
                number,
                setting.recovered,
                must_optimize,
                self._run.ending == "finished",
            )
            for number, group in enumerate(groups)
        ]
        if all(check.flaw for check in checks):
            return checks
        done = {
            group.checks[-1].loop.site for group, check in zip(groups, checks, strict=True) if not check.flaw
        }
        return [
            RunCheck() if check.flaw and _is_an_aside(check.flaw, group, done) else check
            for group, check in zip(groups, checks, strict=True)
        ]

    def _checked(self, has_stored_policy: bool) -> tuple[Part, ...]:
        kind = self.printed.flaw.fault.kind if self.printed.flaw else ""
        found: dict[Part, bool] = {
            "policy": has_stored_policy
            or bool(self.printed.policies)
            or kind in ("not-greedy", "wrong-policy-print"),
            "print": bool(self.printed.values) or kind in ("stale-print", "wrong-print"),
        }
        return tuple(part for part, is_checked in found.items() if is_checked)

    def _with_printing(self, flaw: Flaw | None) -> Flaw | None:
        printed = self.printed
        if self._setting.recovered and printed.flaw and printed.flaw.fault.kind != "stale-print":
            return flaw  # a recovered model has no map, and no names for its actions
        if flaw and flaw.is_of_a_stored_policy and printed.policies and not self._setting.trusts_stored:
            return printed.flaw  # what was taken for a policy was something else
        shown = printed.flaw.fault if printed.flaw else None
        if (
            flaw
            and flaw.is_of_a_stored_policy
            and flaw.fault.yours is None
            and shown
            and isinstance(shown.right, tuple)
        ):
            # The print-out names the action, where a stored label does not.
            return replace(flaw, fault=replace(shown, part="policy", kind="not-greedy", layout=None))
        is_graver = flaw and flaw.verdict != "mistake" and printed.flaw and printed.flaw.fault.part == "print"
        return printed.flaw if is_graver else flaw or printed.flaw

    def _with_crash(self, flaw: Flaw | None) -> Flaw | None:
        """A wrong backup before a crash comes first, as it is often the cause."""
        crash = failures.crash(self._run, self._recording)
        if crash is None or flaw is None or flaw.write is None or flaw.fault.kind == "never-updated":
            return crash or flaw
        return replace(flaw, scores=merged(flaw.scores, scaled(crash.scores, 0.8)))

    def _flawed(self, findings: Findings, flaw: Flaw, progress: tuple[float, ...]) -> Findings:
        recording, scores = self._recording, flaw.scores
        if flaw.fault.part in ("model", "backup") or flaw.fault.kind == "never-updated":
            stopping = [site for loop in recording.loops for site in recording.exit_sites(loop.site)[0]]
            scores = with_consulted(off_lines(scores, stopping, recording, 0.5), recording)
        return replace(
            findings,
            verdict=flaw.verdict,
            fault=flaw.fault,
            first_wrong=flaw.write,
            suspects=ranked(scores, recording) if scores else (),
            hints=flaw.hints,
            progress=tuple(map(float, (*progress, *flaw.progress))),
        )

    def _passed(self, findings: Findings, groups: Sequence[Group]) -> Findings:
        if self._run.ending != "finished":
            if flaw := failures.never_ends(self._recording):
                return self._flawed(findings, flaw, (1, len(groups), Stage.STOP))
            return replace(findings, reason="cut-off")
        if self.printed.is_doubtful and not (self._setting.recovered or self._setting.allows_unread):
            return replace(findings, reason="unread-print", unread=self.printed.unread)
        if self._setting.recovered and not all(len(group.checks[0].replay.table.links) for group in groups):
            return replace(findings, reason="no-model")
        conventions = () if self._setting.recovered else _conventions(groups, self.printed)
        verdict: Verdict = "convention" if conventions else "correct"
        parts: tuple[Part, ...] = ("policy", "print")
        return replace(
            findings,
            verdict="different-problem" if findings.parameters else verdict,
            conventions=conventions,
            unread=self.printed.unread,
            unchecked=tuple(part for part in parts if part not in findings.checked),
            progress=(1, len(groups), Stage.DONE),
            restart=nearer_start(groups[-1], findings.answer),
        )


def _is_an_aside(flaw: Flaw, group: Group, finished_loops: set[int]) -> bool:
    """A run of some other policy, or of a few sweeps to show them, is no fault in a program that also does more."""
    if flaw.verdict != "unfinished":
        return flaw.verdict != "mistake" and flaw.fault.part != "model"
    loop = group.checks[-1].loop
    return loop.site in finished_loops or (
        not loop.tests and (group.sweeps <= SHOWN_SWEEPS or not group.method.optimizes)
    )


def _parameters(groups: Sequence[Group], setting: Setting) -> tuple[Parameter, ...]:
    fitted = dict.fromkeys(parameter for each in groups for parameter in each.parameters)
    keys = {each.key for each in fitted}
    return (*fitted, *(each for each in setting.variant if each.key not in keys))


def _conventions(groups: Sequence[Group], printed: PrintCheck) -> tuple[Convention, ...]:
    found = []
    for group in groups:
        last = group.checks[-1]
        alignment = last.replay.alignment
        if group.is_in_place != alignment.reference.plan.is_in_place(1) and last.loop.ending != "solved":
            found.append(Convention("in-place" if group.is_in_place else "two-arrays"))
        if alignment.layout != "as-is":
            found.append(Convention("stored", alignment.layout))
        if alignment.sign < 0:
            found.append(Convention("costs"))
        if last.has_other_actions.any():
            found.append(Convention("actions"))
    return tuple(dict.fromkeys([*found, *(Convention("printed", each) for each in sorted(printed.turned))]))


def _is_approximate(group: Group, flaw: Flaw) -> bool:
    if flaw.write is None or group.checks[-1].replay.reference.scenario.kind != "car_rental":
        return False
    is_near = abs(flaw.write.yours - flaw.write.right) <= APPROXIMATE * max(abs(flaw.write.right), 100)
    is_whole = flaw.fault.kind == "reward" and abs(flaw.fault.yours - flaw.fault.right) > 0.9
    return is_near and not is_whole and group.checks[0].first_wrong is not None


def _answer(group: Group) -> Floats | None:
    last = group.checks[-1]
    replay, reference = last.replay, last.replay.reference
    policy = last.policy if group.method is EVALUATION else None
    if reference.plan.horizon:
        return None
    values = reference.optimum if policy is None else reference.exact(policy)
    if not np.isfinite(values[reference.matters]).all():
        return None
    right = replay.expected(reference.q(np.nan_to_num(values)), policy)
    return np.where(replay.is_checked, replay.alignment.sign * right, np.nan)
