"""Prepares a print-out's runs: which layouts to believe, and where one run ends and the next begins."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from dptui.diagnose.actions import implied_values
from dptui.diagnose.divergence import values_differ
from dptui.diagnose.parse import Item, Policy, QTable, Reading, Table
from dptui.diagnose.parse.layouts import LAYOUTS, USUAL_LAYOUTS
from dptui.diagnose.why.reference import LARGEST_ERROR, Reference
from dptui.diagnose.why.verify import valued
from dptui.engine.arrays import largest
from dptui.engine.settings import POLICY_ITERATION
from dptui.problems.problem import Kind

FEWEST_MARKS = 3  # with fewer marked cells, a turned table is more likely a misplaced goal


def believable(readings: Sequence[Reading], right: Reference) -> list[Reading]:
    """Without the layouts that could turn a wrong answer into a right one."""
    kept = [reading for reading in readings if _is_believable(reading, right)] or list(readings[:1])
    if right.plan.horizon:  # backward induction is often printed from the first stage to the last
        kept += [replace(reading, items=reading.items[::-1]) for reading in kept if len(reading.items) > 1]
    return [*kept, *filter(None, (_without_shown_rewards(reading, right) for reading in kept))]


def _is_believable(reading: Reading, right: Reference) -> bool:
    problem, has_values = right.problem, bool(reading.tables or reading.q_tables)
    has_marks = np.count_nonzero(problem.kinds != Kind.PLAIN) >= FEWEST_MARKS
    if reading.layout not in USUAL_LAYOUTS and not (has_values and has_marks):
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
    if len(readings[0].tables) + len(readings[0].q_tables) < 2 or questions[0].plan.horizon:
        return [readings]
    if improves or readings[0].method is POLICY_ITERATION:  # a policy's values are then only the first round
        questions = [question for question in questions if question.plan.method.optimizes]

    def ends_well(reading: Reading) -> bool:
        return any(_answers(item, question) for item in valued(reading)[-1:] for question in questions)

    for reading in list(filter(ends_well, readings))[:1] or readings:
        if cuts := list(_cuts(reading.items, questions)):
            alike = [other for other in readings if len(other.items) == len(reading.items)]
            spans = list(pairwise([0, *cuts, len(reading.items)]))
            return [[replace(one, items=one.items[start:end]) for one in alike] for start, end in spans]
    return [readings]


def _cuts(items: Sequence[Item], questions: Sequence[Reference]) -> Iterator[int]:
    answered: Reference | None = None
    last = 0  # the place of the table that answered it
    for at, item in enumerate(items):
        if isinstance(item, Policy):
            continue
        step = items[last].caption.step
        goes_on = step is not None and item.caption.step == step + 1
        if answered and not goes_on and _is_far(item, answered):
            yield next((between for between in range(last + 1, at) if _starts_a_run(items[between])), at)
        answered, last = next((question for question in questions if _answers(item, question)), None), at


def _answers(item: Table | QTable, question: Reference) -> bool:
    table = implied_values(item, question.plan)
    return bool(table.present.any()) and question.near_the_result(table) is not None


def _is_far(item: Table | QTable, question: Reference) -> bool:
    """Not merely on the other side of the threshold, as the tables of a run's last sweeps can be."""
    table, result = implied_values(item, question.plan), question.result
    assert result is not None
    return (table.is_whole and not table.present.any()) or table.excess(
        result
    ).max() > LARGEST_ERROR * largest(result)


def _starts_a_run(item: Item) -> bool:
    return item.caption.is_start or item.caption.step in (0, 1)


def up_to(readings: Sequence[Reading], reading: Reading, last: Item) -> list[Reading]:
    """The run as far as one of the items of `reading`."""
    end = reading.items.index(last) + 1
    return [replace(one, items=one.items[:end]) for one in readings if len(one.items) == len(reading.items)]
