"""Checks that what a program prints is what it computed, and says which lines to look at if not."""

from collections.abc import Sequence
from dataclasses import dataclass

from dptui.debug.blame import Flaw, Scores, favouring, flat, merged, off_lines, scaled
from dptui.debug.findings import Fault, Line
from dptui.debug.greedy import policy_scores
from dptui.debug.printed_policies import PolicyCheck, check_policies, is_numbered
from dptui.debug.printed_values import (
    ValuesCheck,
    drops_fractions,
    repeated_snapshots,
    right_layouts,
    shows_values,
    unmatched_q,
    wrong_values,
)
from dptui.debug.printouts import Passage, end_of_log, passages
from dptui.debug.recording import Recording
from dptui.debug.runs import Group

MAX_READ_RUNS = 8  # the last ones


@dataclass(frozen=True, eq=False)
class PrintCheck:
    flaw: Flaw | None = None
    values: tuple[str, ...] = ()  # the layout of each table that rightly shows a run's values
    policies: tuple[str, ...] = ()  # and of each right policy
    unread: tuple[Line, ...] = ()  # lines that print something like a result, which could not be checked
    is_doubtful: bool = False  # and no other print-out or variable stands in for that result
    drops_fractions: bool = False  # of the values

    @property
    def turned(self) -> set[str]:
        return {*self.values, *self.policies} - {"as-is"}


def check_printing(
    recording: Recording, groups: Sequence[Group], output: str, has_stored_policy: bool
) -> PrintCheck:
    groups = groups[-MAX_READ_RUNS:]
    parts = list(passages(recording, groups, output))
    if not any(each.is_whole for each in parts[-1].tables):
        parts[-1:-1] = _last_logged(end_of_log(recording, groups[-1], output))
    checks = [_check_passage(passage, groups, has_stored_policy) for passage in parts]
    values = tuple(layout for found, _ in checks for layout in found.layouts)
    policies = tuple(layout for _, found in checks for layout in found.layouts)
    every = [(passage, found) for passage, pair in zip(parts, checks, strict=True) for found in pair]
    flaws = (
        Flaw(
            found.fault,
            _scores(recording, passage, found.fault, found.lines),
            progress=(len(values + policies), -found.wrong_states),
        )
        for passage, found in every
        if found.fault
    )
    unread = [line for _, found in every if found.is_unread for line in found.lines[:1]]
    last, (last_values, last_policies) = parts[-1], checks[-1]
    lacks_policy = not policies and (
        last_policies.is_unread or bool(last.unread and last.checked.loop.decides)
    )
    if not values or lacks_policy:
        unread += [line for lines in last.unread for line in lines[:1]]
    is_doubtful = (last_values.is_unread and not values) or (lacks_policy and not has_stored_policy)
    # Terms that differ harmlessly, as when a fall ends the episode, also give other q.
    if len(groups) == 1 and not last.checked.latent and (lines := unmatched_q(last)):
        unread, is_doubtful = [lines[0], *unread], True
    unread = list(dict.fromkeys(unread))
    is_cut = any(map(drops_fractions, parts))
    return PrintCheck(next(flaws, None), values, policies, tuple(unread), is_doubtful, is_cut)


def _last_logged(log: Passage) -> list[Passage]:
    """A program may print its result just before it leaves the loop, or print every sweep and no more."""
    lines = [line for line, _ in shows_values(log)]
    if lines:
        return [log.from_line(max(lines))]
    return [log] if right_layouts(log, [log.group]) and not log.policies else []


def _check_passage(
    passage: Passage, groups: Sequence[Group], has_stored_policy: bool
) -> tuple[ValuesCheck, PolicyCheck]:
    """A table of whole numbers is read both as values and as a policy."""
    numbered = {each.position for each in passage.policies if is_numbered(each.ways[0])}
    layouts, of_values = right_layouts(passage, groups), numbered & shows_values(passage)
    candidates = [each for each in passage.policies if each.position not in of_values]
    policies = check_policies(candidates, passage, groups, layouts, has_stored_policy)
    if layouts:
        repeated = repeated_snapshots(passage) if len(groups) == 1 else None
        return repeated or ValuesCheck(layouts), policies
    may_be_the_policy = passage.checked.loop.decides and not policies.positions
    whole_numbers = {each.position for each in passage.tables if each.ways[0].integers}
    return wrong_values(
        passage, groups, numbered & whole_numbers if may_be_the_policy else policies.positions
    ), policies


def _scores(recording: Recording, passage: Passage, fault: Fault, printers: Sequence[Line]) -> Scores:
    checked, loop = passage.checked, passage.checked.loop
    printing = _print_scores(recording, passage, printers)
    if fault.part != "print":
        return merged(policy_scores(recording, checked), scaled(printing, 0.6))
    if fault.cause == "one-snapshot":
        keeping = favouring(flat(loop.ran, 1.1), recording, {"store": 1, "call": 0.95, "assign": 0.8}, 0.3)
        working = [
            *flat(checked.replay.table.all_sites, 1, only_data=True),
            *(site for test in loop.tests for site in flat(test.measured_sites, 1, only_data=True)),
        ]
        return merged(off_lines(keeping, working, recording, 0.4), scaled(printing, 0.6))
    if fault.kind == "stale-print":
        return merged(scaled(printing, 0.9), _handing_on(recording, passage.group))
    if fault.kind == "wrong-policy-print" and not fault.layout:
        if checked.replay.reference.problem.arrows is None:  # then a label is made along with the choice
            stores = [flat(policy.sites, 1) for policy in loop.policies]
            return merged(scaled(printing, 0.8), policy_scores(recording, checked), *stores)
        symbols = favouring(flat(loop.after, 1.1), recording, {"table": 1}, 0)
        printing = merged(
            printing, off_lines(symbols, flat(checked.replay.table.all_sites, 1), recording, 0.8)
        )
    return off_lines(printing, flat(loop.deciding, 1), recording, 0.8)


def _print_scores(recording: Recording, passage: Passage, printers: Sequence[Line]) -> Scores:
    """Most of all the lines that print the wrong table, and least those that print something else."""
    loop = passage.checked.loop
    after = flat(loop.after, 1)
    scores = favouring(after, recording, {"read": 0.85, "arithmetic": 0.85, "call": 0.75}, 0.5)
    places = {site: recording.sites[site].place for site in after}
    scores = {site: score * (1.15 if places[site] in printers else 1) for site, score in scores.items()}
    others = [
        site for site in after if recording.sites[site].kind == "print" and places[site] not in printers
    ]
    scores = off_lines(scores, others if printers else (), recording, 0.6)
    return off_lines(scores, flat(loop.ran | loop.deciding, 1, only_data=True), recording, 0.4)


def _handing_on(recording: Recording, group: Group) -> Scores:
    """The lines that pass the table on after its loop, and above all those that only the last round skipped."""
    loop = group.checks[-1].loop
    passing = favouring(flat(loop.after, 1), recording, {"assign": 0.9, "return": 0.95, "test": 0.8}, 0.5)
    skipped = flat(group.checks[0].loop.after & ~loop.after, 1.1)
    scores = merged(passing, favouring(skipped, recording, {"assign": 1, "table": 1}, 0.6))
    return off_lines(scores, flat(loop.deciding | loop.ran | loop.made, 1), recording, 0.4)
