"""Records an edited program and runs every check on it. Only this can accept a repair."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from dptui.debug.findings import Findings
from dptui.debug.judge import judge
from dptui.debug.mends import backs_up_little
from dptui.debug.other_starts import with_caution
from dptui.debug.patch import Patch
from dptui.debug.runner import RUN_SECONDS, Job, Run, Runner
from dptui.engine.settings import EVALUATION

SLOWDOWN = 3  # how much longer the run from another start may take
SURVEY_SECONDS = 1.0
FEW_SWEEPS = 2  # too few to show which algorithm a program runs
MOST_GROWTH = 1.5  # of a print-out that is mended, as by a row that it lacked

_BRANCH = re.compile(r"\s*(el)?if\b")
_PRINTED_ITEM = re.compile(r"-?[\w.]+|[^\s\[\]]")


@dataclass(frozen=True, eq=False)
class Version:
    """The program under a patch, and what the checks found in it."""

    patch: Patch
    findings: Findings
    run: Run

    @property
    def is_guess(self) -> bool:
        """Whether its scenario, or its algorithm, rests only on what it did before it crashed."""
        has_few_sweeps = sum(run.sweeps for run in self.findings.runs) <= FEW_SWEEPS
        return self.run.ending == "crashed" and (self.findings.source != "given" or has_few_sweeps)

    def loop_in(self, patch: Patch) -> dict[str, Any]:
        """The file and the lines on which its loop of sweeps may stand after further edits."""
        run = self.findings.run
        if run is None or run.update == "solve":
            return {"file": "", "lines": []}
        file, original = run.loop.file, self.patch.original_line(*run.loop)
        return {
            "file": file,
            "lines": [at for at, (n, _) in enumerate(patch.lines(file), 1) if n == original],
        }

    @property
    def is_right(self) -> bool:
        verdict, fault = self.findings.verdict, self.findings.fault
        is_passed = verdict in ("correct", "convention") or (verdict == "different-problem" and fault is None)
        return is_passed and self.run.ending == "finished"


class Prover:
    def __init__(self, runner: Runner, original: Version, algorithm: str | None, table: str | None) -> None:
        self.runner, self._original, self._first = runner, original, original.findings
        self._algorithm, self._table = algorithm, table
        self._options: dict[str, Any] = {"table": table} if table else {}

    def judged(
        self, patch: Patch, seconds: float, options: dict[str, Any] | None = None, seed: int = 0
    ) -> Version:
        run = self.runner.record(self._options | (options or {}), patch.texts(), seed, seconds)
        if run.recording is None:
            return Version(patch, Findings("unknown", None, "none"), run)
        like = self._first if self._first.runs and not self._original.is_guess else None
        given = self._first.scenario if like or self._first.source == "given" else None
        try:
            findings = judge(run, given, self._algorithm, self._table, like=like)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            # An edit can make any nonsense of a table.
            return Version(patch, Findings("unknown", None, "none"), run)
        is_unchecked = like is None and findings.source == "recovered" and findings.fault is None
        if self._seeks_less(findings) or (is_unchecked and backs_up_little(findings)):
            findings = replace(findings, verdict="unknown", fault=None)
        return Version(patch, findings, run)

    def confirms(self, version: Version, before: Version) -> bool:
        """An edit can be right by luck on the values that one run meets, so it runs again from other starts."""
        seconds = max(RUN_SECONDS, SLOWDOWN * version.run.seconds)
        if _garbles_printing(version, before):
            return False
        if self._original.run.ending == "crashed" and self._skips_the_crash(version.patch):
            return False
        if (
            before.findings.fault
            and before.findings.fault.part == "stop"
            and self._stops_by_luck(version, seconds)
        ):
            return False
        again = self.judged(version.patch, seconds, version.findings.restart, seed=1)
        return again.is_right or self._may_end_elsewhere(again)

    def _stops_by_luck(self, version: Version, seconds: float) -> bool:
        def rerun(options: dict[str, Any]) -> Run:
            return self.runner.record(self._options | options, version.patch.texts(), seconds=seconds)

        return with_caution(version.findings, rerun).caution is not None

    def _may_end_elsewhere(self, again: Version) -> bool:
        """At gamma 1, right backups from another start can settle on other values, as with a stake of 0."""
        findings, fault = again.findings, self._first.fault
        if not (fault and fault.part in ("model", "backup") and findings.runs and findings.scenario):
            return False
        keeps_own_value = (
            findings.fault is not None and findings.fault.kind == "floor" and fault.kind != "floor"
        )
        has_right_terms = not findings.latent and again.run.ending == "finished"
        has_right_backups = has_right_terms and (findings.first_wrong is None or keeps_own_value)
        return has_right_backups and findings.scenario.problem.model.gamma == 1

    def _skips_the_crash(self, patch: Patch) -> bool:
        """Keeping the program away from a line that crashed does not mend that line."""
        return self._skips(patch, self._original.run.frames)

    def disables_a_case(self, version: Version) -> bool:
        """Whether an edited test keeps the program from a branch of its model, which was written for something."""
        patch, fault = version.patch, self._first.fault
        old = (
            patch.program.sources[file].lines[n - 1] for file in patch.changes for n in patch.changes[file]
        )
        if not (fault and fault.part in ("model", "backup") and any(map(_BRANCH.match, old))):
            return False
        return self._skips(patch, self._lines_run_unedited)

    @cached_property
    def _lines_run_unedited(self) -> set[tuple[str, int]]:
        return self._lines_run(self._original.patch) or set()

    def _skips(self, patch: Patch, lines: Iterable[tuple[str, int]]) -> bool:
        ran = self._lines_run(patch)
        return ran is not None and any(
            (file, line) not in ran and line not in patch.changes.get(file, ()) for file, line in lines
        )

    def _lines_run(self, patch: Patch) -> set[tuple[str, int]] | None:
        """As numbered in the unedited program. None if it does not end in time."""
        survey = self.runner.run(Job("survey", None, patch.texts(), seconds=SURVEY_SECONDS, is_trial=True))
        if survey.ending != "finished":
            return None
        scopes = survey.recording["scopes"]
        files = scopes.keys() & patch.program.sources
        return {(file, patch.original_line(file, line)) for file in files for line in scopes[file]}

    def _seeks_less(self, findings: Findings) -> bool:
        """Whether a run that sought the best values now only evaluates, although the scenario asks for more."""
        before, after = (
            sum(run.algorithm != EVALUATION.name for run in f.runs) for f in (self._first, findings)
        )
        scenario = self._first.scenario
        if findings.runs and not self._first.runs and self._first.source == "given":
            before = 1  # no run was seen, so it is taken to seek what the scenario asks for
        return after < before and not (scenario and scenario.spec.solver.method is EVALUATION)


def _garbles_printing(version: Version, before: Version) -> bool:
    """An edit can hide a wrong print-out by printing less, or something else."""
    fault = before.findings.fault
    if not {*before.findings.checked} <= {*version.findings.checked}:
        return True
    if before.run.ending != "finished" or fault is None:
        return False
    sources, changes = version.patch.program.sources, version.patch.without(before.patch).changes
    only_prints = all("print" in sources[file].lines[line - 1] for file in changes for line in changes[file])
    old, new = (len(_PRINTED_ITEM.findall(each.run.output)) for each in (before, version))
    if only_prints:
        return new != old
    return fault.part == "print" and not old / MOST_GROWTH <= new <= old * MOST_GROWTH
