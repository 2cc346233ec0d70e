"""Quick runs of edited programs, which find the few that are worth the full checks."""

import ast
import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from dptui.debug.child.probe import stored_by, variable_of
from dptui.debug.findings import Findings
from dptui.debug.patch import Patch
from dptui.debug.printing import check_printing
from dptui.debug.prover import Version
from dptui.debug.runner import RUN_SECONDS, Job, Run, Runner
from dptui.debug.source import parse
from dptui.debug.sweep_test import Score, sweep_test
from dptui.engine.settings import POLICY_ITERATION

LEAST_SECONDS = 0.025  # of CPU time, for one trial
BASELINE_SECONDS = 1.0
ENDLESS_SECONDS = 0.5  # to record a trial that did not end
SLOWDOWN = 3  # how much longer than the unedited program a trial may take
RETRY_SLOWDOWN = 20
CLOSE_ENOUGH = 0.004  # the mean error of final values that are worth judging, as a share of the largest
NEARLY_THERE, MUCH_CLOSER, CLOSER, NO_WORSE = 0.1, 0.4, 0.8, 1.05  # shares of the unedited program's error
DIVERGED = 5  # times the largest right value
WATCHED_SUSPECTS = 8
MAX_ALIKE, MAX_ALIKE_PARTIALS = 8, 2  # trials with one effect that are judged, if they seem right and if not
MAX_ROUNDS = 15  # of policy iteration, for each that the unedited program made
MAX_READ_CHARACTERS = 100_000
QUICK_SECONDS = 0.02
# What a trial's cost grows by before its next run.
OTHER_TABLE_COST, OTHER_START_COST, FAILED_TEST_COST, LONG_RUN_COST = 0.2, 0.5, 1.1, 0.3
PRINT_DOUBT, UNFINISHED_DOUBT = 1.5, 1.0

_DECIMAL = re.compile(r"-?\d+(?:\.\d*)?")


@dataclass(frozen=True, eq=False)
class Trial:
    patch: Patch
    cost: float  # of the edit and its line
    line: tuple[str, int]  # to blame, as numbered in the version that was edited
    line_cost: float = 0
    delay: float = 0  # added to the cost, for a trial that waits for another run
    seconds: float = 0  # a longer limit, for a trial that ran out of time while still converging
    is_screened: bool = True  # its next run covers only the first sweeps
    score: Score | None = None  # in the test of the sweep


@dataclass(frozen=True, eq=False)
class Candidate:
    """A trial that is worth judging."""

    trial: Trial
    doubt: float  # 0 if it seems right; otherwise it may have mended one bug of several
    recording_seconds: float
    mends_a_part: bool = False  # it plainly does, whichever fault the checks then find first


class Sieve:
    """Sorts the edits of one version.

    Where the backups are wrong, an edit must do better in the test of the sweep. Where they are right, it must leave
    the first sweep as it was. An edit that fails gets a whole run much later, since neither rule is certain.
    """

    def __init__(self, runner: Runner, base: Version) -> None:
        self._base = base
        self._seen: Counter[object] = Counter()
        self._scores: dict[int, Score | None] = {}  # by the hash of the sweeps, which many edits share
        findings = base.findings
        self._goal = [] if base.is_guess or findings.answer is None else findings.answer.tolist()
        self._spread = max([*filter(math.isfinite, map(abs, self._goal)), 1e-9])
        self._probe = self._probe_options()
        self._baseline = baseline = runner.run(self._whole_job(base.patch, BASELINE_SECONDS))
        self._seen[_effect(baseline), None] = MAX_ALIKE
        seen = baseline.recording or {"error": math.inf, "sweeps": 0, "first": None}
        if seen["error"] == math.inf and not seen["sweeps"]:
            self._goal = []  # its table cannot be read in a quick run
        self._error = self._error_of(baseline) if baseline.recording else math.inf
        self._probe |= self._limits(seen["sweeps"])
        self._first = seen["first"] if _keeps_first_sweep(findings) else None
        self._test = sweep_test(runner, base)
        took = baseline.seconds if baseline.ending in ("finished", "stopped") else 0
        is_slow = baseline.ending == "timeout" and base.run.ending == "finished"
        self._seconds = RUN_SECONDS if is_slow else max(LEAST_SECONDS, SLOWDOWN * took)
        short = self._test.seconds if self._test else QUICK_SECONDS
        # The slower a whole run is, the longer it waits, so that whole runs keep a small share of the time.
        self._whole_run_cost = math.log1p(baseline.seconds / max(short, 1e-3))
        self._sweeps = seen["sweeps"]

    def job(self, trial: Trial) -> Job:
        if trial.is_screened and self._test:
            return self._test.job(trial.patch, max(LEAST_SECONDS, SLOWDOWN * self._test.seconds))
        first = {"first": self._first} if trial.is_screened and self._first else {}
        return self._whole_job(trial.patch, trial.seconds or self._seconds, first)

    def _whole_job(self, patch: Patch, seconds: float, more: dict[str, int] | None = None) -> Job:
        options = self._probe | self._base.loop_in(patch) | (more or {})
        return Job("probe", options, patch.texts(), 0, seconds, is_trial=True)

    def _error_of(self, run: Run) -> float:
        """The mean error of the last values, as a share of the largest right one. 0 if they are not known."""
        return float(run.recording["error"] / self._spread) if self._goal else 0

    def sift(self, trial: Trial, run: Run) -> Candidate | Trial | None:
        """A trial that comes back is to be run again."""
        if run.recording is None:
            return None
        if trial.is_screened and self._test:
            return self._after_the_test(replace(trial, is_screened=False), run)
        if run.recording["starts_otherwise"]:
            return replace(trial, is_screened=False, delay=OTHER_START_COST + self._whole_run_cost)
        error = self._error_of(run)
        if run.ending == "timeout" and error < 1 and self._may_retry(trial, run):
            is_nearly_there = error < NEARLY_THERE * self._error or _passes(trial)
            extra = 0 if is_nearly_there else LONG_RUN_COST + 2 * error**0.5
            seconds = min(RETRY_SLOWDOWN * self._seconds, RUN_SECONDS)
            return replace(trial, seconds=seconds, delay=max(trial.delay, 0) + extra)
        # Random values show terms that the program's own never do, so the test's result is a part of the effect.
        effect = _effect(run), trial.score if _does_better(trial) else None
        self._seen[effect] += 1
        if self._seen[effect] > self._most_alike(trial, run):
            return None
        has_finished = run.ending == "finished"
        if has_finished and error <= CLOSE_ENOUGH:
            return Candidate(trial, self._doubt_of(run.output), RUN_SECONDS, self._error > CLOSE_ENOUGH)
        if not self._may_mend_one_bug(trial, run):
            return None
        seconds = RUN_SECONDS if has_finished else ENDLESS_SECONDS
        if trial.score and _does_better(trial):
            is_clean = trial.score.wrong < 1 and not trial.score.broken
            return Candidate(trial, _doubt_after(trial.score), seconds, is_clean)
        share = min(error / self._error, 1) if 0 < self._error < math.inf else 1
        doubt = 0.9 + 0.6 * share + (0 if has_finished else UNFINISHED_DOUBT)
        return Candidate(trial, doubt, seconds, has_finished and share < MUCH_CLOSER)

    def _after_the_test(self, trial: Trial, run: Run) -> Trial | None:
        assert self._test
        if run.ending not in ("finished", "stopped"):
            return None
        if (sweeps := hash(run.recording)) not in self._scores:
            self._scores[sweeps] = self._test.score(run.recording)
        self._seen[sweeps] += 1
        if (score := self._scores[sweeps]) is None:
            return replace(trial, delay=OTHER_TABLE_COST + self._whole_run_cost)
        trial = replace(trial, score=score)
        if _passes(trial):
            return replace(trial, delay=-math.inf)
        if _does_better(trial) and self._seen[sweeps] <= MAX_ALIKE_PARTIALS:
            return replace(trial, delay=_doubt_after(score) / 2)
        return replace(trial, delay=FAILED_TEST_COST + self._whole_run_cost)

    def _doubt_of(self, output: str) -> float:
        """Reading what a trial printed is far quicker than recording it."""
        if self._prints_wrongly:
            return 0 if self._prints_rightly(output) else PRINT_DOUBT
        return 0 if self._goal or _shows_an_answer(self._base.findings, output) else PRINT_DOUBT

    @cached_property
    def _prints_wrongly(self) -> bool:
        """Whether the unedited program has the right values, and a fault that shows in its output."""
        has_right_values = self._goal and self._error <= CLOSE_ENOUGH
        fault = self._base.findings.fault
        is_late = fault is not None and fault.part in ("policy", "print")
        return bool(has_right_values and is_late) and not self._prints_rightly(self._base.run.output)

    def _prints_rightly(self, output: str) -> bool:
        details = self._base.findings.details
        with np.errstate(all="ignore"):
            printed = check_printing(details.recording, details.groups, output, True)
        return printed.flaw is None and bool(printed.policies or printed.values) and not printed.is_doubtful

    def _may_retry(self, trial: Trial, run: Run) -> bool:
        """If the unedited program ran until its values settled, a mended one needs no longer."""
        findings, fault = self._base.findings, self._base.findings.fault
        if trial.seconds or (fault and (fault.kind == "never-stops" or fault.part == "print")):
            return False
        has_rounds = findings.run is not None and findings.run.algorithm == POLICY_ITERATION.name
        return bool(run.recording["is_moving"]) or (has_rounds and self._error_of(run) < self._error)

    def _may_mend_one_bug(self, trial: Trial, run: Run) -> bool:
        """Most crashes and endless loops are the edit's own doing, but one may be the program's next bug."""
        before = self._baseline
        if before.ending == "crashed":
            return run.ending != "crashed" or run.frames[-1:] != before.frames[-1:]
        if run.ending == "crashed":
            return False
        if trial.score:
            return _does_better(trial)
        # Where only a later step is wrong, an edit that does no harm has to be judged.
        share = CLOSER if self._base.findings.first_wrong else NO_WORSE
        is_closer = self._error_of(run) < share * self._error
        goes_on = run.recording["sweeps"] > 2 * self._sweeps and not self._base.findings.first_wrong
        return is_closer or (run.ending == "finished" and (goes_on or before.ending != "finished"))

    def _most_alike(self, trial: Trial, run: Run) -> int:
        """An edit can give the right values by luck and fail the checks, where a later one like it passes."""
        if run.ending == "finished" and self._error_of(run) <= CLOSE_ENOUGH:
            return MAX_ALIKE if trial.score or self._error > CLOSE_ENOUGH else MAX_ALIKE_PARTIALS
        return MAX_ALIKE_PARTIALS if trial.score else 1

    def _probe_options(self) -> dict[str, Any]:
        findings = self._base.findings
        run, fault = findings.run, findings.fault
        is_about_values = fault is not None and fault.part in ("model", "backup", "stop")
        return {
            "table": run.table if run else "",
            "others": [] if is_about_values else self._suspected_variables(),
            "goal": self._goal,
            "repeats_after": math.inf if self._base.run.ending in ("finished", "crashed") else 0,
            "largest": math.inf,
        }

    def _limits(self, sweeps: int) -> dict[str, float]:
        """When to take a trial for endless: its values repeat in a while loop, or grow far past any right ones."""
        findings = self._base.findings
        limits: dict[str, float] = {}
        if not (findings.run and findings.fault):
            return {}
        file, line = findings.run.loop
        has_rounds = findings.run.algorithm == POLICY_ITERATION.name
        is_while = self._base.patch.lines(file)[line - 1][1].lstrip().startswith("while")
        if is_while and findings.fault.kind != "few-sweeps" and self._baseline.ending == "finished":
            limits["repeats_after"] = sweeps * (MAX_ROUNDS if has_rounds else SLOWDOWN)
        if self._goal and len(findings.runs) == 1 and not has_rounds:
            limits["largest"] = DIVERGED * max(self._spread, 1)
        return limits

    def _suspected_variables(self) -> list[str]:
        """Those that the likeliest lines store into, which show an edit's effect on a policy that isn't printed."""
        suspects = {(each.file, each.line) for each in self._base.findings.suspects[:WATCHED_SUSPECTS]}
        names: set[str] = set()
        for file in {file for file, _ in suspects}:
            for node in ast.walk(parse(self._base.patch.text(file)) or ast.Module([], [])):
                if isinstance(node, ast.stmt) and (file, node.lineno) in suspects:
                    names.update(map(variable_of, stored_by(node)))
        return sorted(names - {""})


def _effect(run: Run) -> tuple[object, ...]:
    found = run.recording or {"digest": 0, "error": 0}
    if run.ending in ("finished", "crashed"):
        return run.ending, found["digest"], hash(run.output)
    return run.ending, round(found["error"], 6)


def _passes(trial: Trial) -> bool:
    return trial.score is not None and trial.score.wrong == 0


def _does_better(trial: Trial) -> bool:
    score = trial.score
    return score is not None and (score.wrong < 1 or (score.error < CLOSER and not score.broken))


def _doubt_after(score: Score) -> float:
    """A chance edit seldom makes a wrong cell exactly right without spoiling another."""
    if score.wrong >= 1:
        return 2 + score.error
    return 0.1 + 1.9 * score.wrong**2 + (1 + score.broken if score.broken else 0)


def _keeps_first_sweep(findings: Findings) -> bool:
    fault = findings.fault
    return (
        fault is not None
        and findings.first_wrong is None
        and fault.part not in ("model", "backup", "crash")
        and fault.kind not in ("not-kept", "other-policy", "never-updated")
    )


def _shows_an_answer(findings: Findings, output: str) -> bool:
    """For a program whose table was not seen: whether it prints most of the scenario's values."""
    reference = findings.details.setting.reference if findings.source == "given" else None
    if reference is None:
        return True
    printed = np.array(list(set(_DECIMAL.findall(output[-MAX_READ_CHARACTERS:]))), float)
    answers = (reference.optimum, reference.exact(reference.given_policy))
    gaps = (np.abs(answer[reference.open, None] - printed).min(axis=1, initial=np.inf) for answer in answers)
    return any(np.median(gap) <= 2 * CLOSE_ENOUGH * reference.value_scale for gap in gaps)
