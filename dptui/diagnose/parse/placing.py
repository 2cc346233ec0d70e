"""Puts the entries of one printed table on the problem's states."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dptui.diagnose.parse.layouts import Place, Places
from dptui.diagnose.parse.printout import Item, Policy, QTable, Table
from dptui.diagnose.parse.prose import Caption
from dptui.engine.arrays import Ints, Mask
from dptui.problems.problem import Kind, Problem


@dataclass(frozen=True, eq=False)
class Part:
    """One printed table, before a layout is chosen. The last axis of each array runs over its entries."""

    item: Item  # in a `Table`, inf stands for a printed nan or inf
    places: Places
    form: str  # "grid", "list", "keys" or "sample"
    _placed: dict[Place, Item] = field(default_factory=dict)

    @property
    def is_sample(self) -> bool:
        """It gives fewer than half of the states."""
        return self.form.startswith("sample")

    def with_caption(self, caption: Caption) -> "Part":
        return Part(replace(self.item, caption=caption), self.places, self.form)

    def placed(self, place: Place, problem: Problem, legend: tuple[str, ...]) -> Item:
        if place not in self.places:
            place = (place[0], 0) if (place[0], 0) in self.places else next(iter(self.places))
        if place not in self._placed:
            is_drawn = self.form == "grid"
            item = replace(self.item, is_whole=not self.is_sample, layout=place[0], is_drawn=is_drawn)
            if not isinstance(item, Table):
                item = replace(item, legend=legend)
            self._placed[place] = _placed(item, self.places[place], problem)
        return self._placed[place]


UNREAD = Part(Table(np.empty(0), np.empty(0)), {}, "")  # looks like a result, and fits nothing


def _placed(item: Item, states: Ints, problem: Problem) -> Item:
    def spread(entries: NDArray[Any], absent: object) -> NDArray[Any]:
        table = np.full((*entries.shape[:-1], problem.size), absent, entries.dtype)
        table[..., states] = entries
        return table

    listed = spread(np.ones(len(states), bool), False)
    if isinstance(item, Policy):
        return replace(item, marks=spread(item.marks, False), listed=listed)
    numbers, unit = spread(item.numbers, np.nan), spread(item.unit, item.unit.min())
    if isinstance(item, QTable):
        return replace(item, numbers=numbers, unit=unit)
    blank = listed & np.isnan(numbers) & problem.model.acting & (problem.kinds == Kind.PLAIN)
    not_finite = np.isinf(numbers) & problem.model.acting
    if not_finite.any():
        not_finite &= _occupied(problem)
    numbers[np.isinf(numbers) | problem.walls] = np.nan
    return replace(item, numbers=numbers, unit=unit, blank=blank, not_finite=not_finite)


def _occupied(problem: Problem) -> Mask:
    """Not a cell such as the cliff, where no move ends, and which programs often mask with nan."""
    entered = np.isin(np.arange(problem.size), problem.model.terms().next)
    return np.asarray(entered | (problem.kinds != Kind.FORBIDDEN))
