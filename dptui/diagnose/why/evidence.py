"""How strongly a print-out backs a match, and which matches come first."""

from collections.abc import Sequence

import numpy as np

from dptui.diagnose.actions import bits_of, greedy
from dptui.diagnose.causes.cause import FITTED_COST
from dptui.diagnose.causes.solver import IN_PLACE_STAGES
from dptui.diagnose.parse import Table
from dptui.diagnose.why.reference import Reference
from dptui.diagnose.why.verify import Match
from dptui.engine.arrays import largest
from dptui.problems.mistakes import MISTAKES

# Evidence is counted in bits: a wrong candidate gives n bits of the output about once in 2^n tries.
LIKELY_BITS = 20  # for one cause to be likely
FURTHER_BITS = 8  # more, for each further cause and for the choice of a sweep
FITTED_BITS = 24  # for a fitted number to be offered at all
PAIR_BITS = 12  # for two known causes to be offered together
EXACT_BITS = 8  # for an exact match to outrank one that is only near
POLICY_BITS = 10  # for a policy to say anything about the problem that it solves
FEWEST_EDITED_VALUES = 3  # an edit of the map that explains fewer is no better than pointing at them
NEAR = 2e-3  # of the largest value; an inexact match is never likely beyond this
EQUALLY_SIMPLE = 0.25  # in cost
MOST_RIVALS = 4


def bits(match: Match, right: Reference) -> float:
    """The digits that differ from the right answer. A repeated number adds little, and a zero nothing."""
    table = match.table
    if table is None:
        return 0.0
    gaps = _gaps(table, right)
    shown = (gaps > 0) & (table.numbers != 0)
    numbers, first = np.unique(table.numbers[shown], return_index=True)
    unit = np.maximum(table.unit[shown][first], match.fit.error)
    typed = np.array(
        [len(f"{number:.12e}".partition("e")[0].strip("-0").replace(".", "")) for number in numbers]
    )
    each = np.minimum(np.log2(1.5 + gaps[shown][first] / unit), np.log2(10) * typed)
    return float(each.sum()) + 0.5 * min(int(shown.sum()) - len(numbers), 2 * len(numbers))


def _gaps(table: Table, right: Reference) -> np.ndarray:
    return table.excess(right.plan.start.values if right.result is None else right.result)


def is_worth_offering(match: Match, right: Reference) -> bool:
    """One known cause always is. Anything freer must explain more than it could absorb by chance."""
    candidate, reference, table = match.candidate, match.reference, match.table
    differences = candidate.differences
    if not differences:  # an early sweep has so few digits that it fits in many layouts
        return match.fit.finished or match.reading.drawn == "as-is" or bits(match, right) >= FITTED_BITS
    if table is None:
        # Where nearly every action ties, nearly every policy is optimal.
        return not match.left_over and _policy_bits(reference) >= max(POLICY_BITS, 0.6 * _policy_bits(right))
    if IN_PLACE_STAGES in differences and not (match.fit.step and match.fit.step.sweep == right.plan.horizon):
        return False
    # Too many bugs leave every value the same.
    distinct = len(np.unique(table.numbers[table.present & right.plan.model.acting]))
    if len(differences) > 1 and distinct == 1:
        return False
    is_any_policy = differences[0].id == "solver.policy" and not differences[0].is_usual
    if is_any_policy and (distinct <= 2 or not (match.fit.finished or bits(match, right) >= LIKELY_BITS)):
        return False
    if match.fit.error > 0.1 * largest(_gaps(table, right)):
        return False
    if not _gaps(table, right).any():  # the values are right, so it can only explain the policy
        return not match.left_over and all(cause.id.startswith("gambler") for cause in differences)
    if any(cause.id == "grid.map" for cause in differences):
        is_local = np.count_nonzero(_gaps(table, right)) < FEWEST_EDITED_VALUES
        return not is_local and bits(match, right) >= (LIKELY_BITS / 2 if match.fit.finished else FITTED_BITS)
    if any(cause.cost >= FITTED_COST for cause in differences):
        return bits(match, right) >= FITTED_BITS
    return (len(differences) == 1 and match.reading.drawn == "as-is") or bits(match, right) >= PAIR_BITS


def _policy_bits(reference: Reference) -> float:
    plan, q = reference.plan, reference.result_q
    return 0.0 if q is None else bits_of(greedy(plan, q), plan.model.available)


def ranked(matches: Sequence[Match], right: Reference) -> list[Match]:
    """The simplest matches, each telling another story. A right one has no rivals."""

    def order(match: Match) -> tuple[float, ...]:
        telling = 0 if match.table else _policy_bits(match.reference)
        return round(match.cost, 6), match.fit.error, not match.fit.finished, -telling

    ordered = sorted(matches, key=order)
    passing = [match for match in ordered if match.is_right]
    if exact := [match for match in passing if not match.fit.error]:
        return [min(exact, key=lambda match: match.candidate.is_other_question)]
    if telling := [match for match in ordered if _outranks_inexact(match, right)]:
        ordered = [match for match in ordered if not match.fit.error or match.cost < telling[0].cost - 1]
    elif passing:
        return passing[:1]
    kept: list[Match] = []
    for match in ordered:
        is_new = not any(_story(other) <= _story(match) and _story(other) for other in kept)
        if not kept or (is_new and _story(match) != _story(kept[0]) and match.cost <= kept[0].cost + 1):
            kept.append(match)
    return kept[:MOST_RIVALS]


def _outranks_inexact(match: Match, right: Reference) -> bool:
    differences = match.candidate.differences
    is_usual = bool(differences) and all(cause.is_usual for cause in differences)
    is_exact = match.fit.finished and not (match.fit.error or match.left_over)
    if match.table and any(cause.id == "rounded-values" for cause in differences):
        # It leaves errors much like those of stopping early, and shows only in zeros after the digits kept.
        digits = match.reference.plan.settings.round_digits
        is_exact &= digits is None or match.table.coarsest < 0.5 * 10.0**-digits
    return is_usual and is_exact and bits(match, right) >= EXACT_BITS


def _story(match: Match) -> frozenset[str]:
    """What a match claims, apart from conventions. The forms of one mistake make the same claim."""
    causes = match.candidate.differences
    named = {c.id if c.verdict == "mistake" or c.id.endswith(".ends") else repr(c.changes) for c in causes}
    return frozenset(named | ({"other question"} if match.candidate.is_other_question else set()))


def is_likely(match: Match, rivals: Sequence[Match], right: Reference) -> bool:
    candidate, fit, table = match.candidate, match.fit, match.table
    if not all(cause.is_usual for cause in candidate.causes):
        return False
    if any(rival.cost <= match.cost + EQUALLY_SIMPLE for rival in rivals):
        return False
    if match.is_right and not (candidate.causes or candidate.is_other_question):
        return not is_thin(match)
    if table is None or fit.error > NEAR * table.size:
        return False
    if any(isinstance(item, Table) for item in match.left_over):
        return False
    others = [cause for cause in candidate.differences if cause.id != "gamma"]
    # With a free gamma, a discounted reward imitates any wrong factor on the whole sum.
    scales_the_sum = any(cause.id in MISTAKES and MISTAKES[cause.id].reads_gamma for cause in others)
    if len(others) > 1 or (scales_the_sum and len(candidate.differences) > 1):
        return False
    choices = max(len(candidate.causes) - 1, 0) + (not fit.finished and bool(candidate.differences))
    return bits(match, right) >= LIKELY_BITS + FURTHER_BITS * choices


def is_thin(match: Match) -> bool:
    return not any(item.is_whole for item in match.reading.items)
