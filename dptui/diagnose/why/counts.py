"""Judges a print-out that gives only a count of sweeps or rounds, or the sweeps of each round."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise, product

import numpy as np

from dptui.diagnose.causes import Cause, single_causes
from dptui.diagnose.causes.cause import combined, convention, gravest, other_question, with_id
from dptui.diagnose.causes.problem import without_sending
from dptui.diagnose.parse import Reading
from dptui.diagnose.why.budget import WHOLE_SEARCH, Budget
from dptui.diagnose.why.evidence import MOST_RIVALS
from dptui.diagnose.why.reference import USUAL_THETA, Reference
from dptui.diagnose.why.result import Clue, Diagnosis, Explanation, Point
from dptui.engine.settings import POLICY_ITERATION
from dptui.numerals import short
from dptui.scenario.scenario import Scenario
from dptui.scenario.tidy import dotted

THETAS = tuple(float(f"1e-{power}") for power in (4, 6, 3, 5, 8, 10, 9, 7, 12, 2, 1))
FEWEST_ROUNDS = 3  # fewer counts than this are not read as one for each round


def diagnose_counts(scenario: Scenario, reading: Reading, is_fixed: bool, budget: Budget) -> Diagnosis:
    own, count, each_round = scenario.spec.solver.method, reading.counts[-1], _per_round(reading)
    method = (
        POLICY_ITERATION if each_round or count.of == "rounds" else own if is_fixed else reading.method or own
    )
    if method.improves and scenario.spec.horizon:
        method = own
    unit = "rounds" if method.improves and count.of != "sweeps" and not each_round else "sweeps"
    algorithm = {} if method is own else {"solver.algorithm": method.name}
    asked = () if method.optimizes == own.optimizes else (other_question(method, is_fixed),)
    base, found = Reference(scenario.changed(algorithm), budget), []
    for causes, note in islice(_fitting(base, unit, each_round or [count.number]), MOST_RIVALS):
        verdict = gravest(cause.verdict for cause in (*asked, *causes))
        changes, point = algorithm | (combined(causes) or {}), Point("count", method)
        found.append(Explanation(verdict, False, (*asked, *causes), point, "as-is", changes, notes=(note,)))
    diagnosis = Diagnosis(scenario, "unknown", reading, np.zeros(scenario.problem.size, bool), is_thin=True)
    if found:
        return replace(diagnosis, verdict=found[0].verdict, explanations=tuple(found))
    clues = (Clue("other-count", method=method.title.lower(), end=base.end),) if base.end else ()
    return replace(diagnosis, clues=clues)


def _per_round(reading: Reading) -> list[int]:
    """Counts of one unit that do more than count upward, as in 60, 72, 44, 12, 1."""
    for unit in ("sweeps", "iterations"):
        numbers = [count.number for count in reading.counts if count.of == unit]
        if len(numbers) >= FEWEST_ROUNDS and any(later < earlier for earlier, later in pairwise(numbers)):
            restarts = all(later in (0, 1, earlier + 1) for earlier, later in pairwise(numbers))
            return [] if restarts else numbers
    return []


def _fitting(base: Reference, unit: str, printed: list[int]) -> Iterator[tuple[tuple[Cause, ...], Clue]]:
    """The simplest sets of causes that give these counts, or give them all one off."""
    found, budget = False, base.budget
    budget.doing = "the usual conventions"
    for sets in _cause_sets(base.scenario, unit):
        for causes in sets:
            run = base.changed(combined(causes)) if budget.used < WHOLE_SEARCH else None
            counted = _counted(run, unit, printed) if run else []
            offsets = {theirs - ours for theirs, ours in zip(printed, counted, strict=False)}
            if len(counted) == len(printed) and offsets in ({0}, {1}, {-1}):
                found = True
                yield causes, Clue("count", counts=counted, unit=unit, offset=offsets.pop())
        if found:
            return


def _cause_sets(scenario: Scenario, unit: str) -> Iterator[list[tuple[Cause, ...]]]:
    listed = list(single_causes(scenario))
    ties, updates = with_id(listed, "solver.tie_break"), with_id(listed, "solver.update")
    others = [cause for cause in listed if cause.is_convention and cause not in (*ties, *updates)]
    varied = others if unit == "rounds" else list(map(_other_theta, THETAS))
    yield [()]
    yield list(zip([*ties, *varied, *updates]))
    yield list(product([*updates[:1], *ties], varied))
    yield list(product(ties, updates[:1], varied)) if unit == "sweeps" else []
    yield list(product(_endings_that_send(scenario), ties, varied))
    yield list(zip(with_id(listed, "gamma")))


def _endings_that_send(scenario: Scenario) -> Iterator[Cause]:
    """A cell that ends the episode and also sends the walker on can fairly be coded as just ending it."""
    for symbol, cell in scenario.spec.cells.items():
        if cell.ends == "on-entry" and cell.send_to:
            does = (
                f"ends the episode on entering {symbol}, and does not also send the walker to {cell.send_to}"
            )
            yield convention(without_sending(dotted(("cells", symbol)), cell), does, "send the walker on")


def _other_theta(theta: float) -> Cause:
    cause = convention(
        {"solver.theta": theta}, f"stops sweeping at theta {short(theta)}", "use the same theta"
    )
    return replace(cause, verdict="unfinished") if theta > USUAL_THETA else cause


def _counted(run: Reference, unit: str, printed: list[int]) -> list[int]:
    """What this run would count. Nothing once it is clear that this is not what was printed."""
    rounds: list[int] = []
    for step in islice(run.steps(), 1, None):
        number = step.improvements if unit == "rounds" else step.sweep
        if len(printed) > 1 and step.evaluated:
            rounds.append(step.policy_sweeps)
            if len(rounds) > len(printed) or abs(rounds[-1] - printed[len(rounds) - 1]) > 1:
                break
        if run.stops_at(step):
            return rounds or [number]
        if len(printed) == 1 and number > printed[0] + 1:
            break
    return []
