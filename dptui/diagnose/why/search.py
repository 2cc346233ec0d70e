"""The search for what explains one run's output: the right answer, then one cause, then two together."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice, product

import numpy as np

from dptui.diagnose.audit import Audit
from dptui.diagnose.causes import Cause, single_causes
from dptui.diagnose.causes.cause import with_id
from dptui.diagnose.causes.maps import map_edits
from dptui.diagnose.causes.parameters import parameters
from dptui.diagnose.causes.problem import LOW_GAMMAS, ODD_GAMMAS, other_gammas
from dptui.diagnose.parse import Reading, Table
from dptui.diagnose.parse.layouts import USUAL_LAYOUTS
from dptui.diagnose.why import rounds
from dptui.diagnose.why.budget import WHOLE_SEARCH
from dptui.diagnose.why.clues import constant_of
from dptui.diagnose.why.evidence import is_worth_offering, ranked, suited
from dptui.diagnose.why.match import Candidate, Match, matched
from dptui.diagnose.why.reference import Reference
from dptui.diagnose.why.runs import has_only_snapshots, last_table, valued
from dptui.engine.settings import EVALUATION, POLICY_ITERATION, VALUE_ITERATION, Method
from dptui.scenario.scenario import Scenario

CauseSets = Iterable[Sequence[Cause]]

CONVENTIONS_WORK = 500_000  # allowed for each run, even once the search for causes has used up its own
KNOWN_CAUSES = "the known causes"  # the one stage whose being cut short is reported
FEWEST_PAIRED, MOST_PAIRED = 5, 16  # causes paired with every other; a few more after a match find its rivals
MEASURED_SWEEPS = 40
OTHER_READING = 2  # another layout, or the other question, must leave this many times less disorder


class Search:
    """Runs each candidate with the ordinary engine, until it prints the output or no longer can."""

    def __init__(self, scenario: Scenario, questions: dict[Method, Reference], readings: list[Reading]):
        self.scenario, self.questions, self.readings = scenario, questions, readings
        self.right = next(iter(questions.values()))
        self.matches: list[Match] = []
        self._own, self._budget, first = scenario.spec.solver.method, self.right.budget, readings[0]
        self.has_rounds = self._own.improves or first.method is POLICY_ITERATION or len(first.policies) > 1
        self._method, self._table = self.right.plan.method, last_table(first, self.right.plan)
        self._tried = [one for one in readings if bool(valued(one)) == bool(self._table)]  # with each cause
        # Policy iteration begins as an evaluation, and ends with the values of value iteration.
        self._own_methods = list(questions) if self._own.improves else [self._method]

    def best(self) -> list[Match]:
        return ranked(self.matches, self.right)

    def check(self) -> bool:
        """Looks only for ways in which the output is right. True if one gives it exactly."""

        def is_settled() -> bool:
            return any(match.is_right and match.is_exact for match in self.matches)

        for method, reference in self.questions.items():
            is_fair = method.optimizes or not self._own.optimizes  # to judge a policy alone by
            readings = [
                one for one in self.readings if is_fair or (valued(one) and not has_only_snapshots(one))
            ]
            self._verify(self._candidate(method, ()), reference, readings)
            if self._table and not is_settled():
                conventions = [cause for cause in self._causes[method] if cause.is_convention]
                sets = [*zip(conventions), *combinations(conventions, 2)]
                self._try("the usual conventions", method, sets, self._budget.used + CONVENTIONS_WORK)
            if is_settled():
                return True
        return False

    def seek_causes(self) -> None:
        """In stages, until one of them explains the output."""
        table = self._table
        if table is None:
            self._policy_alone()
        elif table.present.any() and (table.not_finite is None or not table.not_finite.any()):
            stages = self._one_cause, self._with_gamma, self._map_edits, self._two_causes
            for stage in stages if constant_of(table, self.right) is None else stages[:1]:
                stage(table)
                if any(not match.left_over or not match.candidate.differences for match in self.best()):
                    break
        for first in self.best()[:1]:
            causes, method = first.candidate.causes, first.candidate.method
            if first.fit.error and causes and method in self.questions:  # one more cause may give every digit
                self._try("the last digits", method, ((*causes, other) for other in self._causes[method]))

    def neatest(self, questions: Sequence[Reference]) -> tuple[Reading, Reference, Audit]:
        """The layout and the question under which the last table comes nearest to obeying the Bellman equation."""
        options, usual = [], (self.readings[0].layout, *USUAL_LAYOUTS)
        turned = set(USUAL_LAYOUTS) - {"as-is"}
        for reference, reading in product(questions, self.readings):
            if (table := last_table(reading, reference.plan)) and reading.layout in usual:
                audit = Audit(reference.scenario, table, table)
                # If the table does not fit as it stands, no other layout is likelier than the rest.
                is_plain = reference is self.right and self.readings[0].layout in (reading.layout, *turned)
                disorder = audit.disorder if table.present.any() else np.inf
                options.append((disorder * (1 if is_plain else OTHER_READING), reading, reference, audit))
        return min(options, key=lambda option: option[0])[1:]

    @cached_property
    def _causes(self) -> dict[Method, list[Cause]]:
        """Gammas come first, as a large problem may get no further."""
        found = {}
        for method, reference in self.questions.items():
            causes = [cause for cause in single_causes(reference.scenario) if not cause.rounds_only]
            causes = (
                list(suited(causes, self._table, self.readings[0], self.right)) if self._table else causes
            )
            found[method] = sorted(causes, key=lambda cause: (cause.id != "gamma", cause.cost))
        return found

    def _in_either_update(self, sets: CauseSets) -> CauseSets:
        """Each set of causes, and then each with one array in place of two, or the reverse."""
        sets, other = list(sets), with_id(self._causes[self._method], "solver.update")[:1]
        return [*sets, *((*causes, update) for causes in sets for update in other)]

    def _policy_alone(self) -> None:
        """A policy says little, so it must be an earlier round's, or the last of another problem."""
        if self.has_rounds and (match := rounds.earlier_round(self.right, self.readings)):
            self.matches.append(match)
            return
        problems = [cause for cause in self._causes[VALUE_ITERATION] if cause.verdict == "different-problem"]
        self._try(KNOWN_CAUSES, VALUE_ITERATION, zip([*problems, *other_gammas(self.scenario, LOW_GAMMAS)]))

    def _one_cause(self, table: Table) -> None:
        for method, causes in self._causes.items():
            differences = [cause for cause in causes if not cause.is_convention]
            self._try(KNOWN_CAUSES, method, self._in_either_update(zip(differences)))
        if not any(match.fit.finished and not match.candidate.differences for match in self.best()):
            self._any_policy(table)
            self._try("other rewards and chances", self._method, self._fitted([()], table))

    def _any_policy(self, table: Table) -> None:
        if (cause := rounds.other_policy(self.right, table, self.has_rounds)) is None:
            return
        candidate = Candidate(EVALUATION, (cause,))
        is_listed = any(with_id(one.candidate.causes, cause.id) and one.is_exact for one in self.matches)
        if self.has_rounds and (match := rounds.earlier_round(self.right, self.readings)):
            self.matches.append(match)
        elif not is_listed and (reference := self.right.changed(candidate.changes)):
            self._verify(candidate, reference, self.readings)

    def _with_gamma(self, table: Table) -> None:
        # From here on, only two layouts are worth the time.
        layouts = [one.layout for one in (self.readings[0], self.neatest([self.right])[0])]
        self._tried = [one for one in self._tried if one.layout in layouts]
        gammas, odd = with_id(self._causes[self._method], "gamma"), other_gammas(self.scenario, ODD_GAMMAS)
        self._try("other rewards and chances", self._method, self._fitted(zip(gammas), table))
        self._try("unusual gammas", self._method, self._in_either_update(zip(odd)))
        for method in self._own_methods:
            self._try("known causes with another gamma", method, product(self._causes[method], gammas))

    def _fitted(self, sets: CauseSets, table: Table) -> Iterator[Sequence[Cause]]:
        """Each set of causes, with each reward or chance that makes the table obey the Bellman equation."""
        for causes, parameter in product(sets, parameters(self.scenario)):
            if self._budget.used > WHOLE_SEARCH:
                return
            anchored = [Candidate(self._method, (*causes, parameter.describe(x))) for x in parameter.anchors]
            low, high = (self.right.changed(candidate.changes) for candidate in anchored)
            for cause in parameter.fitted(low.plan, high.plan, table, low.theta) if low and high else ():
                yield from self._in_either_update([(*causes, cause)])

    def _map_edits(self, table: Table) -> None:
        edits = map_edits(self.scenario, Audit(self.right.scenario, table, table).residual)
        self._try("edits of the map", self._method, self._in_either_update(zip(edits)))

    def _two_causes(self, table: Table) -> None:
        """Each cause with every other, starting with those that alone come nearest to the table."""
        if self._own.improves:  # it may have stopped in the middle of a round
            aliased = with_id(self._causes[EVALUATION], "aliased-arrays")
            self._try("policy iteration", POLICY_ITERATION, self._in_either_update([(), aliased]))
        singles = [Candidate(m, (c,)) for m in self._own_methods for c in self._causes[m] if c.id != "gamma"]
        measures = np.array([self._distances(single, table) for single in singles])
        places = measures.argsort(axis=0, kind="stable").argsort(axis=0).min(axis=1)  # by either measure
        singles = [singles[at] for at in np.argsort(places, kind="stable")]
        for at, first in enumerate(singles[:MOST_PAIRED]):
            if at >= FEWEST_PAIRED and any(not match.left_over for match in self.matches):
                return
            pairs = (first.causes + one.causes for one in singles[at + 1 :] if one.method is first.method)
            self._try("two known causes together", first.method, pairs)

    def _distances(self, single: Candidate, table: Table) -> tuple[float, float]:
        """The table's Bellman residual, which suits a converged table, and its distance from an early sweep."""
        changes = {"solver.update": "synchronous", **(single.changes or {})}
        if self._budget.used > WHOLE_SEARCH or (run := self.right.changed(changes)) is None:
            return np.inf, np.inf
        values = run.filled(table)
        sweeps = [step.values - table.numbers for step in islice(run.steps(), 1, MEASURED_SWEEPS)]
        gaps = np.abs(np.nan_to_num([run.backup(values)[0] - values, *sweeps])).mean(axis=1)
        return gaps[0], gaps[1:].min()

    def _candidate(self, method: Method, causes: Sequence[Cause]) -> Candidate:
        # The optimal policy is a fair thing to print, whatever the scenario asks for.
        is_other = method.optimizes != self._own.optimizes and bool(self._table or self._own.optimizes)
        return Candidate(method, tuple(causes), is_other)

    def _try(self, what: str, method: Method, sets: CauseSets, limit: float = WHOLE_SEARCH) -> None:
        """Until the budget reaches `limit`."""
        self._budget.doing = what
        for candidate in (self._candidate(method, causes) for causes in sets):
            if self._budget.used > limit:
                if what == KNOWN_CAUSES and what not in self._budget.cut_short:
                    self._budget.cut_short.append(what)
                return
            if not self._is_outdone(candidate) and (reference := self.right.changed(candidate.changes)):
                self._verify(candidate, reference, self._tried)

    def _is_outdone(self, candidate: Candidate) -> bool:
        """Whether it could only repeat an exact match with a needless cause added, or is far less simple."""
        return any(
            match.cost + 1 < candidate.cost
            or (match.cost <= candidate.cost and set(match.candidate.causes) <= set(candidate.causes))
            for match in self.matches
            if not match.fit.error
        )

    def _verify(self, candidate: Candidate, reference: Reference, readings: Sequence[Reading]) -> None:
        for match in filter(None, (matched(candidate, reference, one, self.has_rounds) for one in readings)):
            is_under_way = candidate.method is EVALUATION and not match.fit.finished
            if self._own.improves and is_under_way and not with_id(candidate.causes, "solver.policy"):
                match = replace(match, candidate=Candidate(POLICY_ITERATION, candidate.causes))
            if is_worth_offering(match, self.right):
                self.matches.append(match)
                if match.is_exact and (match.fit.finished or match.reading.layout == "as-is"):
                    return
