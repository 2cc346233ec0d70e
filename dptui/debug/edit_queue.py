"""Puts a program's edits in order, by how usual each is and how suspect its line is."""

import ast
import heapq
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from dptui.debug.edits import edits_of
from dptui.debug.edits.code import Code, Edit, Hints
from dptui.debug.edits.syntax import syntax_edits
from dptui.debug.findings import Findings
from dptui.debug.patch import Patch
from dptui.debug.prover import Version
from dptui.debug.runner import Job, Runner
from dptui.debug.sieve import Trial
from dptui.debug.source import parse

# Costs add to an edit's own. Each unit makes an edit wait for about three times as many others.
UNSUSPECTED_COST = 1.5
UNREACHED_COST = 2.4
USUAL_LENGTH = 40  # characters
SURVEY_SECONDS = (0.4, 3.0)  # for a fault in the sweeps, and for one that comes after them
MAX_HINTED_NUMBERS = 8


class EditQueue:
    """The edits of one version, cheapest first. A line's edits are made only once they could be next."""

    def __init__(self, runner: Runner, base: Version, earlier: Sequence[Version]) -> None:
        self._runner, self._base = runner, base
        self._codes = dict(self._surveyed())
        self._lines = sorted(self._line_costs(), reverse=True)
        self._queue: list[tuple[float, int, str, Edit | Trial]] = []
        self._order = itertools.count()
        self._tried = {
            hash((file, each.patch.text(file))) for each in (base, *earlier) for file in self._codes
        }
        if base.run.crash and base.run.crash.type in ("SyntaxError", "IndentationError", "TabError"):
            for file, line in base.run.frames[-1:]:
                self._add(file, 0, syntax_edits(base.patch.text(file).split("\n"), line))

    @property
    def next_cost(self) -> float:
        while self._lines and (not self._queue or self._lines[-1][0] < self._queue[0][0]):
            cost, file, line = self._lines.pop()
            fault = self._base.findings.fault
            self._add(file, cost, edits_of(self._codes[file], line, fault.kind if fault else None))
        return self._queue[0][0] if self._queue else math.inf

    def take(self, count: int) -> list[Trial]:
        trials: list[Trial] = []
        while len(trials) < count and self.next_cost < math.inf:
            cost, _, file, edit = heapq.heappop(self._queue)
            if isinstance(edit, Trial):
                trials.append(edit)
            elif not edit.is_priced and (
                extra := self._codes[file].waste(edit) if file in self._codes else 0
            ):
                self._add(file, cost - edit.cost, [replace(edit, cost=edit.cost + extra, is_priced=True)])
            elif patch := self._patched(file, edit):
                trials.append(Trial(patch, cost, (file, edit.line), cost - edit.cost))
        return trials

    def retry(self, trial: Trial) -> None:
        heapq.heappush(self._queue, (trial.cost + trial.delay, next(self._order), "", trial))

    def _add(self, file: str, cost: float, edits: Iterable[Edit]) -> None:
        for edit in edits:
            # Of two equal edits, the later place comes first: a slip is often a copy of what stands before it.
            heapq.heappush(self._queue, (cost + edit.cost, -next(self._order), file, edit))

    def _patched(self, file: str, edit: Edit) -> Patch | None:
        patch = self._base.patch.then(file, edit.changes)
        key = hash((file, patch.text(file)))
        if key in self._tried or not all(map(patch.program.sources[file].can_edit, patch.changes[file])):
            return None
        self._tried.add(key)
        return patch

    def _surveyed(self) -> Iterator[tuple[str, Code]]:
        patch, fault = self._base.patch, self._base.findings.fault
        seconds = SURVEY_SECONDS[fault is not None and fault.part in ("policy", "print", "crash")]
        survey = self._runner.run(Job("survey", None, patch.texts(), 0, seconds, is_trial=True)).recording
        hints = _hints(self._base.findings)
        for file in survey["kinds"] if survey else ():
            if tree := parse(patch.text(file)):
                yield file, Code(patch.source(file), tree, {key: survey[key][file] for key in survey}, hints)

    def _line_costs(self) -> Iterator[tuple[float, str, int]]:
        suspects = self._base.findings.suspects
        top = max((each.score for each in suspects), default=0) or 1
        ranked = {
            (each.file, each.line): min(
                0.38 * math.log1p(rank) + 0.5 * (1 - each.score / top), UNSUSPECTED_COST - 0.2
            )
            for rank, each in reversed(list(enumerate(suspects)))
        }
        for file, code in self._codes.items():
            costs: dict[int, float] = {}
            for node in code.statements:  # outer ones first, so that each line ends with its own statement's
                has_run = any(map(code.has_run, (node.lineno, getattr(code.parents[node], "lineno", 0))))
                cost = ranked.get((file, node.lineno), UNSUSPECTED_COST if has_run else UNREACHED_COST)
                if isinstance(code.parents[node], ast.If):  # a suspect test makes what it guards suspect too
                    cost = min(cost, costs.get(node.lineno, cost) + 0.3)
                costs |= dict.fromkeys(range(node.lineno, (node.end_lineno or 0) + 1), cost)
            for line, cost in costs.items():
                # A long line has more edits, and each is the less likely to be the one.
                crowd = 0.3 * math.log(max(len(code.lines[line - 1].strip()) / USUAL_LENGTH, 0.4))
                yield min(cost, ranked.get((file, line), cost)) + crowd, file, line


def _hints(findings: Findings) -> Hints:
    fault, run = findings.fault, findings.run
    known: list[float] = []
    if findings.scenario:
        write = findings.first_wrong
        options, gamma = write.right_options if write else (), findings.scenario.problem.model.gamma
        known = [
            gamma,
            *(o.reward for o in options),
            *(t.weight / (gamma or 1) for o in options for t in o.terms),
        ]
    states = [] if fault is None else [fault.state, fault.other]
    if fault and fault.kind == "successor":
        states += [*fault.yours, *fault.right]
    if findings.first_wrong:
        states += [term.state for option in findings.first_wrong.right_options for term in option.terms]
    keys = {int(state): key for key, state in zip(run.keys, run.states, strict=True)} if run else {}
    named = [keys[state] for state in dict.fromkeys(states) if state in keys]
    named = [key[0] if isinstance(key, tuple) and len(key) == 1 else key for key in named]
    distinct = list(dict.fromkeys(round(number, 12) for number in known if math.isfinite(number)))
    return Hints(
        findings.hints[:MAX_HINTED_NUMBERS], distinct[:MAX_HINTED_NUMBERS], named[:MAX_HINTED_NUMBERS]
    )
