"""The recorder's plain data, as typed objects. `child/forms.py` says what a form is."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_
from typing import Any, Literal, NamedTuple

import numpy as np

from dptui.debug.child.nodes import BITS_PER_SITE, DATA, FAILED
from dptui.debug.findings import Line
from dptui.engine.arrays import Floats, Ints, Mask

LEAST_PAIRS = 5  # cells of (value, action); fewer could be half of a small grid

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


class Recording:
    def __init__(self, data: dict[str, Any]) -> None:
        self.sites = [Site(*site) for site in data["sites"]]
        self.loops = [loop for loop in map(_loop, data["runs"]) if loop.tables]
        self.rounds = {number: Rounds(**facts) for number, facts in data["rounds"].items()}
        self.skipped: list[tuple[int, int]] = data[
            "skipped"
        ]  # while loops that never began, and their test's sites
        self.stuck: list[tuple[int, int]] = data[
            "stuck"
        ]  # likewise, those that never ended and did not sweep
        self._exits: dict[int, tuple[list[int], list[int]]] = data["exits"]
        self.lengths: dict[int, list[int]] = data["lengths"]  # of the ranges made at each site
        self.aliases: int = data["aliases"]  # sites that give a container a second name
        self.ran: int = data["ran"]
        self.consulted: dict[int, int] = data["consulted"]  # by comparison: sites that always feed it
        self.bad_key: int = data["bad_key"]  # sites behind an index or a number that raised an error
        self.bad_makers: int = data["bad_makers"]  # and those that made the containers involved
        self.good_keys: int = data["good_keys"]
        self.candidates: tuple[str, ...] = tuple(data["candidates"])
        self.final = [_still(table) for table in data["final"]]
        self.prints = tuple(
            Print(start, end, tuple(Line(*line) for line in lines)) for start, end, lines in data["prints"]
        )
        self._dependencies: list[tuple[Line, set[str], set[str]]] = [
            (Line(file, line), given, used) for file, line, given, used in data["dependencies"]
        ]

    def uses(self, names: set[str]) -> bool:
        return any(names & used for *_, used in self._dependencies)

    def feeding(self, lines: Iterable[Line]) -> dict[Line, int]:
        """The lines that these lines get their values from, going by names, and in how many steps."""
        steps = dict.fromkeys(lines, 0)
        wanted: set[str] = set().union(*(used for line, _, used in self._dependencies if line in steps))
        for step in range(1, len(self._dependencies) + 1):
            found = [
                (line, used)
                for line, given, used in self._dependencies
                if given & wanted and line not in steps
            ]
            if not found:
                break
            steps.update((line, step) for line, _ in found)
            wanted = set().union(*(used for _, used in found))
        return steps

    def lines(self, sites: int) -> tuple[Line, ...]:
        """The lines that produced a number. Those that merely ran on the way are left out."""
        return tuple(dict.fromkeys(self.sites[site].place for site, role in roles(sites) if role == DATA))

    def exit_sites(self, loop: int) -> tuple[list[int], list[int]]:
        """The sites on the lines of the tests that end a loop, and on those that set what is tested."""
        file = self.sites[loop].file
        tests, feeding = (
            [number for number, site in enumerate(self.sites) if site.file == file and site.line in lines]
            for lines in self._exits.get(loop, ([], []))
        )
        return tests, feeding

    def literals(self, sites: int) -> dict[int, float]:
        """The numbers written in the program that went into a result, by site."""
        numbers = {site: self.sites[site].number for site, role in roles(sites) if role == DATA}
        return {site: number for site, number in numbers.items() if number is not None}

    def wraps(self, sites: int) -> bool:
        """Whether a negative index, which counts from the end, is behind a number."""
        return any(role == FAILED and self.sites[site].kind == "read" for site, role in roles(sites))

    def has_literal(self, number: float) -> bool:
        return any(site.number == number for site in self.sites)

    def line_of(self, sites: int, *kinds: str) -> Line | None:
        """The line of a site of the first of these kinds that there is."""
        found = [self.sites[site] for site, role in roles(sites) if role == DATA]
        return next((site.place for kind in kinds for site in found[::-1] if site.kind == kind), None)


def bits(sites: int) -> Iterator[int]:
    while sites:
        lowest = sites & -sites
        yield lowest.bit_length() - 1
        sites ^= lowest


def roles(sites: int) -> Iterator[tuple[int, int]]:
    """Each site in a set, with DATA, RAN or FAILED."""
    for bit in bits(sites):
        yield bit // BITS_PER_SITE, 1 << bit % BITS_PER_SITE


def _loop(run: dict[str, Any]) -> Loop:
    tables = [_table(data, run["is_while"], run["ending"]) for data in run["tables"]]
    size = len(tables[0].keys) if tables else 0
    tables = [_of_records(_with_true_start(table, tables)) for table in tables if table.sweeps]
    is_as_recorded = bool(tables) and len(tables[0].keys) == size and not tables[0].is_staged
    return Loop(
        site=run["loop"],
        compared=tuple(_sums(sums) for sums in run["compared"] if is_as_recorded),
        tables=tuple(tables),
        tests=tuple(Test(*test) for test in run["tests"]),
        policies=tuple(StoredPolicy(**policy) for policy in run["policies"]),
        **{
            name: run[name]
            for name in (
                "ending",
                "is_while",
                "is_certain",
                "ran",
                "after",
                "printed",
                "around",
                "decides",
                "deciding",
                "directions",
                "made",
                "head",
                "counts",
            )
        },
    )


def _still(table: dict[str, Any]) -> Table:
    values = np.frombuffer(table["values"])
    return Table(table["name"], tuple(table["keys"]), (Sweep(1, values, values, None),))


def _table(data: dict[str, Any], is_while: bool, ending: LoopEnding) -> Table:
    """Every sweep gets the same keys, although a dict may have grown."""
    lists = {id(sweep["keys"]): sweep["keys"] for sweep in data["sweeps"][::-1]}
    keys = tuple(dict.fromkeys(key for some in lists.values() for key in some))
    position = {key: cell for cell, key in enumerate(keys)}
    moves = {number: [position[key] for key in some] for number, some in lists.items()}
    sweeps = [_sweep(sweep, moves[id(sweep["keys"])], len(keys)) for sweep in data["sweeps"]]
    if ending == "cut" and len(sweeps) > 1:
        sweeps.pop()  # it may hold a total that was only half added up
    if is_while and len(sweeps) > 1 and not sweeps[-1].written.any():
        sweeps.pop()  # the last pass of a while loop only makes the test
    table = Table(data["name"], keys, tuple(sweeps))
    table = replace(table, looks_up=data["decides"] and not table.chooses, zeroes_reads=data["zeroes"])
    return table if data["stage_axis"] is None else _unstaged(table, data["stage_axis"])


def _sweep(data: dict[str, Any], cells: list[int], size: int) -> Sweep:
    before, after = np.full((2, size), np.nan)
    before[cells], after[cells] = np.frombuffer(data["before"]), np.frombuffer(data["after"])
    forms = None
    if data["forms"] is not None:
        moves = None if cells == list(range(len(cells))) else cells
        forms = {cells[cell]: _form(form, moves) for cell, form in data["forms"].items()}
    if forms and not data["is_whole"]:
        latest = max(forms, key=lambda cell: forms[cell].time)
        del forms[latest]  # following stopped in the middle of it
    return Sweep(data["number"], before, after, forms)


def _form(form: Any, cells: Sequence[int] | None) -> Form:
    time, site, sites, chose, sums = form
    return Form(time, site, sites, chose, None if sums is None else _sums(sums, cells))


def _sums(sums: Any, cells: Sequence[int] | None = None) -> tuple[Sum, ...]:
    """`cells` renumbers the cells that are read."""
    if cells is not None:
        sums = [
            (constant, sites, [(tuple([cells[cell] for cell in read[0]]), *read[1:]) for read in reads])
            for constant, sites, reads in sums
        ]
    return tuple([Sum(constant, sites, tuple(map(Read._make, reads))) for constant, sites, reads in sums])


def _with_true_start(table: Table, others: Sequence[Table]) -> Table:
    """The first sweep of `new_V` reads V, and not whatever `new_V` held before."""
    first = table.sweeps[0]
    for other in others if not first.has_reads else ():
        is_rival = other.keys == table.keys and other.sweeps and other.sweeps[0].has_reads
        if is_rival and np.array_equal(other.sweeps[0].after, first.after, equal_nan=True):
            return replace(table, sweeps=(other.sweeps[0], *table.sweeps[1:]))
    return table


def _of_records(table: Table) -> Table:
    """Where values are one field among others, as in cells[s]["value"] or V[s] = (value, action), just that field."""
    used = {table.keys[cell] for cell in np.unique(table.links).tolist()}
    if len(used) < 2 or min(map(len, used)) < 2:
        return table
    for axis in (-1, 0):
        fields, (field, *others) = {key[axis] for key in table.keys}, {key[axis] for key in used}
        if len(fields) == 2 and (merged := _of_two_buffers(table, axis)):
            return merged
        is_pair = len(fields) == 2 and len(used) >= LEAST_PAIRS
        if not others and len(fields) > 1 and (isinstance(field, str) or is_pair):
            kept = [cell for cell, key in enumerate(table.keys) if key[axis] == field]
            keys = tuple(table.keys[cell][:-1] if axis else table.keys[cell][1:] for cell in kept)
            cells = (np.cumsum([key[axis] == field for key in table.keys]) - 1).tolist()
            return replace(
                table, keys=keys, sweeps=tuple(_part(sweep, kept, cells) for sweep in table.sweeps)
            )
    return table


def _of_two_buffers(table: Table, axis: int) -> Table | None:
    """Where each sweep fills one half of an array and copies it to the other, just one half."""
    rests = [key[:-1] if axis else key[1:] for key in table.keys]
    position = {key: cell for cell, key in enumerate(dict.fromkeys(rests))}
    cells = [position[key] for key in rests]
    computed = [cell for cell, form in table.forms.items() if not form.is_a_copy]
    half = [
        cell for cell, key in enumerate(table.keys) if computed and key[axis] == table.keys[computed[0]][axis]
    ]
    if 2 * len(half) != len(cells) or not set(computed) <= set(half) or len(computed) == len(table.forms):
        return None
    return replace(
        table, keys=tuple(position), sweeps=tuple(_part(sweep, half, cells) for sweep in table.sweeps)
    )


def _part(sweep: Sweep, kept: list[int], cells: Sequence[int]) -> Sweep:
    """`cells` has the new number of every cell."""
    forms = sweep.forms and {cells[c]: _form(sweep.forms[c], cells) for c in kept if c in sweep.forms}
    return Sweep(sweep.number, sweep.before[kept], sweep.after[kept], forms)


def _unstaged(table: Table, axis: int) -> Table:
    """V[t][s] as a series of tables V[s]."""
    stages = np.array([key[axis] if isinstance(key[axis], int) else -1 for key in table.keys])
    rests = [key[1:] if axis == 0 else key[:-1] for key in table.keys]
    position = {key: cell for cell, key in enumerate(dict.fromkeys(rests))}
    cells = np.array([position[key] for key in rests])
    first = table.followed[0]
    cell, read = next(
        (cell, part.reads[0])
        for cell, form in (first.forms or {}).items()
        for part in form.sums or ()
        if part.reads
    )
    step = stages[cell] - stages[read.cells[0]]
    sweeps = []
    for sweep in table.sweeps:
        stage = stages[cell] + step * (sweep.number - first.number)
        source = stage - step
        if stages.max() == 1:  # two buffers that take turns
            stage, source = stage % 2, source % 2
        before, after = np.full((2, len(position)), np.nan)
        before[cells[stages == source]] = sweep.after[stages == source]
        after[cells[stages == stage]] = sweep.after[stages == stage]
        forms = sweep.forms and {
            int(cells[c]): _form(form, cells.tolist()) for c, form in sweep.forms.items()
        }
        sweeps.append(Sweep(sweep.number, before, after, forms))
    return replace(table, keys=tuple(position), sweeps=tuple(sweeps), is_staged=True)
