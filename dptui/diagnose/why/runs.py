"""Finds a print-out's runs and their results: which layouts to believe, and where one run ends and the next begins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import numpy as np

from dptui.diagnose.actions import implied_values
from dptui.diagnose.divergence import values_differ
from dptui.diagnose.parse import Item, Policy, QTable, Reading, Table
from dptui.diagnose.parse.layouts import LAYOUTS, USUAL_LAYOUTS
from dptui.diagnose.why.reference import LARGEST_ERROR, Reference
from dptui.engine.arrays import largest
from dptui.engine.plan import Plan
from dptui.engine.settings import POLICY_ITERATION
from dptui.problems.problem import Kind

AnItem = TypeVar("AnItem", bound=Item)

FEWEST_MARKS = 3  # with fewer marked cells, a turned table is more likely a misplaced goal


def valued(reading: Reading) -> list[Table | QTable]:
    return [item for item in reading.items if not isinstance(item, Policy)]


def last_of(items: Sequence[AnItem]) -> AnItem | None:
    """The last that covers most states. A few states quoted after it do not replace it."""
    return next((item for item in reversed(items) if item.is_whole), items[-1] if items else None)


def last_table(reading: Reading, plan: Plan) -> Table | None:
    item = last_of(valued(reading))
    return implied_values(item, plan) if item else None


def last_policy(reading: Reading) -> Policy | None:
    """Unless it is only the policy that the run started from."""
    policy = last_of(reading.policies)
    if policy is None or all(
        isinstance(item, Policy) for item in reading.items[reading.items.index(policy) :]
    ):
        return policy
    is_uniform = len(policy.codes) > 1 and policy.marks[:, policy.marks.any(axis=0)].all()
    return None if (policy.caption.is_start or is_uniform) and not policy.caption.claims_optimal else policy


def has_only_snapshots(reading: Reading) -> bool:
    """Whether the tables are picked from along the way, and the policy after them is the only result."""
    if not isinstance(policy := reading.items[-1], Policy):
        return False
    captions = [item.caption for item in valued(reading)]
    steps = [caption.step for caption in captions if caption.step is not None and not caption.claims_end]
    if not steps or len(steps) < len(captions):
        return False
    goes_on = any(count.number > steps[-1] + 1 for count in reading.counts[-1:])
    return goes_on or (policy.caption.claims_end and len(steps) > 1 and steps[-1] > steps[-2] + 1)


def believable(readings: Sequence[Reading], right: Reference) -> list[Reading]:
    """Without the layouts that could turn a wrong answer into a right one."""
    kept = [reading for reading in readings if _is_believable(reading, right)] or list(readings[:1])
    if right.plan.horizon:  # backward induction is often printed from the first stage to the last
        kept += [replace(reading, items=reading.items[::-1]) for reading in kept if len(reading.items) > 1]
    return [*kept, *filter(None, (_without_shown_rewards(reading, right) for reading in kept))]


def _is_believable(reading: Reading, right: Reference) -> bool:
    problem = right.problem
    has_marks = np.count_nonzero(problem.kinds != Kind.PLAIN) >= FEWEST_MARKS
    if reading.layout not in USUAL_LAYOUTS and not (valued(reading) and has_marks):
        return False
    if reading.drawn == "as-is" or right.result is None:
        return True
    turned = LAYOUTS[reading.drawn].turn(np.arange(problem.size).reshape(problem.shape))
    if turned.shape != problem.shape:
        return True
    grid = right.scenario.spec.grid
    if grid and any(grid.wind) and np.array_equal(problem.kinds[turned.ravel()], problem.kinds):
        return False  # the map looks the same, so this is just what a wind that blows the wrong way prints
    # Where turning the problem changes nothing, turning the print-out could only excuse wrong arrows.
    return bool(values_differ(right.result[turned.ravel()], right.result, 1e-9).any())


def _without_shown_rewards(reading: Reading, right: Reference) -> Reading | None:
    """Many programs write a terminal cell's reward into the table, only to print it."""
    problem, endings = right.problem, right.problem.endings
    if endings is None or problem.picture != "grid":
        return None
    rewards = np.full(problem.size, np.nan)
    rewards[endings.states] = np.where(problem.model.acting[endings.states], np.nan, endings.rewards)
    rewards[rewards == 0] = np.nan
    items = tuple(
        replace(item, numbers=np.where(item.numbers == rewards, np.nan, item.numbers))
        if isinstance(item, Table) and (item.numbers == rewards).any()
        else item
        for item in reading.items
    )
    return None if items == reading.items else replace(reading, items=items)


def split(readings: list[Reading], questions: Sequence[Reference], improves: bool) -> list[list[Reading]]:
    """A run ends with a finished table, where the next table is not the same answer again."""
    if len(valued(readings[0])) < 2 or questions[0].plan.horizon:
        return [readings]
    has_rounds = improves or readings[0].method is POLICY_ITERATION
    if has_rounds:  # a policy's values are then only the first round
        questions = [question for question in questions if question.plan.method.optimizes]
    ending_well = [one for one in readings if any(_answered(item, questions) for item in valued(one)[-1:])]
    for reading in ending_well[:1] or readings:
        if cuts := list(_cuts(reading.items, questions, has_rounds)):
            return [part(readings, reading, *span) for span in pairwise([0, *cuts, len(reading.items)])]
    return [readings]


def part(readings: Sequence[Reading], like: Reading, start: int, end: int) -> list[Reading]:
    """Those items of `like`, in each reading that has as many."""
    return [replace(one, items=one.items[start:end]) for one in readings if len(one.items) == len(like.items)]


def _cuts(items: Sequence[Item], questions: Sequence[Reference], has_rounds: bool) -> Iterator[int]:
    tables = [(at, item) for at, item in enumerate(items) if not isinstance(item, Policy)]
    for (end, last), (at, item) in pairwise(tables):
        old, new = last.caption.step, item.caption.step  # each round may count its sweeps anew
        goes_on = (
            old is not None
            and new is not None
            and (new > old or (has_rounds and not last.caption.claims_end))
        )
        if not goes_on and (question := _answered(last, questions)) and _is_far(item, question):
            captions = {between: items[between].caption for between in range(end + 1, at)}
            yield next((place for place, one in captions.items() if one.is_start or one.step in (0, 1)), at)


def _answered(item: Table | QTable, questions: Sequence[Reference]) -> Reference | None:
    tables = ((question, implied_values(item, question.plan)) for question in questions)
    return next((one for one, table in tables if table.present.any() and one.near_the_result(table)), None)


def _is_far(item: Table | QTable, question: Reference) -> bool:
    """Not merely on the other side of the threshold, as the tables of a run's last sweeps can be."""
    table, result = implied_values(item, question.plan), question.result
    assert result is not None
    is_empty = table.is_whole and not table.present.any()
    return is_empty or table.excess(result).max() > LARGEST_ERROR * largest(result)
