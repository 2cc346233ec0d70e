"""Why does this output differ from the right one? Reads it, judges each run in it, and says what is known.

`runs` splits a print-out. For each run, `search` proposes causes, `match` holds each against the run with the help
of `reference` and `history`, and `evidence` ranks those that fit. `explain` describes the best; if there is none,
`clues` describes the pattern.
"""

from dataclasses import replace

import numpy as np

from dptui.diagnose.causes.cause import PASSING, Verdict, gravest
from dptui.diagnose.parse import MAX_PASTE_BYTES, Printout, Reading, Table, read
from dptui.diagnose.parse.prose import Caption
from dptui.diagnose.why.budget import Budget, Cancelled, Watcher
from dptui.diagnose.why.counts import diagnose_counts
from dptui.diagnose.why.explain import explained
from dptui.diagnose.why.reference import questions
from dptui.diagnose.why.result import Clue, Diagnosis, Explanation
from dptui.diagnose.why.runs import believable, last_of, part, split
from dptui.diagnose.why.search import Search
from dptui.diagnose.why.unexplained import partly_right, unexplained
from dptui.engine.settings import EVALUATION
from dptui.errors import InputError
from dptui.scenario.scenario import Scenario

__all__ = ["MAX_PASTE_BYTES", "PASSING", "Diagnosis", "Explanation", "Verdict", "is_right", "why"]

MOST_WRONG_RUNS = 12  # after so many, the rest of a print-out is left


@np.errstate(all="ignore")  # many candidates diverge
def why(
    scenario: Scenario, output: object, *, algorithm_fixed: bool = False, watch: Watcher | None = None
) -> Diagnosis:
    """`watch(what, share)` is called often. If it raises, or on Ctrl+C, the answer so far is returned."""
    printout = read(output, scenario.checked().problem)
    return _Judge(scenario, algorithm_fixed, seeks_causes=True).diagnosis(printout, watch)


@np.errstate(all="ignore")
def is_right(scenario: Scenario, output: object) -> bool | None:
    """Whether `why` would pass the output, without its search for a cause. None if nothing can be read."""
    try:
        printout = read(output, scenario.checked().problem)
    except InputError:
        return None
    return _Judge(scenario, False, seeks_causes=False).diagnosis(printout).verdict in PASSING


class _Judge:
    def __init__(self, scenario: Scenario, is_fixed: bool, seeks_causes: bool) -> None:
        self._scenario, self._is_fixed, self._seeks_causes = scenario, is_fixed, seeks_causes
        self._budget, self._cancelled = Budget(), False
        self._questions = questions(scenario, self._budget)

    def diagnosis(self, printout: Printout, watch: Watcher | None = None) -> Diagnosis:
        runs = self._diagnosed_runs(printout, watch)
        verdict = gravest(run.verdict for run in runs)
        worst = max(reversed(runs), key=lambda run: (run.verdict == verdict, bool(run.explanations)))
        clues = [Clue("unread", line=line) for line in printout.unread[:1]]
        clues += [Clue("crash", line=printout.crash)] if printout.crash else []
        if clues and verdict in PASSING:
            worst = replace(worst, verdict="unknown", explanations=(), clues=(Clue("rest-right"),))
        return replace(
            worst,
            clues=(*clues, *worst.clues),
            is_thin=all(run.is_thin for run in runs),
            not_searched=tuple(
                self._budget.cut_short if worst.verdict == "unknown" or self._cancelled else ()
            ),
            cancelled=self._cancelled,
            runs=tuple(runs) if len(runs) > 1 else (),
        )

    def _diagnosed_runs(self, printout: Printout, watch: Watcher | None) -> list[Diagnosis]:
        answers, improves = list(self._questions.values()), self._scenario.spec.solver.method.improves
        printed = [
            run for one in printout.runs for run in split(believable(one, answers[0]), answers, improves)
        ]
        self._budget.watch = watch
        runs: list[Diagnosis] = []
        for readings in printed:
            if sum(run.verdict not in PASSING and not _is_side_run(run) for run in runs) < MOST_WRONG_RUNS:
                runs.append(self._diagnosed(readings))
        return runs if all(map(_is_side_run, runs)) else [_excused(run) for run in runs]

    def _diagnosed(self, readings: list[Reading]) -> Diagnosis:
        search = Search(self._scenario, self._questions, readings)
        try:
            if not readings[0].items:
                return diagnose_counts(self._scenario, readings[0], self._is_fixed, self._budget)
            if not search.check() and self._seeks_causes and not self._cancelled:
                search.seek_causes()
            return self._concluded(search)
        except (Cancelled, KeyboardInterrupt):
            self._cancelled = True
            self._budget.cut_short.append(f"{self._budget.doing}, and all that comes after")
            # An inexact match may yet have been beaten by a cause, so it proves nothing.
            search.matches = [match for match in search.matches if not match.fit.error]
            return self._concluded(search)

    def _concluded(self, search: Search) -> Diagnosis:
        if not (matches := search.best()):
            return unexplained(search, self._is_fixed)
        first = matches[0]
        if first.candidate.differences or not first.left_over:
            found = explained(search, matches, self._is_fixed)
            if first.candidate.differences and first.table is None:  # a policy fits many problems
                return replace(found, clues=unexplained(search, self._is_fixed).clues)
            return found
        wrong, items = first.left_over[0], first.reading.items
        if isinstance(wrong, Table) and wrong is not items[-1] and first.fit.finished:
            earlier = self._diagnosed(part(search.readings, first.reading, 0, items.index(wrong) + 1))
            if earlier.verdict not in PASSING:
                return replace(earlier, clues=(Clue("earlier-table", line=wrong.line), *earlier.clues))
        return partly_right(search, first)


def _is_side_run(run: Diagnosis) -> bool:
    """Whether it rightly answers the other question, and does not claim to answer the scenario's."""
    if not run.explanations or run.explanations[0].point.kind not in ("values", "count"):
        return False
    first, named, last = run.explanations[0], run.reading.method, last_of(run.reading.items)
    differences = {cause.id for cause in first.causes if not cause.is_convention}
    if any(note.kind in ("left-over", "not-greedy") for note in first.notes):
        return False
    if named is EVALUATION and differences == {"solver.policy"}:
        return True
    caption = last.caption if last else Caption()
    is_a_first_policys = caption.is_start and caption.names_policy  # as in "the random policy"
    claims_optimal = caption.claims_optimal or (named and named.optimizes and not is_a_first_policys)
    return differences == {"solver.algorithm"} and (first.point.method.optimizes or not claims_optimal)


def _excused(run: Diagnosis) -> Diagnosis:
    if not _is_side_run(run):
        return run
    clue = Clue("side-optimal" if run.explanations[0].point.method.optimizes else "side-policy")
    return replace(run, verdict="correct", explanations=(), clues=(clue,), differs=np.zeros_like(run.differs))
