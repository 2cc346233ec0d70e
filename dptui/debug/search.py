"""Searches for the likeliest small edit that mends a program, and for a second or third if one is not enough."""

import heapq
import itertools
import math
import re
import time
from collections import Counter, deque
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import NamedTuple

from dptui.debug.edit_queue import EditQueue
from dptui.debug.patch import Patch
from dptui.debug.pool import Pool
from dptui.debug.prover import Prover, Version
from dptui.debug.runner import RUN_SECONDS, Run
from dptui.debug.sieve import Candidate, Sieve, Trial

Line = tuple[str, int]

# Times are of the CPU, in all processes, so that a busy machine makes the same choices.
BATCH_SECONDS = 0.05
MAX_BATCH = 24
SPREAD_AFTER = 0.6  # seconds; a shorter search does not repay more child processes
MAX_BUGS = 3
MAX_PARTIALS = 4  # that are built on at a time
# Costs are those of `Edit`. A doubt is a cost too: 0 for a trial that seems right, and about 2 for a guess.
SUSPICION_WEIGHT = 0.6  # of a line's cost, in choosing among repairs
DATA_FAVOUR = 0.7  # if either a number or the code that reads it is wrong, it is usually the number
RANK_COST = 0.3  # for each partial repair that is likelier
STAGE_COST = 1.5  # about the least that a further edit costs; a stage is not set up before it could be used
CERTAIN_ENOUGH = 0.1  # a trial with no more doubt than this is judged at once
CONVINCING = 0.9  # the line of a partial repair with less doubt than this is named first
# Of a partial repair that moves the fault to a later step, plainly mends a part, or only puts off the fault.
LATER_STEP_DOUBT, SAME_STEP_DOUBT, UNPROVEN_DOUBT = 0.3, 0.4, 2.0
SINGLE_EDIT_COST = 3.2  # edits up to this cost are tried alone before a repair of two edits is accepted
SECOND_LOOK_COST = 1.2  # how much further to look for other repairs
SECOND_LOOK_SECONDS = (1.0, 4.0)  # after a repair, and after one that may be right by luck
DOUBTFUL_SHARE = 0.35  # of the time, for judging trials that cannot be whole repairs
DOUBTFUL_DELAY = 0.5  # seconds, within which one edit mends most programs

_NUMBER = re.compile(r"-?\b\d[\d.]*(e-?\d+)?")


@dataclass(frozen=True, eq=False)
class Repair:
    version: Version
    lines: tuple[Line, ...] = ()  # one for each bug, as numbered in the unedited program
    mended: tuple[Version, ...] = ()  # the program before each edit
    cost: float = 0
    line_cost: float = 0  # the part of the cost that is due to how little its lines were suspected
    disables_a_case: bool = False


class _Partial(NamedTuple):
    """An edited program that is still wrong, but right for longer or in more places."""

    cost: float  # added to that of each further edit
    repair: Repair
    doubt: float


class _Stage:
    """The search for one more edit."""

    def __init__(self, repair: Repair, prover: Prover) -> None:
        self.repair = repair
        self.sieve = Sieve(prover.runner, repair.version)
        self.edits = EditQueue(prover.runner, repair.version, repair.mended)

    def original(self, line: Line) -> Line:
        return line[0], self.repair.version.patch.original_line(*line)

    def extended(self, trial: Trial, version: Version) -> Repair:
        before = self.repair
        lines = (*before.lines, self.original(trial.line))
        costs = before.cost + trial.cost, before.line_cost + trial.line_cost
        return Repair(version, lines, (*before.mended, before.version), *costs)


class _Batch(NamedTuple):
    stage: _Stage
    trials: list[Trial]
    runs: Future[list[Run]]


class Search:
    """Its answer is kept up to date, since the runner's watch may end `run` at any moment."""

    def __init__(self, prover: Prover, original: Version) -> None:
        self.best: Repair | None = None  # proved
        self.trials = 0
        self._prover, self._root = prover, Repair(original)
        self._others: list[Repair] = []  # they pass the checks too
        self._partials: list[_Partial] = []  # the likeliest first
        self._stages: dict[Repair, _Stage] = {}
        self._batches: deque[_Batch] = deque()
        self._doubtful: list[tuple[float, int, _Stage, Candidate]] = []
        self._order = itertools.count()
        self._started = time.thread_time() + prover.runner.seconds
        self._trial_seconds = self._doubtful_seconds = 0.0
        self._batch_size = 4
        self._last_cost = self._last_moment = math.inf

    @property
    def seconds(self) -> float:
        return time.thread_time() + self._prover.runner.seconds + self._trial_seconds - self._started

    @property
    def lines(self) -> list[Line]:
        """Those of the best repair and of the others. With no repair, those of an edit that mends a part."""
        partial = [each.repair for each in self._partials if each.doubt < CONVINCING][:1]
        repairs = [self.best, *sorted(self._others, key=_merit)] if self.best else partial
        return [line for repair in repairs for line in repair.lines]

    def run(self) -> None:
        with Pool(self._prover.runner) as pool:
            while self.seconds < self._last_moment:
                self._submit(pool)
                if self._is_doubtful_due():
                    self._judge_doubtful()
                elif self._batches:
                    stage, trials, runs = self._batches.popleft()
                    self._sift(stage, trials, pool.result(runs))
                else:
                    return

    def _is_doubtful_due(self) -> bool:
        """Judging is slow, so it waits until the search would build on the result."""
        if self.best or not self._doubtful or not self._batches:
            return self.best is None and bool(self._doubtful)
        has_time = self._doubtful_seconds < DOUBTFUL_SHARE * (self.seconds - DOUBTFUL_DELAY)
        return has_time and self._doubtful[0][0] + STAGE_COST < self._stage(self._root).edits.next_cost

    def _submit(self, pool: Pool) -> None:
        """One batch more than there are child processes, so that none waits."""
        while len(self._batches) < (1 if self.seconds < SPREAD_AFTER else pool.size + 1):
            cost, stage = self._next()
            if cost >= self._last_cost:
                return
            trials = [each for each in stage.edits.take(self._batch_size) if self._is_open(stage, each)]
            if trials:
                self._batches.append(_Batch(stage, trials, pool.submit(list(map(stage.sieve.job, trials)))))

    def _is_open(self, stage: _Stage, trial: Trial) -> bool:
        """One repair of a line is enough, unless it may be right by luck."""
        line = stage.original(trial.line)
        mends = (each for each in (self.best, *self._others) if each and each.lines == (line,))
        return all(_doubts(each) or trial.cost < each.cost for each in mends)

    def _next(self) -> tuple[float, _Stage]:
        """Once there is a repair, only a single edit could be a better one."""
        stage = self._stage(self._root)
        cost = stage.edits.next_cost
        for rank, (own, repair, _) in enumerate(() if self.best else self._partials):
            extra = own + RANK_COST * rank
            is_due = repair in self._stages or extra + STAGE_COST < cost
            if is_due and extra + self._stage(repair).edits.next_cost < cost:
                stage = self._stage(repair)
                cost = extra + stage.edits.next_cost
        return cost, stage

    def _stage(self, repair: Repair) -> _Stage:
        if repair not in self._stages:
            self._stages[repair] = _Stage(repair, self._prover)
        return self._stages[repair]

    def _sift(self, stage: _Stage, trials: list[Trial], runs: list[Run]) -> None:
        seconds = sum(run.seconds for run in runs)
        self._trial_seconds += seconds
        self._batch_size = max(min(int(BATCH_SECONDS * len(runs) / max(seconds, 1e-6)), MAX_BATCH), 1)
        self.trials += sum(trial.is_screened and not trial.seconds for trial in trials)
        for trial, run in zip(trials, runs, strict=True):
            found = stage.sieve.sift(trial, run)
            if isinstance(found, Trial):
                stage.edits.retry(found)
            elif found and found.doubt > CERTAIN_ENOUGH:
                priority = _partial_cost(stage.repair.cost + trial.cost, found.doubt)
                heapq.heappush(self._doubtful, (priority, next(self._order), stage, found))
            elif found and self._is_open(stage, trial) and self.seconds < self._last_moment:
                self._judge(stage, found)

    def _judge_doubtful(self) -> None:
        started = self.seconds
        self._judge(*heapq.heappop(self._doubtful)[2:])
        self._doubtful_seconds += self.seconds - started

    def _judge(self, stage: _Stage, candidate: Candidate) -> None:
        version = self._prover.judged(candidate.trial.patch, candidate.recording_seconds)
        repair = stage.extended(candidate.trial, version)
        if version.is_right:
            self._consider(repair)
        elif _is_progress(candidate, version, stage.repair.version) and len(repair.lines) < MAX_BUGS:
            doubt = _doubt_of(candidate, version, stage.repair.version)
            partial = _Partial(_partial_cost(repair.cost, doubt), repair, doubt)
            self._partials = _likeliest([*self._partials, partial])

    def _consider(self, repair: Repair) -> None:
        if self.best is None or _merit(repair) < _merit(self.best):
            repair = replace(repair, disables_a_case=self._prover.disables_a_case(repair.version))
        if self.best and _merit(repair) >= _merit(self.best):
            self._others.append(repair)
        elif self._prover.confirms(repair.version, repair.mended[-1]):
            self._accept(repair)

    def _accept(self, repair: Repair) -> None:
        if self.best is None:
            may_be_luck = bool(_doubts(repair)) or len(repair.lines) > 1
            self._last_moment = self.seconds + SECOND_LOOK_SECONDS[may_be_luck]
        elif len(self.best.lines) == len(repair.lines):
            self._others.append(self.best)
        self.best = repair
        self._last_cost = SINGLE_EDIT_COST if len(repair.lines) > 1 else repair.cost + SECOND_LOOK_COST
        if len(repair.lines) == 2:
            self._try_second_edit_alone(repair)

    def _try_second_edit_alone(self, repair: Repair) -> None:
        """The first edit may only have hidden the one real bug for a few sweeps."""
        version = self._prover.judged(repair.version.patch.without(repair.mended[1].patch), RUN_SECONDS)
        original, between = repair.mended
        if version.is_right:
            self._consider(replace(repair, version=version, lines=repair.lines[1:], mended=(original,)))
        elif version.findings.fault and between.findings.fault == original.findings.fault:
            # The second edit is the one for the fault that is reported first.
            self.best = replace(repair, lines=repair.lines[::-1], mended=(original, version))


def _partial_cost(cost: float, doubt: float) -> float:
    """A usual edit that plainly mends something is built on before other single edits are tried."""
    return 0.5 * max(cost, 1.5) + doubt - 1.1


def _doubt_of(candidate: Candidate, version: Version, base: Version) -> float:
    """Whether a partial repair has mended a bug of its own is clearest if the fault has moved to a later step."""
    if version.findings.progress[:3] > base.findings.progress[:3] and not version.findings.latent:
        # Many an edit ends a program before it gets to its crash.
        return CONVINCING if base.run.ending == "crashed" else min(candidate.doubt, LATER_STEP_DOUBT)
    return max(candidate.doubt, SAME_STEP_DOUBT if candidate.mends_a_part else UNPROVEN_DOUBT)


def _merit(repair: Repair) -> tuple[int, int, float]:
    """Lower is better. Every repair explains the fault, so suspicion counts for less than how usual the slip is."""
    cost = repair.cost - (1 - SUSPICION_WEIGHT) * repair.line_cost
    return (
        _doubts(repair),
        len(repair.lines),
        cost - DATA_FAVOUR * _changes_only_numbers(repair.version.patch),
    )


def _changes_only_numbers(patch: Patch) -> bool:
    old, new = ("\n".join(map(each.text, patch.changes)) for each in (Patch(patch.program), patch))
    return _NUMBER.sub("", old) == _NUMBER.sub("", new)


def _doubts(repair: Repair) -> int:
    """How many signs there are that a repair passes without being what the author meant."""
    findings, first = repair.version.findings, repair.mended[0]
    has_new_model = findings.source == "recovered" and first.is_guess
    fault = first.findings.fault
    may_print_turned = fault is not None and fault.part == "print" and findings.verdict == "convention"
    return findings.latent + has_new_model + may_print_turned + repair.disables_a_case


def _is_progress(candidate: Candidate, version: Version, base: Version) -> bool:
    new, old = version.findings, base.findings
    gets_further = new.progress > old.progress or (not old.runs and bool(new.runs))
    return new.fault is not None and (candidate.mends_a_part or gets_further)


def _likeliest(partials: list[_Partial]) -> list[_Partial]:
    """Edits of one line are often the same by chance, so a third one makes way for other lines."""
    counts: Counter[tuple[Line, ...]] = Counter()
    kept = []
    for each in sorted(partials, key=lambda each: each.cost):
        counts[each.repair.lines] += 1
        if counts[each.repair.lines] <= 2:
            kept.append(each)
    return kept[:MAX_PARTIALS]
