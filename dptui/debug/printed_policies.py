"""Checks the policies that a program prints, under each meaning that their symbols could have."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dptui.debug.backups import Checked
from dptui.debug.findings import Fault, Line
from dptui.debug.greedy import final_choices, policy_fault
from dptui.debug.printouts import LEAST_COVER, Passage, Printed, is_turned_wrongly
from dptui.debug.runs import Group
from dptui.diagnose.actions import judged
from dptui.diagnose.parse import Policy, namings
from dptui.engine.arrays import Mask
from dptui.problems.problem import Kind

LEAST_SAMPLE = 3  # states
MAX_COMPARED_RUNS = 20
MAX_RELABELLED = 5  # symbols


class PolicyCheck(NamedTuple):
    layouts: tuple[str, ...] = ()  # of each policy that is printed rightly
    positions: frozenset[tuple[int, int]] = frozenset()  # of those
    fault: Fault | None = None
    lines: tuple[Line, ...] = ()  # that print the wrong policy, or the one that is not understood
    is_unread: bool = False
    wrong_states: int = 0


def check_policies(
    policies: Sequence[Printed[Policy]],
    passage: Passage,
    groups: Sequence[Group],
    value_layouts: Sequence[str],
    has_stored_policy: bool,
) -> PolicyCheck:
    """The run's own policy must be right. So must any other that is said to be optimal."""
    checked, allowed = passage.checked, _allowed(passage, groups)
    shown = [each for each in policies if _is_a_policy(each, checked)]
    right: dict[Printed[Policy], str] = {}
    for printed in shown:
        for way in (way for way in printed.ways[::-1] if _may_lie_so(way, passage, value_layouts)):
            if any(not _wrong(way, one, checked).any() for one in allowed):
                right[printed] = way.layout
    result = _result(shown, passage, groups)
    wrong = [e for e in shown if e not in right and (e is result or e.ways[0].caption.claims_optimal)]
    found = PolicyCheck(tuple(right.values()), frozenset(each.position for each in right))
    has_another = has_stored_policy or bool(right)
    for printed in wrong:
        turned = [way.layout for way in printed.ways if not _wrong(way, allowed[0], checked).any()]
        is_sure = _is_read_surely(printed, passage, has_another) and not _is_spare(
            printed, list(right), groups
        )
        if (printed.is_whole and (turned or is_sure)) or _is_off_by_one(printed.ways[0], allowed[0], checked):
            fault, count = _fault(printed, passage, allowed[0], has_another, turned)
            return found._replace(layouts=(), fault=fault, lines=printed.lines, wrong_states=count)
    return found._replace(lines=wrong[-1].lines, is_unread=True) if wrong else found


def is_numbered(policy: Policy) -> bool:
    return all(code.lstrip("#-").isdigit() for code in policy.codes)


def _allowed(passage: Passage, groups: Sequence[Group]) -> list[Mask]:
    """What a printed policy may take: what is greedy after some run, or what some run evaluated."""
    shape = passage.checked.replay.reference.available.shape
    others = [group for group in groups[-MAX_COMPARED_RUNS:] if group is not passage.group]
    finals = [group.checks[-1] for group in (passage.group, *others)]
    firsts = [group.checks[0] for group in groups[groups.index(passage.group) + 1 :][:1]]
    evaluated = [
        (checked.policy > checked.policy.max(axis=0) / 2)
        | (False if checked.fitting is None else checked.fitting)
        for checked in (*finals, *firsts)
        if checked.policy is not None
    ]
    # Where every action has some chance, any print-out would pass.
    narrow = [mask for mask in evaluated if (mask.sum(axis=0) == 1).mean() > 0.3]
    return [mask for mask in (*map(final_choices, finals), *narrow) if mask.shape == shape]


def _is_a_policy(printed: Printed[Policy], checked: Checked) -> bool:
    """As against a map, a table of whole values, or a policy that only lists every action."""
    policy, reference = printed.ways[0], checked.replay.reference
    wanted = reference.open & reference.matters
    masks = [naming.mask(policy, reference.problem)[:-1] for naming in namings(policy, reference.problem)[:3]]
    named = max(np.count_nonzero(mask.any(axis=0) & wanted) for mask in masks)
    least = (0 if is_numbered(policy) else LEAST_COVER * wanted.sum()) if printed.is_whole else LEAST_SAMPLE
    if named < least:
        return False
    if checked.policy is not None and (masks[0] == (checked.policy > 0))[:, wanted].all():
        return bool((masks[0] != reference.available)[:, wanted].any())
    is_varied = not is_numbered(policy) and policy.marks.any(axis=1).sum() > 1
    return checked.loop.decides or (not is_numbered(policy) and (is_varied or checked.replay.table.chooses))


def _result(
    shown: list[Printed[Policy]], passage: Passage, groups: Sequence[Group]
) -> Printed[Policy] | None:
    """The last one. But what comes just before another run may be the policy that it starts from."""
    results = [each for each in shown if not each.ways[0].caption.is_start]
    if passage.group is not groups[-1]:
        results = [
            each
            for each in results[:1]
            if passage.checked.loop.decides and not each.ways[0].marks.all(axis=0).any()
        ]
    return max(results[::-1], key=lambda each: each.is_whole, default=None)


def _is_read_surely(printed: Printed[Policy], passage: Passage, has_another: bool) -> bool:
    """If the program has a right policy elsewhere, bare numbers may be anything, and letters another language's."""
    policy, reference = printed.ways[0], passage.checked.replay.reference
    if not has_another:
        return True
    if is_numbered(policy):
        is_also_a_table = any(each.position == printed.position for each in passage.tables)
        return not is_also_a_table and not policy.codes[0].startswith("#")
    named = namings(policy, reference.problem)[0].mask(policy, reference.problem)[:-1].any(axis=0)
    is_unnamed = reference.open & (reference.problem.kinds == Kind.PLAIN) & policy.listed & ~named
    return not is_unnamed.any()


def _is_off_by_one(policy: Policy, greedy: Mask, checked: Checked) -> bool:
    """Whether each amount is one less than a best one, or each one more. Even a sample shows that."""
    reference = checked.replay.reference
    names, marks = list(reference.problem.actions), policy.marks & reference.open & reference.matters
    if not all(code.isdigit() for code in (*policy.codes, *names)) or marks.any(axis=1).sum() < LEAST_SAMPLE:
        return False
    best = {(int(names[action]), state) for action, state in np.argwhere(greedy).tolist()}
    shown = [(int(policy.codes[code]), state) for code, state in np.argwhere(marks).tolist()]
    return any(all((amount + shift, state) in best for amount, state in shown) for shift in (1, -1))


def _is_spare(printed: Printed[Policy], right: list[Printed[Policy]], groups: Sequence[Group]) -> bool:
    """Whether each run's policy has been printed rightly in the same way, so that this one is something else."""
    policy = printed.ways[0]
    alike = [each for each in right if is_numbered(policy) or not is_numbered(each.ways[0])]
    runs = sum(group.checks[-1].loop.decides for group in groups)
    return not policy.caption.claims_optimal and len(alike) >= max(runs, 1)


def _may_lie_so(policy: Policy, passage: Passage, value_layouts: Sequence[str]) -> bool:
    """Like the map, like the stored table, or like the printed values."""
    if policy.layout == "as-is":
        return True
    if is_turned_wrongly(policy, passage) or (not is_numbered(policy) and len(policy.codes) == 1):
        return False  # one arrow all over says nothing of the layout
    plain = (passage.checked.replay.alignment.layout, *value_layouts)
    return policy.layout in plain or not value_layouts or not policy.is_drawn


def _wrong(policy: Policy, allowed: Mask, checked: Checked) -> Mask:
    """[action, state], with a last row for numbers that name no action."""
    reference = checked.replay.reference
    problem, wanted = reference.problem, reference.open & reference.matters
    naming = judged(policy, allowed | ~wanted, problem, blanks_pass=True).naming
    if naming.kind == "position" and not problem.actions[0].startswith("-"):
        naming = namings(policy, problem)[0]  # where actions are 1, 2, 3, a reader takes a number for itself
    forbidden = np.vstack([~allowed, (problem.kinds == Kind.PLAIN) & is_numbered(policy)])
    if "↓" in problem.glyphs and not is_numbered(policy):  # the S of the start is also that of south
        forbidden[problem.glyphs.index("↓")] &= problem.kinds != Kind.START
    return np.asarray(naming.mask(policy, problem) & forbidden & wanted)


def _fault(
    printed: Printed[Policy], passage: Passage, greedy: Mask, has_right_policy: bool, turned: list[str]
) -> tuple[Fault, int]:
    checked = passage.checked
    ways = [way for way in printed.ways if _may_lie_so(way, passage, ("as-is",))] or printed.ways
    policy, wrong = min(((way, _wrong(way, greedy, checked)) for way in ways), key=lambda each: each[1].sum())
    if not wrong.any():  # it is right as it lies, which is no way for it to lie
        wrong = np.vstack([greedy, greedy[0]]) & checked.replay.reference.open
    state = int(wrong.any(axis=0).argmax())
    action = int(wrong[:, state].argmax())
    yours = action if action < len(greedy) else policy.codes[int(policy.marks[:, state].argmax())]
    count = int(wrong.any(axis=0).sum())
    if has_right_policy or turned or _is_mislabelled(policy, greedy, checked):
        layout = turned[0] if turned and not _is_mislabelled(policy, greedy, checked) else None
        return replace(
            policy_fault("wrong-policy-print", checked, state, yours, greedy), layout=layout
        ), count
    return policy_fault("not-greedy", checked, state, yours, greedy), count


def _is_mislabelled(policy: Policy, greedy: Mask, checked: Checked) -> bool:
    """Whether the policy would be right if its symbols stood for other actions."""
    reference = checked.replay.reference
    allowed = greedy | ~(reference.open & reference.matters)
    meanings = [np.flatnonzero(allowed[:, marks].all(axis=1)) for marks in policy.marks if marks.any()]
    return 1 < len(meanings) <= MAX_RELABELLED and any(
        len(set(each)) == len(each) for each in itertools.product(*meanings)
    )
