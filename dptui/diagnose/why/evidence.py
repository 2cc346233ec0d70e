"""How strongly a print-out backs a match, and which matches come first."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from dptui.diagnose.actions import bits_of, greedy
from dptui.diagnose.causes.cause import FITTED_COST, USUAL_COST, Cause, with_id
from dptui.diagnose.causes.solver import IN_PLACE_STAGES
from dptui.diagnose.parse import Reading, Table
from dptui.diagnose.why.clues import POLICY_BITS, constant_of, likeness
from dptui.diagnose.why.match import Match
from dptui.diagnose.why.reference import Reference
from dptui.engine.arrays import Floats, largest
from dptui.problems.mistakes import MISTAKES

# Evidence is counted in bits: a wrong candidate gives n bits of the output about once in 2^n tries.
LIKELY_BITS = 20  # for one cause to be likely
FURTHER_BITS = 8  # more, for each further cause and for the choice of a sweep
FITTED_BITS = 24  # for a fitted number to be offered at all
PAIR_BITS = 8  # for two known causes to be offered together
EXACT_BITS = 8  # for an exact match to outrank one that is only near
FEWEST_EDITED_VALUES = 3  # an edit of the map that explains fewer is no better than pointing at them
NEAR = 2e-3  # of the largest value; an inexact match is never likely beyond this
EQUALLY_SIMPLE = 0.25  # in cost
INTEGERS_COST, FLATTENING_COST = 0.8, 0.9  # below any other mistake, and the first below a stop at sweep 1
MOST_RIVALS = 4

# Countless bugs leave every value the same. These are the known ones that usually do.
_FLATTENING = ("max-from-zero", "terminal-ignored", "gamma")
_HABITS = ("solver.order", "solver.initial_values")


def suited(causes: Iterable[Cause], table: Table, reading: Reading, right: Reference) -> Iterator[Cause]:
    """Those that keep as many digits as the table shows. A cause that its very form suggests costs less."""
    numbers = table.numbers[table.present]
    costs = dict.fromkeys(_FLATTENING, FLATTENING_COST) if constant_of(table, right) is not None else {}
    if any(one.integers for one in reading.tables):  # as NumPy prints an array of integers
        costs["integer-values"] = INTEGERS_COST
    for cause in causes:
        digits = 0 if cause.id == "integer-values" else cause.changes.get("solver.round_digits")
        if digits is None:
            could_print = cause.id != "rounded-values" or table.coarsest < 1e-5 * table.size  # float32
        else:
            could_print = (
                np.allclose(numbers, numbers.round(digits), 1e-13, 0) and table.coarsest < 11 * 0.1**digits
            )
        if could_print:
            yield replace(cause, cost=costs.get(cause.id, cause.cost))


def bits(match: Match, right: Reference) -> float:
    """The digits that differ from the right answer. A repeated number adds little, and a zero nothing."""
    table = match.table
    if table is None:
        return 0.0
    gaps = _gaps(table, right)
    shown = (gaps > 0) & (table.numbers != 0)
    numbers, first = np.unique(table.numbers[shown], return_index=True)
    unit = np.maximum(table.unit[shown][first], match.fit.error)
    digits = [len(f"{number:.12e}".partition("e")[0].strip("-0").replace(".", "")) for number in numbers]
    each = np.minimum(np.log2(1.5 + gaps[shown][first] / unit), np.log2(10) * np.array(digits))
    return float(each.sum()) + 0.5 * min(int(shown.sum()) - len(numbers), 2 * len(numbers))


def _gaps(table: Table, right: Reference) -> Floats:
    return table.excess(right.plan.start.values if right.result is None else right.result)


def _policy_bits(reference: Reference) -> float:
    plan, q = reference.plan, reference.result_q
    return 0.0 if q is None else bits_of(greedy(plan, q), plan.model.available)


def is_worth_offering(match: Match, right: Reference) -> bool:
    """One known cause usually is. Anything freer must explain more than it could absorb by chance."""
    differences, table, fit = match.candidate.differences, match.table, match.fit
    if table and match.candidate.causes and not match.is_right and constant_of(table, right) is not None:
        is_known = len(differences) == 1 and differences[0].cost <= USUAL_COST
        return is_known and not (match.candidate.is_other_question and fit.finished)
    if not differences:  # an early sweep has so few digits that it fits in many layouts
        return fit.finished or match.reading.drawn == "as-is" or bits(match, right) >= FITTED_BITS
    if table is None:  # where nearly every action ties, nearly every policy is optimal
        needed = max(POLICY_BITS, 0.6 * _policy_bits(right))
        return not match.left_over and _policy_bits(match.reference) >= needed
    if IN_PLACE_STAGES in differences and not (fit.step and fit.step.sweep == right.plan.horizon):
        return False
    if not (gaps := _gaps(table, right)).any():  # the values are right, so it can only explain the policy
        return match.is_exact and all(cause.id.startswith("gambler") for cause in differences)
    return fit.error <= 0.1 * largest(gaps) and bits(match, right) >= _bits_to_offer(match, table, right)


def _bits_to_offer(match: Match, table: Table, right: Reference) -> float:
    differences, is_finished = match.candidate.differences, match.fit.finished
    if any(not cause.is_usual for cause in with_id(differences, "solver.policy")):
        is_varied = len(np.unique(table.numbers[table.present & right.plan.model.acting])) > 2
        return np.inf if not is_varied else 0 if is_finished else LIKELY_BITS
    if with_id(differences, "grid.map"):
        is_local = np.count_nonzero(_gaps(table, right)) < FEWEST_EDITED_VALUES
        return np.inf if is_local else LIKELY_BITS / 2 if is_finished else FITTED_BITS
    if _is_fitted(match):
        return FITTED_BITS
    if match.left_over and (len(differences) > 1 or match.candidate.is_other_question):
        return LIKELY_BITS
    return 0 if len(differences) == 1 and match.reading.drawn == "as-is" else PAIR_BITS


def _is_fitted(match: Match) -> bool:
    return any(cause.cost >= FITTED_COST for cause in match.candidate.differences)


def ranked(matches: Sequence[Match], right: Reference) -> list[Match]:
    """The simplest matches, each making another claim. A right one has no rivals."""

    def order(match: Match) -> tuple[float, ...]:
        telling = 0 if match.table else _policy_bits(match.reference)
        return round(match.cost, 6), match.fit.error, not match.fit.finished, -telling

    ordered = sorted(matches, key=order)
    passing = [match for match in ordered if match.is_right]
    if exact := [match for match in passing if match.is_exact]:
        return [min(exact, key=lambda match: match.candidate.is_other_question)]
    if telling := [match for match in ordered if _outranks_inexact(match, right)]:
        ordered = [match for match in ordered if not match.fit.error or match.cost < telling[0].cost - 1]
    elif passing:
        return passing[:1]
    if any(_is_fitted(first) and first.table and likeness(first.table, right) for first in ordered[:1]):
        return []  # the right table times some odd factor is better described so
    kept = ordered[:1]
    for match in ordered[1:]:
        adds_to_another = any(_claims(other) and _claims(other) <= _claims(match) for other in kept)
        if not adds_to_another and _claims(match) != _claims(kept[0]) and match.cost <= kept[0].cost + 1:
            kept.append(match)
    return kept[:MOST_RIVALS]


def _outranks_inexact(match: Match, right: Reference) -> bool:
    differences, table = match.candidate.differences, match.table
    if not (differences and table and match.fit.finished and match.is_exact):
        return False
    # Rounding leaves errors much like those of stopping early, and shows only in zeros after the digits kept.
    digits = match.reference.plan.settings.round_digits
    is_shown = digits is None or table.coarsest < 0.5 * 10.0**-digits
    return is_shown and all(cause.is_usual for cause in differences) and bits(match, right) >= EXACT_BITS


def _claims(match: Match) -> set[str]:
    """What a match claims, apart from conventions. The forms of one mistake make the same claim."""
    causes = match.candidate.differences
    named = {c.id if c.verdict == "mistake" or c.id.endswith(".ends") else repr(c.changes) for c in causes}
    return named | ({"other question"} if match.candidate.is_other_question else set())


def is_likely(match: Match, rivals: Sequence[Match], right: Reference) -> bool:
    candidate, fit, table = match.candidate, match.fit, match.table
    has_rival = any(rival.cost <= match.cost + EQUALLY_SIMPLE for rival in rivals)
    if has_rival or not all(cause.is_usual for cause in candidate.causes):
        return False
    if match.is_right and not (candidate.causes or candidate.is_other_question):
        return not is_thin(match)
    if (
        table is None
        or fit.error > NEAR * table.size
        or any(isinstance(one, Table) for one in match.left_over)
    ):
        return False
    # All runs near their end look much alike, so a finished table shows little of its start or its order.
    if fit.finished and any(key in cause.changes for cause in candidate.causes for key in _HABITS):
        return False
    others = [cause for cause in candidate.differences if cause.id != "gamma"]
    # With a free gamma, a discounted reward imitates any wrong factor on the whole sum.
    scales_the_sum = any(cause.id in MISTAKES and MISTAKES[cause.id].reads_gamma for cause in others)
    if len(others) > 1 or (scales_the_sum and len(candidate.differences) > 1):
        return False
    # Where a chance equals gamma, a reward paid on only that outcome imitates it too.
    model = right.plan.model
    if scales_the_sum and rivals and np.isclose(model.terms().probability, model.gamma).any():
        return False
    choices = max(len(candidate.causes) - 1, 0) + (not fit.finished and bool(candidate.differences))
    return bits(match, right) >= LIKELY_BITS + FURTHER_BITS * choices


def is_thin(match: Match) -> bool:
    return not any(item.is_whole for item in match.reading.items)
