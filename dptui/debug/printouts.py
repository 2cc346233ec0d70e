"""Cuts a program's output into the tables that it printed after each run, with the lines that printed them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from dptui.debug.findings import Line
from dptui.debug.recording import Recording
from dptui.debug.reference import Reference
from dptui.debug.runs import Group
from dptui.diagnose.parse import Item, Policy, Printout, QTable, Table, read
from dptui.engine.arrays import Floats
from dptui.errors import InputError

MAX_CHARACTERS = 60_000  # of the end of what follows a run
MAX_LOG_CHARACTERS = 6_000  # of the end of what a loop prints as it goes
LEAST_COVER = 0.6  # of the states, for a table to be more than a sample

_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.(\d*))?(?:e([-+]?\d{1,3}))?")
_ENTRY = re.compile(r"[\w.]+|[^\w\s|,()\[\]-]")

Kind = TypeVar("Kind", Table, QTable, Policy)


@dataclass(frozen=True, eq=False)
class Printed(Generic[Kind]):
    """One printed table."""

    ways: tuple[Kind, ...]  # to lay it over the states, the plainest first
    position: tuple[int, int]  # its line in the passage, and how many tables of that line come before it
    lines: tuple[Line, ...]  # of the program: the one that printed it, and then its callers
    is_whole: bool


class Passage:
    """A stretch of the output, read as results of one run."""

    def __init__(self, recording: Recording, group: Group, text: str, start: int) -> None:
        self.group, self.checked, self._text = group, group.checks[-1], text
        self._recording, self._start = recording, start
        try:
            self._printout: Printout | None = read(text, self.checked.replay.reference.problem)
        except InputError:
            self._printout = None

    @cached_property
    def tables(self) -> list[Printed[Table]]:
        return self._printed(Table)

    @cached_property
    def q_tables(self) -> list[Printed[QTable]]:
        return self._printed(QTable)

    @cached_property
    def policies(self) -> list[Printed[Policy]]:
        return self._printed(Policy)

    @property
    def unread(self) -> list[tuple[Line, ...]]:
        """For each part that looks like a result and fits nothing, the lines that printed it."""
        return [self.printers(line) for line in self._printout.unread] if self._printout else []

    @cached_property
    def numbers(self) -> tuple[Floats, Floats]:
        """Every number in order, and the unit of its last digit. The unit is 0 if it has no decimals."""
        found = list(_NUMBER.finditer(self._text))
        units = [10.0 ** min(int(each[2] or 0) - len(each[1]), 0) if each[1] else 0 for each in found]
        return np.array([float(each[0]) for each in found]), np.array(units, float)

    @property
    def printers_of_decimals(self) -> tuple[Line, ...]:
        """The lines that print the most numbers with decimals."""
        counts: Counter[tuple[Line, ...]] = Counter()
        for span in self._recording.prints:
            part = self._text[max(span.start - self._start, 0) : max(span.end - self._start, 0)]
            counts[span.lines] += sum(bool(each[1]) for each in _NUMBER.finditer(part))
        return counts.most_common(1)[0][0] if counts else ()

    def from_line(self, line: int) -> "Passage":
        rest = self._text.split("\n", line - 1)[-1]
        return Passage(self._recording, self.group, rest, self._start + len(self._text) - len(rest))

    def printers(self, line: int, earlier: int = 0) -> tuple[Line, ...]:
        """The program's lines behind a table that starts on this line of the passage, after `earlier` others."""
        offset = self._start + sum(len(each) + 1 for each in self._text.split("\n", line)[: line - 1])
        words: Counter[tuple[Line, ...]] = Counter()
        enough, found = LEAST_COVER * self.checked.replay.reference.open.sum(), []
        for span in (span for span in self._recording.prints if span.end > offset):
            text = self._text[max(span.start, offset) - self._start : span.end - self._start]
            words[span.lines] += len(_ENTRY.findall(text))
            if words[span.lines] >= enough and span.lines not in found:
                found.append(span.lines)
            if len(found) > earlier:
                break
        return found[-1] if found else next(iter(words), ())

    def _printed(self, kind: type[Kind]) -> list[Printed[Kind]]:
        ways: dict[tuple[int, int], dict[Kind, None]] = {}
        for reading in (
            reading for run in (self._printout.runs if self._printout else ()) for reading in run
        ):
            earlier: Counter[int] = Counter()
            for item in reading.items:
                if isinstance(item, kind):
                    ways.setdefault((item.line, earlier[item.line]), {})[item] = None
                earlier[item.line] += 1
        reference, found = self.checked.replay.reference, []
        for position, items in sorted(ways.items()):
            plainest_first = sorted(items, key=lambda item: item.layout != "as-is")
            whole = [item for item in plainest_first if _is_whole(item, reference)]
            found.append(
                Printed(tuple(whole or plainest_first), position, self.printers(*position), bool(whole))
            )
        return found


def passages(recording: Recording, groups: Sequence[Group], output: str) -> Iterator[Passage]:
    """What was printed after each run, up to the start of the next."""
    starts = [group.checks[0].loop.printed[0] for group in groups[1:]]
    total = recording.prints[-1].end if recording.prints else len(output)
    for group, end in zip(groups, [*starts, total], strict=True):
        yield _passage(recording, group, output, group.checks[-1].loop.printed[1], end, MAX_CHARACTERS)


def end_of_log(recording: Recording, group: Group, output: str) -> Passage:
    """A program that prints every sweep need not print the last one again."""
    return _passage(recording, group, output, *group.checks[-1].loop.printed, MAX_LOG_CHARACTERS)


def _passage(recording: Recording, group: Group, output: str, start: int, end: int, most: int) -> Passage:
    # The middle of a very long output is not kept, so there offsets count from the end.
    lost = max(recording.prints[-1].end - len(output), 0) if recording.prints else 0
    first = max(start, end - most)
    text = output[first - lost : end - lost] if first - lost >= (len(output) // 2 if lost else 0) else ""
    if first > start:
        text = text.partition("\n\n" if "\n\n" in text[: most // 2] else "\n")[2]
    return Passage(recording, group, text, end - len(text))


def _is_whole(item: Item, reference: Reference) -> bool:
    wanted = reference.open & reference.matters
    entries = item.marks if isinstance(item, Policy) else ~np.isnan(np.atleast_2d(item.numbers))
    present = entries.any(axis=0)
    return bool(np.count_nonzero(present & wanted) >= LEAST_COVER * wanted.sum())


def is_turned_wrongly(item: Item, passage: Passage) -> bool:
    """A grid that is stored as the map is drawn has no reason to be drawn another way."""
    replay = passage.checked.replay
    is_a_map = replay.reference.problem.picture == "grid"
    return item.layout != "as-is" and item.is_drawn and is_a_map and replay.alignment.layout == "as-is"
