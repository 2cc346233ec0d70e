"""What a print-out claims, laid over the problem's states."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from dptui.diagnose.parse.prose import Caption, Count
from dptui.engine.arrays import Floats, Mask, largest
from dptui.engine.settings import Method

FINEST_CUT = 0.01  # a table with fewer than two decimals is never read as cut off


@dataclass(frozen=True, eq=False)
class Table:
    numbers: Floats  # per state; NaN where no finite number was printed
    unit: Floats  # of each number's last digit
    caption: Caption = field(default_factory=Caption)
    is_whole: bool = True  # it lists at least half of the states
    layout: str = "as-is"
    is_drawn: bool = False  # as a grid
    integers: bool = False  # no number has a decimal point
    blank: Mask | None = None  # states that need a number, and show a mark or a word
    not_finite: Mask | None = None  # states that need a number, and show nan or inf

    @property
    def line(self) -> int:
        return self.caption.line

    @cached_property
    def present(self) -> Mask:
        return np.asarray(~np.isnan(self.numbers))

    @cached_property
    def size(self) -> float:
        return largest(self.numbers)

    @cached_property
    def coarsest(self) -> float:
        return float(self.unit[self.present].max(initial=0))

    @cached_property
    def rounding(self) -> Floats:
        """Half a unit, inclusive, so that -1.75 may print as -1.7 whatever binary rounding makes of the two."""
        return self.unit * (0.5 + 1e-6) + 4e-13 * self.size

    def excess(self, values: Floats) -> Floats:
        """How much further than rounding each number is from these values. A wall may be printed as 0."""
        return np.fmax(np.abs(self.numbers - np.where(np.isnan(values), 0, values)) - self.rounding, 0)

    def differs(self, values: Floats, cut_off: bool = False) -> Mask:
        """Where these values would not print as this table, rounded or with their last digits cut off."""
        if cut_off and self.unit.min() <= FINEST_CUT * 1.001:
            values = values - np.sign(values) * self.unit / 2
        differs = self.excess(values) > 0
        for unusable in (self.blank, self.not_finite):
            if unusable is not None:
                differs |= unusable & ~np.isnan(values)
        return differs

    def prints(self, values: Floats, cut_off: bool = False) -> bool:
        return not self.differs(values, cut_off).any()


@dataclass(frozen=True, eq=False)
class Coded:
    """A table about actions. `naming.namings` says which action each code may stand for."""

    codes: tuple[str, ...]  # glyphs, names, whole numbers, or "#2" for the third column
    caption: Caption = field(default_factory=Caption)
    layout: str = "as-is"
    legend: tuple[str, ...] = ()  # the glyph of each number, where the print-out gives them
    is_whole: bool = True
    is_drawn: bool = False

    @property
    def line(self) -> int:
        return self.caption.line


@dataclass(frozen=True, eq=False, kw_only=True)
class QTable(Coded):
    numbers: Floats  # [code, state]; NaN for a blank, and inf for nan or inf
    unit: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Policy(Coded):
    marks: Mask  # [code, state]
    listed: Mask  # the states that have an entry, even a blank one


Item = Table | QTable | Policy


@dataclass(frozen=True, eq=False)
class Reading:
    """One way to lay the results of a run over the states."""

    items: tuple[Item, ...] = ()  # in the order printed
    layout: str = "as-is"
    drawn: str = "as-is"  # the layout of the tables that are drawn as a grid
    counts: tuple[Count, ...] = ()
    method: Method | None = None  # the algorithm that the text names
    claims_end: bool = False  # the text says that the run converged, or that its result is optimal

    @cached_property
    def tables(self) -> tuple[Table, ...]:
        return tuple(item for item in self.items if isinstance(item, Table))

    @cached_property
    def q_tables(self) -> tuple[QTable, ...]:
        return tuple(item for item in self.items if isinstance(item, QTable))

    @cached_property
    def policies(self) -> tuple[Policy, ...]:
        return tuple(item for item in self.items if isinstance(item, Policy))


@dataclass(frozen=True, eq=False)
class Printout:
    runs: list[list[Reading]]  # each run's readings, the plainest first
    unread: tuple[int, ...] = ()  # lines where something starts that looks like a result, and fits nothing
    crash: int | None = None  # the line of a traceback
