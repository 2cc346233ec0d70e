"""Reads the recorder's plain data, and says which lines are behind a number."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from dptui.debug.child.nodes import BITS_PER_SITE, DATA, FAILED
from dptui.debug.findings import Line
from dptui.debug.records import (
    Loop,
    LoopEnding,
    Print,
    Rounds,
    Site,
    StoredPolicy,
    Sweep,
    Table,
    Test,
)
from dptui.debug.reshaping import form_of, of_records, sums_of, unstaged, with_true_start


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
    tables = [of_records(with_true_start(table, tables)) for table in tables if table.sweeps]
    is_as_recorded = bool(tables) and len(tables[0].keys) == size and not tables[0].is_staged
    return Loop(
        site=run["loop"],
        compared=tuple(sums_of(sums) for sums in run["compared"] if is_as_recorded),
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
    return table if data["stage_axis"] is None else unstaged(table, data["stage_axis"])


def _sweep(data: dict[str, Any], cells: list[int], size: int) -> Sweep:
    before, after = np.full((2, size), np.nan)
    before[cells], after[cells] = np.frombuffer(data["before"]), np.frombuffer(data["after"])
    forms = None
    if data["forms"] is not None:
        moves = None if cells == list(range(len(cells))) else cells
        forms = {cells[cell]: form_of(form, moves) for cell, form in data["forms"].items()}
    if forms and not data["is_whole"]:
        latest = max(forms, key=lambda cell: forms[cell].time)
        del forms[latest]  # following stopped in the middle of it
    return Sweep(data["number"], before, after, forms)
