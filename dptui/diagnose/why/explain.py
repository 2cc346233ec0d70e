"""Turns the best matches into explanations: a verdict, a way to replay them, and where they first go wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from dptui.diagnose.actions import greedy
from dptui.diagnose.audit import Audit
from dptui.diagnose.causes import Cause, Verdict
from dptui.diagnose.causes.cause import gravest, other_question, with_id
from dptui.diagnose.divergence import Divergence, Pair, Run, TooLong, first_divergence
from dptui.diagnose.parse import Policy, Table
from dptui.diagnose.parse.layouts import LAYOUTS
from dptui.diagnose.why.clues import glaring, likeness, policy_clues
from dptui.diagnose.why.evidence import is_likely, is_thin
from dptui.diagnose.why.match import Match
from dptui.diagnose.why.result import Clue, Diagnosis, Explanation, Point
from dptui.diagnose.why.rounds import is_one_round_short
from dptui.diagnose.why.search import Search
from dptui.diagnose.why.stopping import stopping_clue
from dptui.engine.arrays import Floats, Mask
from dptui.engine.step import Step
from dptui.problems.problem import Problem
from dptui.scenario.scenario import Scenario

COMPARED_SWEEPS = 300  # of two runs, where the output names no sweep


def explained(search: Search, matches: Sequence[Match], is_fixed: bool) -> Diagnosis:
    first, scenario = matches[0], search.scenario
    explanations = [_explanation(search, match, matches, is_fixed) for match in matches]
    table, verdict, clues = first.table, explanations[0].verdict, list[Clue]()
    if table and first.candidate.differences and not explanations[0].likely:
        clues += filter(None, [glaring(table, search.right) or likeness(table, search.right)])
    if first.is_right and first.fit.error and not first.candidate.is_other_question:
        explanations, clues = [], [Clue("near", error=first.fit.error)]  # no run would replay it
    policy = None
    if first.policy is not None:
        policy = _in_own_actions(first.policy.mask, first.reference.problem, scenario.problem)
    return Diagnosis(
        scenario,
        verdict,
        first.reading,
        _differs(search, first, policy) if verdict != "correct" else np.zeros(scenario.problem.size, bool),
        first.numbers,
        policy,
        tuple(explanations),
        clues=tuple(clues),
        is_thin=is_thin(first),
    )


def _in_own_actions(policy: Mask, theirs: Problem, own: Problem) -> Mask:
    nothing = np.zeros(own.size, bool)
    return np.array(
        [policy[theirs.actions.index(a)] if a in theirs.actions else nothing for a in own.actions]
    )


def _differs(search: Search, match: Match, policy: Mask | None) -> Mask:
    """The states whose printed value or action is not the right run's at the same point."""
    right, step = search.right, match.fit.step
    values = right.result
    if step and not match.fit.finished and not step.improvements:
        values = list(islice(right.steps(), step.sweep + 1))[-1].values
    differs = np.zeros(right.problem.size, bool)
    if values is not None and match.table is not None:
        differs |= match.table.differs(values)
    if values is not None and policy is not None and not match.is_right:
        differs |= (policy & ~greedy(right.plan, right.plan.q(values))).any(axis=0)
    return differs


def _explanation(search: Search, match: Match, matches: Sequence[Match], is_fixed: bool) -> Explanation:
    scenario, candidate = search.scenario, match.candidate
    causes = [*candidate.causes, *_further_causes(match, is_fixed)]
    point = _point(match)
    changes, step = _replay(search, match)
    explanation = Explanation(
        gravest([_progress(match, scenario, step), *(cause.verdict for cause in causes)]),
        match is matches[0] and is_likely(match, matches[1:], search.right),
        tuple(sorted(causes, key=lambda cause: cause.is_convention)),
        point,
        match.reading.layout,
        changes,
        step.sweep if step and point.kind != "round" else None,
        point.number if point.kind == "round" else None,
        tuple(_notes(search, match, step)),
    )
    if match is not matches[0]:
        return replace(explanation, told_apart_by=_told_apart(match, matches[0]))
    if match.table is None or not candidate.causes or with_id(candidate.differences, "solver.policy"):
        return explanation
    right_set = {key: value for key, value in changes.items() if key == "solver.algorithm"}
    pair, divergence = _compared(scenario.changed(changes), scenario.changed(right_set), match)
    return replace(explanation, right_set=right_set, pair=pair, divergence=divergence)


def _point(match: Match) -> Point:
    fit, method = match.fit, match.candidate.method
    if fit.finished or fit.step is None:
        return Point("values" if match.table else "policy", method)
    if method.improves and fit.step.evaluated:
        return Point("round", method, fit.step.improvements)
    return Point("sweep", method, fit.step.sweep)


def _replay(search: Search, match: Match) -> tuple[dict[str, Any], Step | None]:
    """The changes that replay a match, naming an algorithm only where needed, and the step unless it is the last."""
    own, table, reference, fit = search.scenario.spec.solver.method, match.table, match.reference, match.fit
    named = dict(match.candidate.changes or {})
    plain = {key: value for key, value in named.items() if key != "solver.algorithm"}
    needed = plain if match.candidate.method is own else named
    simplest = plain if match.candidate.method.optimizes == own.optimizes else named
    if not fit.finished:
        return needed, fit.step
    if table is None or fit.error or fit.cut_off:
        return needed if reference.plan.model.faults else simplest, None
    for changes in (simplest, needed):
        run = reference if changes is needed else reference.changed({"solver.algorithm": own.name})
        if run and run.end and table.prints(run.end.values):
            return changes, None
    step = fit.step or next(
        (step for step in reference.steps() if step.sweep and table.prints(step.values)), None
    )
    return needed if step else simplest, step


def _progress(match: Match, scenario: Scenario, step: Step | None) -> Verdict:
    """The verdict on how far the run got."""
    if not match.fit.finished:
        return "correct" if _is_a_cited_step(match, scenario) else "unfinished"
    end = match.fit.step and match.reference.end
    stops_sooner = step is not None and match.fit.step is not None and (end is None or step.sweep < end.sweep)
    return "convention" if stops_sooner or match.fit.error else "correct"


def _is_a_cited_step(match: Match, scenario: Scenario) -> bool:
    """Whether the output is meant as an earlier step, to be compared with the book's."""
    step, expected = match.fit.step, scenario.spec.expect
    if step is None or match.reading.claims_end or match.left_over:
        return False
    if step.improvements:
        is_cited = any(expect.after_improvements == step.improvements for expect in expected)
        # A program that counts a further round has tested this policy, and stopped.
        went_on = any(
            one.of != "sweeps" and one.number > step.improvements for one in match.reading.counts[-1:]
        )
        is_a_round = step.evaluated and match.policy is not None and scenario.spec.solver.method.improves
        return is_cited and is_a_round and not went_on
    # Values that are the book's own sweep are "right so far". Here they differ from it, and only by convention.
    is_named = len(match.reading.tables) == 1 and match.reading.tables[0].caption.step == step.sweep
    is_cited = any(expect.after_sweeps == step.sweep for expect in expected)
    return bool(match.candidate.causes) and (is_named or (is_cited and step.sweep > 1))


def _further_causes(match: Match, is_fixed: bool) -> Iterator[Cause]:
    """What a match needs besides changes to the scenario."""
    naming, layout = match.naming, match.reading.layout
    if match.candidate.is_other_question:
        yield other_question(match.candidate.method, is_fixed)
    if layout != "as-is":
        yield _printing("layout", LAYOUTS[layout].does)
    if naming.kind in ("order", "from-one"):
        start = " from 1" if naming.kind == "from-one" else ""
        yield _printing("numbering", f"numbers the actions {', '.join(naming.order)}{start}")
    elif naming.kind == "negated":
        yield _printing("numbering", "counts moves in the opposite direction")
    elif naming.kind == "position":
        does = "prints each action's position in the list, not the action"
        if match.reference.problem.actions[0].startswith("-"):  # then nobody takes it for the amount
            yield _printing("numbering", does)
        else:
            yield Cause("numbering", {}, "mistake", does, "Print actions[argmax], not argmax.")
    if match.loops.any() and not match.candidate.differences:
        does = "takes actions that tie with the best but go round in a loop, so the episode never ends"
        fix = "At gamma 1, break ties toward the end of the episode, or use a gamma just below 1."
        yield Cause("endless-ties", {}, "mistake", does, fix)


def _printing(name: str, does: str) -> Cause:
    return Cause(name, {}, "convention", does, "")


def _notes(search: Search, match: Match, step: Step | None) -> Iterator[Clue]:
    fit, reference, table, tables = match.fit, match.reference, match.table, match.reading.tables
    if match.loops.any():
        yield Clue("never-ends", states=np.flatnonzero(match.loops).tolist())
    if not fit.finished and len(tables) > 1:
        sweeps = [one.step.sweep for one in map(reference.locate, tables) if one and one.step]
        yield from [Clue("sweeps", counts=sweeps)] if len(set(sweeps)) == len(tables) else []
    if fit.cut_off:
        yield Clue("cut-off")
    if match.is_right and fit.step and step and _progress(match, search.scenario, step) == "convention":
        yield Clue("usual-stop", sweep=step.sweep, change=step.residual)
    if table:
        yield from _why_it_stopped(search, match, table)
    for item in match.left_over:
        if isinstance(item, Policy) and match.policy and not match.policy.is_right:
            yield from policy_clues(item, match.policy, reference, fit.values)
        else:
            yield Clue("left-over", line=item.line)


def _why_it_stopped(search: Search, match: Match, table: Table) -> Iterator[Clue]:
    fit, right, improves = match.fit, search.right, match.candidate.method.improves
    if fit.step and not (fit.finished or improves or right.plan.horizon):
        if match.reference.result is None:
            yield Clue("diverges")
        elif table.caption.step is None or match.reading.claims_end:  # otherwise it is only a snapshot
            yield stopping_clue(match.reference, fit.step.sweep)
    if right.plan.method.optimizes and (improves or with_id(match.candidate.causes, "solver.policy")):
        if worse := Audit(right.scenario, table, table).suspects:
            yield Clue("better-action", states=worse)
        if search.has_rounds and is_one_round_short(right, fit.values):
            yield Clue("one-round-stale")


def _compared(theirs: Scenario, right: Scenario, match: Match) -> tuple[Pair | None, Divergence | None]:
    step, reference = match.fit.step, match.reference
    sweeps = step.sweep if step and not step.improvements else theirs.spec.horizon or COMPARED_SWEEPS

    def spend(_: Step) -> None:
        reference.budget.spend(reference.step_cost)

    pair = Pair.of(*(Run(scenario, spend, 3 * sweeps + 10, sweeps) for scenario in (theirs, right)))
    try:
        found = pair and first_divergence(pair, stored_only=True)
    except TooLong:
        return None, None
    if not found or found.what == "stop" or not found.states:
        return None, None
    # A state that both runs back up says more than one that only one of them holds fixed.
    both = theirs.problem.model.acting & right.problem.model.acting
    states = sorted(found.states, key=lambda state: (not both[state], theirs.plan.rank[state]))
    return pair, replace(found, states=tuple(states))


def _told_apart(rival: Match, first: Match) -> Clue:
    """The print-out that would show which of two explanations is true."""
    _, found = _compared(rival.reference.scenario, first.reference.scenario, first)
    if found and found.what == "values":
        state = found.states[0]
        ours, theirs = float(found.a.values[state]), float(found.b.values[state])
        return Clue("print-sweep", sweep=found.a.sweep, state=state, this=ours, first=theirs)
    tables: list[Floats] = [match.reference.plan.q(match.fit.values) for match in (rival, first)]
    if rival.reference.problem.actions == first.reference.problem.actions:
        apart = np.isfinite(tables[0]) & np.isfinite(tables[1]) & ~np.isclose(tables[0], tables[1], rtol=1e-6)
        for state, action in np.argwhere(apart.T)[:1].tolist():
            name, (ours, theirs) = first.reference.problem.actions[action], (t[action, state] for t in tables)
            return Clue("print-q", action=name, state=state, this=float(ours), first=float(theirs))
    return Clue("read-the-code")
