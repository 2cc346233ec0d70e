"""What a recording holds: loops, tables, sweeps and their arithmetic. `child/forms.py` says what a form is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Any, Literal, NamedTuple

import numpy as np

from dptui.debug.findings import Line
from dptui.engine.arrays import Floats, Ints, Mask

Key = tuple[Any, ...]
LoopEnding = Literal["ran-out", "left", "solved", "endless", "cut", "crashed"]


class Site(NamedTuple):
    file: str
    line: int
    column: int
    kind: str
    number: float | None  # the value of a literal

    @property
    def place(self) -> Line:
        return Line(self.file, self.line)


class Read(NamedTuple):
    cells: tuple[int, ...]  # several, if the best of them was taken
    fresh: bool
    weight: float
    sites: int


class Sum(NamedTuple):
    constant: float
    sites: int
    reads: tuple[Read, ...]

    def separated(self) -> list["Sum"]:
        """In a V table, the best of several cells is a choice between actions."""
        if len(self.reads) != 1:
            return [self]
        return [self._replace(reads=(self.reads[0]._replace(cells=(cell,)),)) for cell in self.reads[0].cells]


class Form(NamedTuple):
    """How one cell was computed."""

    time: int
    site: int  # of the write; 0 if it is not known
    sites: int  # behind the write itself
    chose: bool
    sums: tuple[Sum, ...] | None  # None if the arithmetic was not linear, or could not be followed

    @property
    def is_a_copy(self) -> bool:
        """Of another cell that the same sweep wrote."""
        terms = [(part.constant, read.fresh, read.weight) for part in self.sums or () for read in part.reads]
        return terms == [(0, True, 1)]

    @property
    def all_sites(self) -> int:
        sites = self.sites
        for part in self.sums or ():
            sites |= part.sites
            for read in part.reads:
                sites |= read.sites
        return sites


@dataclass(frozen=True, eq=False)
class Sweep:
    number: int
    before: Floats
    after: Floats
    forms: dict[int, Form] | None  # by cell; None if the sweep ran at full speed

    @cached_property
    def changed(self) -> Mask:
        return np.asarray((self.before != self.after) & ~np.isnan(self.after))

    @property
    def has_reads(self) -> bool:
        return any(part.reads for form in (self.forms or {}).values() for part in form.sums or ())

    @cached_property
    def written(self) -> Mask:
        written = self.changed.copy()
        written[list(self.forms or ())] = True
        return written


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    keys: tuple[Key, ...]
    sweeps: tuple[Sweep, ...]  # a long run's are sampled
    is_staged: bool = False  # the program keeps every sweep, as V[t][s]
    zeroes_reads: bool = False  # some of its values are multiplied by 0
    looks_up: bool = False  # each sweep compares actions, and then computes the q of the one chosen

    @cached_property
    def written(self) -> Mask:
        return np.asarray(np.any([sweep.written for sweep in self.sweeps], axis=0))

    @cached_property
    def followed(self) -> tuple[Sweep, ...]:
        return tuple(sweep for sweep in self.sweeps if sweep.forms)

    @cached_property
    def forms(self) -> dict[int, Form]:
        """Each cell's latest form."""
        return {cell: form for sweep in self.followed for cell, form in (sweep.forms or {}).items()}

    @cached_property
    def reads(self) -> list[tuple[int, Read]]:
        """Each cell with each of its reads."""
        return [
            (cell, read)
            for cell, form in self.forms.items()
            for part in form.sums or ()
            for read in part.reads
        ]

    @cached_property
    def constants(self) -> tuple[Ints, Floats]:
        """Each distinct constant in the sums of each cell, and that cell."""
        found = {
            (cell, part.constant)
            for cell, form in self.forms.items()
            for part in form.sums or ()
            if part.reads
        }
        cells, constants = np.array(list(found)).reshape(-1, 2).T
        return cells.astype(int), constants

    @cached_property
    def links(self) -> Ints:
        """Rows of (a cell, a cell that it reads)."""
        return np.array(
            list({(cell, source) for cell, read in self.reads for source in read.cells}), int
        ).reshape(-1, 2)

    @cached_property
    def all_sites(self) -> int:
        """The sites behind its backups."""
        return reduce(or_, (form.all_sites for form in self.forms.values()), 0)

    @cached_property
    def chooses(self) -> bool:
        return any(form.chose for form in self.forms.values())

    @cached_property
    def is_in_place(self) -> bool:
        return any(read.fresh for _, read in self.reads)


class Test(NamedTuple):
    """A comparison of something computed from the table with a threshold."""

    sweep: int
    site: int
    measured: float | None
    measured_sites: int
    threshold: float
    threshold_sites: int


class StoredPolicy(NamedTuple):
    name: str
    sites: int
    cells: list[tuple[Key, Any]]


class Print(NamedTuple):
    """A span of the program's output."""

    start: int
    end: int
    lines: tuple[Line, ...]  # the learner's own frames, innermost first


class Rounds(NamedTuple):
    """A loop around runs, such as policy iteration's."""

    loop: int
    ending: LoopEnding
    only_counts: bool
    ran: int


@dataclass(frozen=True, eq=False)
class Loop:
    """One run of a loop that sweeps, or one linear solve."""

    site: int
    tables: tuple[Table, ...]  # variables that could be the table
    ending: LoopEnding
    is_while: bool
    is_certain: bool  # the table was seen to be computed from itself
    tests: tuple[Test, ...]
    ran: int  # sites that ran in it
    after: int  # and from its end to the next run's
    printed: tuple[int, int]  # characters printed by its start and by its end
    around: int | None  # key of `Recording.rounds`
    policies: tuple[StoredPolicy, ...]
    decides: bool  # actions were compared in it or afterwards
    deciding: int  # sites behind such a comparison
    compared: tuple[
        tuple[Sum, ...], ...
    ]  # each set of q that was compared afterwards, in terms of the last values
    directions: Sequence[
        tuple[str, int]
    ]  # "min" or "max" for some of the calls that chose among q, and their sites
    made: int  # sites that made the table's starting values
    head: int  # sites that ran just before it began, such as those of its range
    counts: bool  # its text compares a counter with a limit
