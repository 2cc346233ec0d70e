"""`dptui debug` from start to end: run the program, judge the run, then search for a repair."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from dptui.debug.findings import Findings
from dptui.debug.judge import judge
from dptui.debug.other_starts import with_caution
from dptui.debug.patch import Patch
from dptui.debug.program import Program
from dptui.debug.prover import Prover, Version
from dptui.debug.runner import RUN_SECONDS, Run, Runner
from dptui.debug.search import Repair, Search
from dptui.debug.source import Place
from dptui.diagnose.causes.cause import Verdict
from dptui.engine.settings import METHODS
from dptui.errors import InputError, quoted, suggestion
from dptui.scenario.scenario import Scenario

TIME_LIMIT = 30.0  # seconds
CLOSING_SECONDS = 1.5  # kept back from the limit, for starting and for reporting
RERUN_SECONDS = 1.0  # a quicker program that passes is run from other starts too
MAX_PLACES = 3

# What kept the program from running as it does for its author. None of these is a bug of theirs.
Obstacle = Literal["missing-module", "missing-file", "refused", "input", "exit", "killed", "stopped"]
Stopped = Literal["cancelled", "time"]


class Cancelled(Exception):
    """A watcher raises this to get the answer so far. Ctrl+C does the same."""


class _OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Progress:
    doing: Literal["running", "searching"]
    share: float  # of the time limit
    trials: int = 0


@dataclass(frozen=True, eq=False)
class Outcome:
    program: Program
    run: Run
    findings: Findings
    obstacle: Obstacle | None = None
    repair: Repair | None = None  # proved
    mending_lines: Sequence[tuple[str, int]] = ()  # where an edit mends it, or a part of it; likeliest first
    trials: int = 0
    stopped: Stopped | None = None
    is_hint: bool = False  # nothing may give the line away

    @property
    def verdict(self) -> Verdict:
        return self.findings.verdict

    @property
    def is_mendable(self) -> bool:
        """Many edits make the author's own model sound, and only the author knows which was meant."""
        findings = self.findings
        if findings.fault is None or findings.is_ambiguous or self.verdict == "unknown":
            return False
        return not (findings.source == "recovered" and findings.fault.part == "model")

    @property
    def patch(self) -> Patch | None:
        return self.repair.version.patch if self.repair else None

    @property
    def places(self) -> list[Place]:
        """The mended lines, then the suspects, then the lines of parameters that were changed on purpose."""
        lines = [*self.mending_lines]
        if self.findings.fault:
            lines += [(each.file, each.line) for each in self.findings.suspects] or reversed(self.run.frames)
        lines += [each.line for each in self.findings.parameters if each.line]
        places = dict.fromkeys(self.program.place(*line) for line in lines)
        return [] if self.is_hint else [place for place in places if place][:MAX_PLACES]


def debug(
    program: Program,
    scenario: Scenario | None = None,
    *,
    algorithm: str | None = None,
    table: str | None = None,
    hint: bool = False,
    seconds: float = TIME_LIMIT,
    watch: Callable[[Progress], None] = lambda progress: None,
    on_verdict: Callable[[Outcome], None] = lambda outcome: None,
) -> Outcome:
    """`on_verdict` gets the outcome before the search for a repair. Any thread may call this."""
    started = time.monotonic()
    search: Search | None = None
    outcome = Outcome(program, Run("stopped"), _unknown(scenario), "stopped", is_hint=hint)

    def check() -> None:
        share = (time.monotonic() - started) / max(seconds - CLOSING_SECONDS, seconds / 2)
        if share > 1:
            raise _OutOfTime
        watch(Progress("searching", share, search.trials) if search else Progress("running", share))

    try:
        with Runner(program, check) as runner:
            options = {"table": table} if table else {}
            run = _first_run(runner, options, RUN_SECONDS * seconds / TIME_LIMIT)
            obstacle = _obstacle(run)
            findings = _unknown(scenario) if obstacle else judge(run, scenario, algorithm, table)
            if obstacle := obstacle or _obstacle_behind(findings, run):
                findings = _unknown(scenario)
            if run.seconds < RERUN_SECONDS:
                findings = with_caution(
                    findings, lambda more: runner.record(options | more, seconds=RERUN_SECONDS)
                )
            outcome = replace(outcome, run=run, findings=findings, obstacle=obstacle)
            on_verdict(outcome)
            if outcome.is_mendable and not hint:
                original = Version(Patch(program), findings, run)
                search = Search(Prover(runner, original, algorithm, table), original)
                search.run()
    except (Cancelled, KeyboardInterrupt):
        outcome = replace(outcome, stopped="cancelled")
    except _OutOfTime:
        outcome = replace(outcome, stopped="time")
    if search is None:
        return outcome
    return replace(outcome, repair=search.best, mending_lines=search.lines, trials=search.trials)


def algorithm_named(word: str) -> str:
    """The full name, for an alias such as vi."""
    names = {each: method.name for method in METHODS.values() for each in (method.name, *method.aliases)}
    if (name := names.get(word.strip().lower().replace("_", "-").replace(" ", "-"))) is None:
        raise InputError(f"there is no algorithm {quoted(word)}. {suggestion(word, names)}")
    return name


def _unknown(scenario: Scenario | None) -> Findings:
    return Findings("unknown", scenario, "given" if scenario else "none")


def _first_run(runner: Runner, options: dict[str, str], seconds: float) -> Run:
    """A crash may be the fault of the stand-in for matplotlib, so the real library gets a turn."""
    run = runner.record(options, seconds=seconds)
    if not (run.crash and run.has_drawn):
        return run
    runner.use_real_plots(True)
    again = runner.record(options, seconds=seconds)
    is_absent = again.crash is not None and bool(again.crash.missing)
    if again.frames == run.frames or (is_absent and "Stub" not in run.crash.message):
        runner.use_real_plots(False)
        return run
    return again


def _obstacle(run: Run) -> Obstacle | None:
    if run.recording is None:
        return "killed"
    if run.crash and run.crash.refused:
        return "refused"
    if run.crash and run.crash.missing:
        return "missing-module"
    return "missing-file" if run.crash and run.crash.type == "FileNotFoundError" else None


def _obstacle_behind(findings: Findings, run: Run) -> Obstacle | None:
    """Empty answers to input() can crash or trap a right program, and missing arguments can end one."""
    if run.questions and run.ending != "finished" and findings.first_wrong is None:
        return "input" if run.ending != "stopped" else None
    return "exit" if run.exits_with_error and not findings.runs else None
