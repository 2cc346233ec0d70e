"""What can still be said when nothing reproduces the output."""

from dataclasses import replace

import numpy as np

from dptui.diagnose.actions import Judged, greedy, judged
from dptui.diagnose.audit import first_wrong_sweep
from dptui.diagnose.parse import Policy
from dptui.diagnose.why.clues import bellman_clues, glaring, likeness, policy_clues, worst_first
from dptui.diagnose.why.match import Match
from dptui.diagnose.why.reference import Reference
from dptui.diagnose.why.result import Clue, Diagnosis
from dptui.diagnose.why.runs import last_policy, last_table
from dptui.diagnose.why.search import OTHER_READING, Search
from dptui.engine.arrays import Floats
from dptui.engine.settings import VALUE_ITERATION


def unexplained(search: Search, is_fixed: bool) -> Diagnosis:
    scenario, reading, right = search.scenario, search.readings[0], search.right
    diagnosis = Diagnosis(scenario, "unknown", reading, np.zeros(scenario.problem.size, bool))
    table = last_table(reading, right.plan)
    if table is None:
        return _wrong_policy(search, diagnosis)
    diagnosis = replace(diagnosis, values=table.numbers)
    if clue := glaring(table, right):
        differs = table.differs(right.plan.start.values if right.result is None else right.result)
        # No right program, of this problem or a like one, prints the same row again and again.
        verdict = "mistake" if clue.kind == "same-rows" else diagnosis.verdict
        return replace(diagnosis, verdict=verdict, differs=differs, clues=(clue,))
    return _wrong_values(search, diagnosis, is_fixed)


def _wrong_values(search: Search, diagnosis: Diagnosis, is_fixed: bool) -> Diagnosis:
    reading, reference, audit = search.neatest(
        [search.right] if is_fixed else list(search.questions.values())
    )
    table, right = audit.after, reference.result
    differs = diagnosis.differs if right is None else table.differs(right)
    diagnosis = replace(diagnosis, reading=reading, values=table.numbers, differs=differs)
    alike = tuple(filter(None, [likeness(table, reference)]))
    history = None if search.has_rounds else first_wrong_sweep(reference.scenario, reading.tables)
    if history or (audit.broken.any() and not reference.plan.horizon):
        audit = history or audit
        return replace(
            diagnosis, suspects=tuple(audit.suspects), audit=audit, clues=alike or bellman_clues(audit)
        )
    if right is None or not differs.any():
        return diagnosis
    # The Bellman equation shows nothing with few values, few digits, or a horizon.
    suspects = sorted(np.flatnonzero(differs).tolist(), key=(-table.excess(right)).__getitem__)
    state = suspects[0]
    clue = Clue("differs", state=state, yours=float(table.numbers[state]), right=float(right[state]))
    return replace(diagnosis, suspects=tuple(suspects), clues=(clue, *alike))


def _wrong_policy(search: Search, diagnosis: Diagnosis) -> Diagnosis:
    right = search.questions[VALUE_ITERATION]
    if right.result is None or right.result_q is None:
        return diagnosis
    allowed = greedy(right.plan, right.result_q)
    options = [(one, printed) for one in search.readings if (printed := last_policy(one)) and not one.tables]
    policies = [judged(printed, allowed, right.problem) for _, printed in options]
    errors = [policy.wrong.sum() * (OTHER_READING**2 if at else 1) for at, policy in enumerate(policies)]
    best = int(np.argmin(errors))
    (reading, printed), policy = options[best], policies[best]
    if policy.is_right:
        return diagnosis
    return _blaming(
        replace(diagnosis, reading=reading), printed, policy, right, right.deciding_values(right.result)
    )


def _blaming(
    diagnosis: Diagnosis, printed: Policy, policy: Judged, reference: Reference, values: Floats
) -> Diagnosis:
    """With the states where the policy is not greedy for these values."""
    clues = (*diagnosis.clues, *policy_clues(printed, policy, reference, values))
    suspects = tuple(worst_first(policy, reference, values))
    return replace(diagnosis, policy=policy.mask, differs=policy.wrong, suspects=suspects, clues=clues)


def partly_right(search: Search, match: Match) -> Diagnosis:
    """The last table or policy is right, at least so far, and something else is not."""
    item, policy, reference = match.left_over[0], match.policy, match.reference
    has_right_values = match.fit.finished and match.table and not match.candidate.is_other_question
    lead = (Clue("values-right"),) if has_right_values else ()
    nothing = np.zeros(search.scenario.problem.size, bool)
    diagnosis = Diagnosis(search.scenario, "unknown", match.reading, nothing, match.numbers, clues=lead)
    if not isinstance(item, Policy) or policy is None or policy.is_right:
        return replace(diagnosis, clues=(*lead, Clue("left-over", line=item.line)))
    return _blaming(diagnosis, item, policy, reference, reference.deciding_values(match.fit.values))
