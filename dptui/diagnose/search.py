"""The search for what explains a table of values: no cause, then one, two and three."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, product
from math import inf

import numpy as np

from dptui.diagnose import fitting
from dptui.diagnose.cause import Cause, Rank
from dptui.diagnose.causes import single_causes
from dptui.diagnose.knobs import Knob, knobs
from dptui.diagnose.map_edits import map_edits
from dptui.diagnose.rounds import Rounds
from dptui.diagnose.screening import Scores, Screened, Targets, screen
from dptui.diagnose.trials import Findings, Trial
from dptui.diagnose.variants import Variant, Workshop
from dptui.engine.settings import Algorithm
from dptui.problems.mistakes import MISTAKES

SWEPT: tuple[Algorithm, ...] = ("value-iteration", "evaluation")
MOST_EDITED_CELLS = 36
MOST_MOVED_CELLS = 25


class ValueSearch:
    """Batches narrow the trials down; only the ordinary engine makes one a finding."""

    def __init__(self, findings: Findings, screened: list[Screened]) -> None:
        self.findings, self._scenario, self._effort = findings, findings.scenario, findings.effort
        self.screened = screened
        self._workshop = Workshop(self._scenario, self._effort)
        problem = self._scenario.problem
        self._targets = {best: Targets(findings.readings, problem, best) for best in (True, False)}
        self._algorithms = sorted(SWEPT, key=lambda algorithm: algorithm != findings.own)
        self._rounds = Rounds(findings)
        self._seen: set[tuple[Algorithm, frozenset[Cause]]] = set()

    def run(self) -> None:
        self._try("the scenario's own runs", 2_000_000, self._each([()]))
        for level, search in enumerate((self._one_cause, self._two_causes, self._three_causes), 1):
            if not (self.findings.partial and self.findings.partial.size < level):
                search()
            self._policy_iteration(level)
            if self.findings.settled(level):
                return

    def _one_cause(self) -> None:
        self._try("the listed causes", 900_000, self._each((cause,) for cause in self._listed))
        self._fit("fitting one number", 250_000, self._at(0), [(knob,) for knob in self._knobs])
        if not any(found.trial.rank < Rank.FITTED and found.size <= 1 for found in self.findings.best()):
            self._try("edits of the map", 600_000, self._each((edit,) for edit in self._edits))

    def _two_causes(self) -> None:
        singles = self._at(1, listed=True)
        ranked = list(dict.fromkeys(one.trial.causes[0] for one in singles))
        pairs = [(a, b) for at, b in enumerate(ranked) for a in ranked[:at] if self._may_pair(a, b)]
        pairs.sort(key=lambda pair: sum(map(self._is_costly, pair)))
        commonest = [pair for pair in pairs if any(map(self._needs_no_building, pair))]
        singles = [one for one in singles if not self._is_idle(one)]
        swept = [one for one in singles if "solver.update" in one.trial.changes]
        others = [one for one in singles if "solver.update" not in one.trial.changes]
        each_knob = [(knob,) for knob in self._knobs]
        stages: tuple[Callable[[], None], ...] = (
            lambda: self._try("pairs of listed causes", 900_000, self._each(commonest)),
            lambda: self._try("pairs of listed causes", 1_200_000, self._each(pairs)),
            lambda: self._fit("a listed cause with a fitted number", 500_000, swept, each_knob),
            lambda: self._fit("a listed cause with a fitted number", 1_200_000, others, each_knob),
            lambda: self._fit("two fitted numbers", 400_000, self._at(0), list(combinations(self._knobs, 2))),
        )
        for stage in stages:
            stage()
            if self.findings.settled(2):
                return
        if self._edits and self._is_promising():
            edits = [one for one in self._at(1) if "grid.map" in one.trial.changes]
            free = [cause for cause in self._listed if self._needs_no_building(cause)]
            both = [
                *self._extended(edits[:6], self._listed),
                *self._extended(singles[:3], self._edits),
                *self._extended(edits, free),
                *self._extended(singles[3:], self._edits),
            ]
            self._try("map edits with another cause", 350_000, both, complete=False)
            self._fit("map edits with a fitted number", 150_000, edits[:8], each_knob, complete=False)

    def _three_causes(self) -> None:
        if not self._is_promising():
            return
        pairs = self._at(2)
        sweeping = [cause for cause in self._listed if "solver.update" in cause.changes][:1]
        gammas = [cause for cause in self._listed if "gamma" in cause.changes]
        swept = [
            one
            for one in pairs
            if "solver.update" in one.trial.changes and "solver.order" not in one.trial.changes
        ]
        likeliest = [
            *self._extended(pairs[:6], self._listed),
            *self._extended(swept, gammas),
            *self._extended(pairs, sweeping),
            *self._extended(pairs[6:60], self._listed),
        ]
        self._try("the likeliest sets of three causes", 350_000, likeliest, complete=False)
        if not self.findings.settled(3):
            listed = [one for one in pairs if all(cause.rank < Rank.FITTED for cause in one.trial.causes)]
            what = "the likeliest pairs with a fitted number"
            self._fit(what, 250_000, listed[:8], [(knob,) for knob in self._knobs], complete=False)

    def _is_promising(self) -> bool:
        """Whether any trial has come much nearer to the table than its own mean does."""
        spread = float(np.nanstd(self._targets[True].numbers[0]))
        return min((one.distance for one in self.screened), default=inf) < 0.6 * spread

    @cached_property
    def _causes(self) -> dict[Algorithm, list[Cause]]:
        """Algorithms share a cause's object, so that it stands for the cause."""
        known: dict[str, Cause] = {}
        return {
            algorithm: [
                known.setdefault(cause.does, cause)
                for cause in single_causes(self._scenario.changed({"solver.algorithm": algorithm}))
                if self._could_print(cause)
            ]
            for algorithm in self._algorithms
        }

    @cached_property
    def _listed(self) -> list[Cause]:
        causes = dict.fromkeys(cause for causes in self._causes.values() for cause in causes)
        return sorted(causes, key=self._is_costly)

    @cached_property
    def _knobs(self) -> list[Knob]:
        return knobs(self._scenario)

    @cached_property
    def _edits(self) -> list[Cause]:
        """On a large map, only of the cells where the table most breaks the Bellman equation."""
        if self._scenario.kind != "grid" or not (bases := self._at(0)):
            return []
        problem, base = self._scenario.problem, min(bases, key=lambda one: one.misfit)
        plan = self._scenario.changed(base.trial.changes).plan
        table = self._targets[plan.start.policy is None].tables[base.layout]
        values = np.where(table.present, table.numbers, plan.start.values)
        broken = np.nan_to_num(np.abs(plan.sweep(plan.start.policy)(values, 0)[0] - values))
        broken[(table.present & (table.numbers != 0)) == problem.walls] += broken.max() / 2
        terms = problem.model.terms(np.sort(np.argsort(-broken)[:MOST_EDITED_CELLS]))
        blame = np.append(broken, 0)
        np.maximum.at(blame, terms.next, 0.9 * broken[terms.state])
        states = np.argsort(-blame[:-1], kind="stable").tolist()
        single = map_edits(self._scenario, states[:MOST_EDITED_CELLS], moves=False)
        return [*single, *map_edits(self._scenario, states[:MOST_MOVED_CELLS], moves=True)]

    def _could_print(self, cause: Cause) -> bool:
        """Values that were rounded as they were stored cannot show more digits than were kept."""
        mistakes, targets = cause.changes.get("solver.mistakes", ()), self._targets[True]
        digits = 0 if "integer-values" in mistakes else cause.changes.get("solver.round_digits")
        if digits is None:
            return "rounded-values" not in mistakes or targets.unit < 1e-5 * targets.size
        is_kept = np.allclose(targets.known, targets.known.round(digits), rtol=1e-13, atol=0)
        return bool(is_kept) and 10.0**-digits > targets.unit / 11

    def _is_costly(self, cause: Cause) -> bool:
        rewrites = any(MISTAKES[name].rewrite for name in cause.changes.get("solver.mistakes", ()))
        return not self._workshop.is_small and (rewrites or "solver.update" in cause.changes)

    @staticmethod
    def _needs_no_building(cause: Cause) -> bool:
        return cause.changes.keys() <= {"gamma", "solver.update"}

    def _is_idle(self, one: Screened) -> bool:
        """Whether a cause changed nothing at all, as a mistake about slips does where nothing slips."""
        return any(
            base.trial.algorithm == one.trial.algorithm
            and np.allclose(base[1:5], one[1:5], rtol=1e-9, atol=0)
            for base in self.screened[: len(SWEPT)]
        )

    def _may_pair(self, first: Cause, second: Cause) -> bool:
        keys = first.changes.keys() | second.changes.keys()
        if "solver.outcome_order" in keys and (first in self._idle or second in self._idle):
            return "grid.slip" in keys
        return not (first in self._idle and second in self._idle)

    @cached_property
    def _idle(self) -> set[Cause]:
        singles = self._at(1, listed=True)
        return {one.trial.causes[0] for one in singles} - {
            o.trial.causes[0] for o in singles if not self._is_idle(o)
        }

    def _at(self, size: int, listed: bool = False) -> list[Screened]:
        """The screened trials with that many causes. A low place by either measure brings one forward."""
        found = [
            o for o in self.screened if o.trial.size == size and not (listed and o.trial.rank >= Rank.FITTED)
        ]
        measures = np.array([(one.distance, one.misfit) for one in found]).reshape(-1, 2)
        places = measures.argsort(axis=0, kind="stable").argsort(axis=0) + np.where(
            measures < inf, 0, len(found)
        )
        return [found[at] for at in np.argsort(places.min(axis=1), kind="stable")]

    def _each(self, sets: Iterable[tuple[Cause, ...]]) -> Iterator[tuple[Algorithm, tuple[Cause, ...]]]:
        return ((algorithm, causes) for causes in sets for algorithm in self._algorithms)

    @staticmethod
    def _extended(
        screened: Sequence[Screened], causes: Sequence[Cause]
    ) -> list[tuple[Algorithm, tuple[Cause, ...]]]:
        return [(one.trial.algorithm, (*one.trial.causes, cause)) for one, cause in product(screened, causes)]

    def _try(
        self,
        what: str,
        allowance: float,
        sets: Iterable[tuple[Algorithm, tuple[Cause, ...]]],
        complete: bool = True,
    ) -> None:
        hits: list[Screened] = []
        with self._effort.stage(what, allowance, complete):
            trials: list[Trial] = []
            variants, due = [], self._effort.used + allowance * self._effort.scale * 0.55
            for algorithm, causes in sets:
                if (trial := self._new_trial(algorithm, causes)) is not None:
                    trials.append(trial)
                    variants.append(self._workshop.variant(trial.changes))
                # Sweep what is built while there is still time to, and large models before they pile up.
                if self._effort.used > due or len(trials) >= (1500 if self._workshop.is_small else 1):
                    self._screen(trials, variants, hits)
                    trials, variants, due = [], [], self._effort.used + allowance * self._effort.scale * 0.2
            self._screen(trials, variants, hits)
        with self._effort.stage(what, 500_000):
            for one in sorted(hits, key=lambda one: (one.trial.size, one.trial.rank, one.trial.bits)):
                if self.findings.own == "policy-iteration":
                    self.findings.verify(one.trial.under("policy-iteration"))
                self.findings.verify(one.trial, one.sweep)

    def _new_trial(self, algorithm: Algorithm, causes: tuple[Cause, ...]) -> Trial | None:
        key = algorithm, frozenset(causes)
        if key in self._seen or len(key[1]) < len(causes) or not key[1].isdisjoint(self._foreign[algorithm]):
            return None
        self._seen.add(key)
        trial = Trial.of(algorithm, causes)
        return trial if trial and self.findings.can_support(trial) else None

    @cached_property
    def _foreign(self) -> dict[Algorithm, set[Cause]]:
        return {algorithm: set(self._listed) - set(causes) for algorithm, causes in self._causes.items()}

    def _screen(self, trials: list[Trial], variants: list[Variant | None], hits: list[Screened]) -> None:
        scores = Scores.blank(len(trials))
        try:
            screen(self._workshop, variants, self._targets, scores)
        finally:
            columns = scores.distance, scores.sweep, scores.layout, scores.misfit, scores.gap, scores.excess
            rows = list(map(Screened, trials, *(column.tolist() for column in columns)))
            self.screened += rows
            hits += [rows[at] for at in np.flatnonzero(scores.hit)]

    def _fit(
        self,
        what: str,
        allowance: float,
        bases: Sequence[Screened],
        knob_sets: Sequence[tuple[Knob, ...]],
        complete: bool = True,
    ) -> None:
        if not bases or not knob_sets:
            return
        aims: list[fitting.Aim] = ["fixed-point", "path"] if self._workshop.is_small else ["fixed-point"]
        aims += ["policy"] * (self.findings.own == "policy-iteration")
        if any(found.size <= 1 and found.match.finished for found in self.findings.best()):
            aims = ["fixed-point"]  # only rivals are wanted, and the table has settled
        proposed = []
        for aim in aims:
            fits = self._fits(bases, knob_sets, aim)
            with self._effort.stage(what, allowance * (0.7 if aim == "path" else 0.5), complete):
                for (takes_max, layout), group in fits.items():
                    fitting.fit(self._workshop, group, self._targets[takes_max].tables[layout], aim)
            close = 3 * self._targets[True].unit + 0.01 * self._targets[True].size
            ranked = sorted((one for group in fits.values() for one in group), key=lambda one: one.error)
            for one in ranked[: fitting.FINALISTS]:
                if one.error <= min(close, 30 * ranked[0].error + self._targets[True].unit):
                    algorithm = one.changes["solver.algorithm"]
                    proposed += [(algorithm, (*one.causes, *causes)) for causes in fitting.roundings(one)]
        distinct = {
            (algorithm, *(c.does for c in causes)): (algorithm, causes) for algorithm, causes in proposed
        }
        self._try(what, 300_000, distinct.values(), complete)

    def _fits(
        self, bases: Sequence[Screened], knob_sets: Sequence[tuple[Knob, ...]], aim: fitting.Aim
    ) -> dict[tuple[bool, int], list[fitting.Fit]]:
        """Grouped by the table that they aim at: as it was printed, or in the layout that came nearest."""
        fits: dict[tuple[bool, int], list[fitting.Fit]] = {}
        nearest = min(bases, key=lambda one: one.distance).layout
        for base, chosen in product(bases, knob_sets):
            trial, takes_max = base.trial, base.trial.algorithm == "value-iteration"
            keys = [key for knob in chosen for key in knob.cause(knob.value).changes]
            if len({*keys, *trial.changes}) < len(keys) + len(trial.changes) or (
                aim == "policy" and not takes_max
            ):
                continue
            only_the_path = {"solver.update", "solver.order", "solver.initial_values"} & {
                *keys,
                *trial.changes,
            }
            if aim != "path" and (only_the_path or base.misfit == inf):
                continue
            starts = [[knob.value for knob in chosen]]
            others = [knob.value if knob.other_start is None else knob.other_start for knob in chosen]
            if others != starts[0] and (len(bases) < 9 or base in bases[:4]):
                starts.append(others)
            for layout, start in product({0, nearest}, starts):
                if layout < len(self._targets[takes_max].tables):
                    # Q tables imply other values under each algorithm; a table of values is one for both.
                    group = takes_max or bool(self.findings.readings[0].tables), layout
                    fits.setdefault(group, []).append(
                        fitting.Fit(trial.causes, trial.changes, chosen, np.array(start))
                    )
        return fits

    def _policy_iteration(self, level: int) -> None:
        greedy = sorted((one for one in self.screened if one.gap < inf), key=lambda one: one.gap)
        self._rounds.search(level, greedy, self._targets[True])
