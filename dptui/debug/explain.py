"""Says what is wrong with a loop's first wrong backup, and which sites could be to blame."""

from collections import Counter
from dataclasses import replace

import numpy as np

from dptui.debug.backups import Checked, Wrong
from dptui.debug.blame import Flaw, Scores, favouring, flat, merged, scaled, spectrum, that_ran
from dptui.debug.classify import MOST, Classifier, piles_up
from dptui.debug.findings import Fault, Kind, Part
from dptui.debug.recording import Recording
from dptui.debug.term_blame import skipping_tests, term_scores
from dptui.debug.terms import SAME, Linear, Mismatch, Pair, same
from dptui.debug.writes import Writer
from dptui.diagnose.causes.cause import Verdict
from dptui.engine.arrays import largest

ANYWHERE_IN_THE_LOOP = 0.15
MAX_HINTS = 5
MAX_LOST_DECIMALS = 4

Diagnosis = tuple[Fault, Scores]


def explain(recording: Recording, checked: Checked, run: int, earlier: int) -> Flaw | None:
    """None if every backup is right. `earlier` counts the sweeps of the run's earlier evaluations."""
    end = _updated_end(checked)
    wrong = checked.first_wrong
    flaw = _Explanation(recording, checked, wrong, run, earlier).flaw() if wrong else None
    if end and (not flaw or flaw.fault.kind == "terminal-value"):
        return _explain_updated_end(recording, checked, end, run, earlier)
    return flaw


def explain_latent(recording: Recording, checked: Checked) -> Flaw | None:
    """A wrong term that no value happens to show, such as a move into a cliff that is taken for safe ground."""
    comparison = checked.comparison()
    classifier = Classifier(comparison)
    for mismatch, fault in classifier.faults if not checked.is_improving else ():
        has_every_action = all(pair.theirs and pair.right for pair in comparison.pairs(mismatch.cell))
        # Ending the episode at a cliff, in place of going back, is a usual way to write it.
        reads = classifier.weights_read(mismatch.theirs).keys() - classifier.chances(mismatch).keys()
        is_detour = any(comparison.reference.matters[state] for state in reads) or not same(
            mismatch.theirs.constant, mismatch.right.constant
        )
        is_detour = is_detour or any(map(comparison.walks_on_from, reads & mismatch.theirs.weights.keys()))
        touches_an_exit = any(comparison.reference.exits[state] for state in classifier.chances(mismatch))
        if has_every_action and is_detour and not touches_an_exit and fault.kind in ("successor", "reward"):
            scores = term_scores(recording, checked, comparison, mismatch, fault)
            verdict = "different-problem" if fault.kind == "reward" else "mistake"
            return Flaw(fault, scores, verdict, hints=_hints(checked, fault, mismatch.right))  # type: ignore[arg-type]
    return None


def explain_terms(recording: Recording, checked: Checked) -> Flaw | None:
    """A loop can end at once because its terms are wrong, before any value shows it."""
    comparison = checked.comparison()
    is_at_rest = (
        largest(checked.residuals) > 10 * checked.last_change or len(checked.replay.table.sweeps) == 1
    )
    if (
        checked.is_improving
        or not is_at_rest
        or len(comparison.mismatches) < MOST * len(comparison.all_pairs())
    ):
        return None
    for mismatch, fault in Classifier(comparison).faults[:1]:
        scores = term_scores(recording, checked, comparison, mismatch, fault)
        scores = merged(scores, flat(checked.replay.table.all_sites, 0.6, only_data=True))
        fault = fault if checked.replay.table.reads else replace(fault, cause="no-future")
        return Flaw(fault, scores, hints=_hints(checked, fault, mismatch.right))
    return None


def _hints(checked: Checked, fault: Fault, right: Linear | None) -> tuple[float, ...]:
    """Numbers that a repair might need."""
    sign, gamma = checked.replay.alignment.sign, checked.replay.reference.gamma or 1
    hints = [fault.right] if isinstance(fault.right, float) else []
    if right:
        hints += [sign * right.constant, *(weight / gamma for weight in right.weights.values())]
    return tuple(dict.fromkeys(round(float(hint), 10) for hint in hints if np.isfinite(hint)))[:MAX_HINTS]


def _updated_end(checked: Checked) -> Wrong | None:
    """The first backup that gave a value to a state where episodes end."""
    alignment, table, reference = checked.replay.alignment, checked.replay.table, checked.replay.reference
    is_end = (alignment.states >= 0) & (reference.ends & ~reference.problem.walls)[alignment.states]
    is_end &= np.isin(np.arange(len(is_end)), table.links[:, 0])
    is_end &= (np.nan_to_num(table.sweeps[0].before) == 0) & (np.abs(table.sweeps[-1].after) > SAME)
    for sweep in table.sweeps if is_end.any() else ():
        if (moved := is_end & (np.abs(sweep.after) > SAME)).any():
            return Wrong(sweep, int(moved.argmax()), 0)
    return None


def _explain_updated_end(recording: Recording, checked: Checked, end: Wrong, run: int, earlier: int) -> Flaw:
    """The missing piece is a test or a bound. It may be one that catches other terminal states."""
    write = Writer(recording, checked, end.sweep, run, earlier).write(end.cell)
    fault = Fault(
        "model", "terminal-updated", write.state, yours=write.yours, right=write.right, sweep=write.sweep
    )
    form = checked.replay.table.forms[end.cell]
    behind = favouring(
        flat(form.all_sites, 0.9), recording, {"test": 1, "compare": 1, "table": 0.95, "loop": 0.85}, 0.6
    )
    around = favouring(flat(form.sites, 1), recording, {"test": 1, "compare": 0.95, "loop": 0.9}, 0.5)
    scores = merged(behind, around, flat(checked.loop.ran, ANYWHERE_IN_THE_LOOP))
    return Flaw(fault, {**scores, checked.loop.site: ANYWHERE_IN_THE_LOOP}, write=write)


class _Explanation:
    def __init__(self, recording: Recording, checked: Checked, wrong: Wrong, run: int, earlier: int) -> None:
        self._recording, self._checked, self._loop = recording, checked, checked.loop
        self._replay, self._reference, self._table = (
            checked.replay,
            checked.replay.reference,
            checked.replay.table,
        )
        self._sweep, self._cell = wrong.sweep, wrong.cell
        self._comparison = checked.comparison(wrong.sweep)
        self._write = Writer(recording, checked, wrong.sweep, run, earlier).write(wrong.cell)
        self._yours, self._right = self._write.yours, self._write.right

    def flaw(self) -> Flaw:
        pair = self._culprit() if self._comparison.sums(self._cell) else None
        fault, scores = self._diagnosis(pair)
        fault = replace(fault, state=self._write.state, sweep=self._write.sweep)
        if self._has_one_row():
            fault, scores = (
                replace(fault, cause="shared-rows"),
                merged(scaled(scores, 0.7), self._repeating()),
            )
        elif not self._table.reads and fault.kind in ("ends-early", "successor", "reward"):
            fault = replace(fault, cause="no-future")
        elif piles_up(
            [
                sum(read.weight for read in part.reads)
                for part in self._comparison.sums(self._cell)
                if part.reads
            ]
        ):
            fault, scores = replace(fault, cause="piles-up"), merged(scaled(scores, 0.7), self._adding_up())
        elif fault.part == "model" and Classifier(self._comparison).is_transposed():
            fault = replace(fault, cause="transposed")
        scores = merged(scores, flat(self._loop.ran, ANYWHERE_IN_THE_LOOP))
        # Further moves all over a grid, such as a king's, are as likely to be another exercise.
        is_a_grid = self._reference.problem.arrows is not None
        adds_moves = fault.kind == "extra-action" and fault.everywhere and not self._comparison.mismatches
        verdict: Verdict = "different-problem" if is_a_grid and adds_moves else "mistake"
        return Flaw(
            fault,
            scores,
            verdict,
            write=self._write,
            hints=_hints(self._checked, fault, pair.right if pair else None),
        )

    def _fault(self, kind: Kind, part: Part = "backup") -> Fault:
        return Fault(part, kind, yours=self._yours, right=self._right)

    def _diagnosis(self, pair: Pair | None) -> Diagnosis:
        is_late = self._sweep.number > 1 or self._loop.ending == "endless"
        if is_late and not self._sweep.changed.any() and not len(self._table.links):
            return self._not_kept()
        if not self._table.written[self._cell] and self._table.forms:
            return self._never_updated()
        if not self._comparison.sums(self._cell):
            return self._unexplained()
        if self._reference.plan.horizon and self._table.is_in_place and not self._comparison.mismatches:
            scores = merged(flat(that_ran(self._recording.aliases, self._loop.ran), 1.05), self._choosing())
            return self._fault("in-place"), merged(scores, {self._comparison.forms[self._cell].site: 1.0})
        if (start := self._winning_start()) is not None:
            origin = dict.fromkeys(self._recording.literals(start.all_sites), 1.0)
            return self._fault("floor"), merged(
                self._choosing(), flat(start.all_sites, 0.8 if origin else 0.97, only_data=True), origin
            )
        if self._is_rounded():
            stores = flat(self._comparison.forms[self._cell].sites, 0.8, only_data=True)
            return self._fault("rounded"), merged(self._choosing(), stores, self._making())
        if pair is None:
            return self._bad_choice()
        if pair.theirs is None or pair.right is None:
            return self._other_actions(pair)
        mismatch = Mismatch(self._cell, self._write.state, pair.action, pair.theirs, pair.right)
        classifier = Classifier(self._comparison)
        fault = classifier.fault(mismatch)
        scores = term_scores(self._recording, self._checked, self._comparison, mismatch, fault)
        strays = [
            sites for state, sites in pair.theirs.sites.items() if state not in classifier.chances(mismatch)
        ]
        if fault.kind == "successor" and any(map(self._recording.wraps, strays)):
            other = (
                next(state for state in fault.yours if state not in fault.right)
                if set(fault.yours) - set(fault.right)
                else None
            )
            fault = replace(fault, kind="negative-index", other=other, resembles=None)
            guards = favouring(flat(strays[0], 1), self._recording, {"test": 1.1, "compare": 1.1}, 0)
            scores = merged(scores, guards)
        pairs = self._comparison.pairs(self._cell)
        position = (
            pairs.index(pair) + 1
            if len(pairs) > 1 and all(each.theirs and each.right for each in pairs)
            else None
        )
        return replace(fault, everywhere=classifier.is_everywhere(fault.kind), position=position), scores

    def _has_one_row(self) -> bool:
        """Whether every row holds the very same results, as after [[0] * n] * m."""
        keys, forms = self._table.keys, self._sweep.forms or {}
        if len(keys[0]) < 2 or len({key[0] for key in keys}) < 2:
            return False
        rows: dict[object, list[float]] = {}
        for key, value in zip(keys, self._sweep.after.tolist(), strict=True):
            rows.setdefault(key[0], []).append(value)
        first, *others = rows.values()
        times = {form.time for form in forms.values()}
        return any(first) and all(row == first for row in others) and 0 < len(times) <= len(first)

    def _adding_up(self) -> Scores:
        """The 0 that all the sums start from, and the lines that read the table into them."""
        sums = [part for part in self._comparison.sums(self._cell) if part.reads]
        literals = self._recording.literals(sums[0].sites & sums[-1].sites & ~self._recording.good_keys)
        reading = favouring(
            flat(sums[-1].reads[-1].sites, 0.9, only_data=True),
            self._recording,
            {"update": 1.1, "read": 1},
            0,
        )
        return merged(reading, {site: 1.05 for site, number in literals.items() if number == 0})

    def _repeating(self) -> Scores:
        """Lines such as x = [[0] * n] * m, which are all arithmetic and yet feed no backup."""
        sites, feeding = (
            self._recording.sites,
            flat(self._table.all_sites & ~self._loop.made, 1, only_data=True),
        )
        ran = flat(self._recording.ran, 1)
        others = {sites[n].place for n in ran if sites[n].kind in ("read", "call", "loop") or n in feeding}
        products = [n for n in ran if sites[n].kind == "arithmetic" and sites[n].place not in others]
        counts = Counter(sites[n].place for n in products)
        return {n: 0.8 + 0.1 * min(counts[sites[n].place], 2) for n in products}

    def _making(self) -> Scores:
        return favouring(flat(self._loop.made, 1), self._recording, {"table": 1, "assign": 1}, 0.85)

    def _not_kept(self) -> Diagnosis:
        ran = self._loop.ran
        scores = merged(flat(ran & ~self._table.all_sites, 1), flat(ran, 0.5), {self._loop.site: 0.6})
        return self._fault("not-kept", "loop"), favouring(
            scores, self._recording, {"assign": 1, "store": 0.9}, 0.6
        )

    def _never_updated(self) -> Diagnosis:
        """A bound leaves the state out, or a test skips it."""
        around = 0
        for form in self._table.forms.values():
            around |= form.sites
        inside = flat(self._table.all_sites, 1).keys() - flat(around, 1).keys()
        scores = merged(
            flat(self._loop.ran & ~self._table.all_sites, 0.8), flat(around, 0.9), flat(self._loop.ran, 0.6)
        )
        scores = favouring(
            scores, self._recording, {"loop": 1.1, "test": 1, "compare": 1, "number": 0.85, "table": 0.9}, 0.5
        )
        scores = {
            site: score / 2 if site in inside or site == self._loop.site else score
            for site, score in scores.items()
        }
        return self._fault("never-updated", "loop"), scores

    def _unexplained(self) -> Diagnosis:
        """The cell was set to a constant, or its arithmetic is not linear."""
        form = self._comparison.forms.get(self._cell)
        if form is None:
            unused = flat(self._loop.ran & ~self._table.all_sites, 0.6)
            return self._fault("value"), merged(unused, flat(self._loop.ran, 0.4))
        others = [other.sites for other in self._comparison.forms.values() if other.sums]
        return self._fault("value"), merged(spectrum([form.sites], others), flat(self._loop.ran, 0.4))

    def _culprit(self) -> Pair | None:
        """The differing option that they took, or else the one that they should have taken."""
        pairs = self._comparison.pairs(self._cell)
        right_values = {option.action: option.value for option in self._write.right_options}
        differing = [pair for pair in pairs if not pair.agrees]
        taken = [
            pair
            for pair in differing
            if pair.theirs and same(self._comparison.value(pair.theirs), self._yours)
        ]
        missed = [
            pair
            for pair in differing
            if pair.right and same(right_values.get(pair.action, self._right), self._right)
        ]
        is_too_good = self._reference.model.sign * (self._yours - self._right) > 0
        ordered = [
            *(pair for pair in taken if pair in missed),
            *([*taken, *missed] if is_too_good else [*missed, *taken]),
        ]
        ordered += [pair for pair in differing if pair.theirs and pair.right]
        if not ordered and self._replay.alignment.actions is not None and pairs[0].theirs:
            return None if same(self._comparison.value(pairs[0].theirs), self._right) else pairs[0]
        return next(iter(ordered), None)

    def _winning_start(self) -> Linear | None:
        """The constant that a running best started from, if it beat every q."""
        contenders = self._comparison.contenders(self._cell)
        if any(same(self._comparison.value(option), self._yours) for option in contenders):
            return None
        starts = [option for option in self._comparison.theirs(self._cell) if option not in contenders]
        return next((start for start in starts if same(self._comparison.value(start), self._yours)), None)

    def _is_rounded(self) -> bool:
        """Whether the stored number is the right one with digits lost."""
        right, pairs = self._right, self._comparison.pairs(self._cell)
        if not np.isfinite(right) or not all(pair.agrees for pair in pairs):
            return False
        roundings = [np.trunc(right), np.floor(right), *(round(right, n) for n in range(MAX_LOST_DECIMALS))]
        is_an_option = any(
            same(self._comparison.value(option), self._yours)
            for option in self._comparison.theirs(self._cell)
        )
        last = np.nan_to_num(self._table.sweeps[-1].after)
        is_whole = np.array_equal(last, last.round()) and right != round(right)
        return (is_whole or not is_an_option) and any(same(rounded, self._yours) for rounded in roundings)

    def _choosing(self) -> Scores:
        """The sites that every option passes through: the maximum, and the way to the table."""
        common = -1
        for option in self._comparison.contenders(self._cell):
            common &= option.all_sites
        scores = merged(flat(max(common, 0), 0.5), flat(max(common, 0), 0.9, only_data=True))
        return favouring(
            scores, self._recording, {"call": 1, "compare": 1, "store": 0.8, "assign": 0.8}, 0.55
        )

    def _bad_choice(self) -> Diagnosis:
        """The sums are right, so the fault is in choosing among them or in storing the result."""
        values = [self._comparison.value(option) for option in self._comparison.contenders(self._cell)]
        if len(values) < 2:
            return self._fault("value"), self._choosing()
        ways = {"min": min(values), "max": max(values)}
        way = next((name for name, value in ways.items() if same(value, self._yours)), "other")
        return Fault(
            "backup", "not-best" if self._checked.policy is None else "not-average", yours=way
        ), self._choosing()

    def _other_actions(self, pair: Pair) -> Diagnosis:
        pairs, form = self._comparison.pairs(self._cell), self._comparison.forms[self._cell]
        yours, right = (
            sum(each.theirs is not None for each in pairs),
            sum(each.right is not None for each in pairs),
        )
        if self._checked.policy is not None:
            return Fault("backup", "not-average", yours="max"), self._choosing()
        if yours == 1 < right and (way := self._way_of_combining(right)):
            scores = favouring(
                flat(form.all_sites, 1, only_data=True), self._recording, {"call": 1, "update": 1}, 0.7
            )
            return Fault("backup", "not-best", yours=way), scores
        lacking = {each.cell for each in self._comparison.all_pairs() if not (each.theirs and each.right)}
        is_everywhere = len(lacking) >= MOST * len(list(self._comparison.cells()))
        kind: Kind = "missing-action" if pair.theirs is None else "extra-action"
        fault = Fault("backup", kind, action=pair.action, yours=yours, right=right, everywhere=is_everywhere)
        # The loop over actions is behind the options, but is over by the time of the write.
        sites = pair.theirs.all_sites if pair.theirs else form.all_sites
        scores = merged(flat(sites, 0.8), flat(sites & ~form.sites, 0.95), flat(self._loop.ran & ~sites, 0.6))
        weights = {"loop": 1, "call": 0.85, "return": 1.2 if yours == 1 else 0.9, "test": 0.85, "table": 0.85}
        scores = favouring(scores, self._recording, weights, 0.7)
        ran = flat(sites, 1)
        short = {
            site: 1.1
            for site, lengths in self._recording.lengths.items()
            if site in ran and {yours, yours + 1} & {*lengths}
        }
        scores = merged(
            scores, short if yours > 1 else {}, skipping_tests(self._recording, self._checked, 0.95)
        )
        return fault, {**scores, self._loop.site: ANYWHERE_IN_THE_LOOP}

    def _way_of_combining(self, actions: int) -> str | None:
        (theirs,) = self._comparison.contenders(self._cell)
        average = self._comparison.averaged(self._write.state, self._reference.uniform)
        return next(
            (
                way
                for way, factor in (("mean", 1), ("sum", actions))
                if theirs.has_weights_of(average, factor)
            ),
            None,
        )
