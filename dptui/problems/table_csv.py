"""Transitions from a CSV file, as spreadsheets and people write them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dptui.engine.arrays import Floats
from dptui.errors import InputError, listing, quoted
from dptui.files import decode, read_bytes, refuse_control_characters
from dptui.numerals import LARGEST_NUMBER, parse_number, plain
from dptui.problems.problem import refuse_if_too_large
from dptui.problems.transitions import Transitions

if TYPE_CHECKING:
    from _csv import Reader

MAX_CSV_BYTES = 100_000_000
TOP_LINES = 200  # the table starts within these
SEPARATORS = ",;\t|，； "
HEADINGS = {
    "state": ("state", "s", "from", "fromstate", "currentstate", "source", "状态", "当前状态"),
    "action": ("action", "a", "动作", "行动"),
    "next": ("next", "nextstate", "newstate", "s'", "s2", "snext", "sprime", "to", "tostate", "下一状态"),
    "probability": ("probability", "prob", "p", "transitionprobability", "概率", "转移概率"),
    "reward": ("reward", "r", "奖励", "回报"),
}
# Columns that would change the answer, and so cannot just be passed over.
UNREAD = {
    **dict.fromkeys(
        ("done", "terminal", "terminated"), "Delete it, and list those states under table.terminal."
    ),
    "cost": 'Negate the costs, and name the column "reward".',
}
_COLUMN = {heading: column for column, headings in HEADINGS.items() for heading in headings}
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+([.,]\d*)?") for mark in ".,"}
_NUMERIC = re.compile(r"[+-]?[.,]?\d([\d.,/ eE+-]*[\d.])?\s*%?")
_NOT_A_ROW = re.compile(r"#( |$)|```|[\s:=+-]*$")  # a comment, a code fence, a rule or nothing
_LAYOUT = "Give five columns: state, action, next, probability, reward."


class _Layout(NamedTuple):
    start: int  # the first row of data, below any titles and headings
    places: list[int]  # of the five columns
    width: int


def read_csv(path: Path) -> Transitions:
    text = unicodedata.normalize("NFC", decode(read_bytes(path, MAX_CSV_BYTES)))
    refuse_control_characters(text)
    refuse_if_too_large(0, 0, text.count("\n"))
    try:
        top = "\n".join(text[:200_000].split("\n")[:TOP_LINES])
        separator = max(SEPARATORS, key=lambda mark: _fit(top, mark))
        # NumPy's "# " before the headings is no column of its own.
        top_rows = [
            row[1:] if separator == " " and row[:1] == ["#"] and _is_header(row) else row
            for row in _rows(top, separator)
        ]
        lines, cells = _cells(_rows(text, separator), _find_table(top_rows))
    except csv.Error as error:
        raise InputError(f"is not a CSV file that can be read ({error}). {_LAYOUT}") from None
    state, action, next_state = (_names(cells[place::5], lines, list(HEADINGS)[place]) for place in range(3))
    for name in {name for name in set(state) if name[0] == "#"}.difference(next_state):
        if name[1:] in state:
            line = lines[state.index(name)]
            raise InputError(
                f"line {line}: {quoted(name)} could be a state or a comment. Put a space after #."
            )
    numbers = _numbers(cells[3::5] + cells[4::5], lines, separator)
    return Transitions.named(state, action, next_state, numbers[: len(lines)], numbers[len(lines) :])


def _rows(text: str, separator: str) -> "Reader":
    # StringIO would hold a copy at four bytes a character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _fit(top: str, separator: str) -> tuple[int, int]:
    """How many rows this separator turns into transitions, and whether it finds their headings."""
    try:
        rows = list(_rows(top, separator))
    except csv.Error:
        return 0, 0
    numeric = (
        sum(bool(_NUMERIC.fullmatch(plain(cell[:100]).strip())) for cell in _filled(row)[3:]) for row in rows
    )
    return any(len(_headings(row)) >= 4 for row in rows), sum(count >= 2 for count in numeric)


def _filled(row: Iterable[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def _heading(cell: str) -> str:
    """Without its case, spacing, a unit in brackets, or the # that NumPy writes."""
    return re.sub(r"[\s_#*-]|[(\[].*", "", plain(cell[:100]).casefold().replace("’", "'").replace("′", "'"))


def _headings(row: Sequence[str]) -> dict[str, int]:
    """The places of the columns that this row names."""
    found = [(_COLUMN.get(_heading(cell)), place) for place, cell in enumerate(row[:1000])]
    return {column: place for column, place in reversed(found) if column}


def _is_header(row: Sequence[str]) -> bool:
    """A row of data can hold names such as s, a and s2, but it has numbers too."""
    named = _headings(row)
    return len(named) == 5 or (
        len(named) >= 2 and len(_filled(row)) >= 4 and not any(map(_starts_as_number, row))
    )


def _starts_as_number(cell: str) -> bool:
    return bool(re.match(r"\W{0,3}\d", cell.strip()))


def _find_table(top: Sequence[Sequence[str]]) -> _Layout:
    for number, row in enumerate(top):
        filled = _filled(row)
        if _is_header(row):
            return _Layout(number + 1, _places(row), len(row))
        # A row with a number this far right is data, even if it is faulty: a title would be dropped unseen.
        if any(map(_starts_as_number, row[3:])) and len(filled) >= 3 and not _NOT_A_ROW.match(filled[0]):
            whole = sum(map(_starts_as_number, filled[3:5])) == 2
            if not whole and any(len(_headings(later)) == 5 for later in top[number:]):
                continue
            offset = row.index(filled[0]) if len(filled) >= 5 else 0
            return _Layout(number, list(range(offset, offset + 5)), offset + 5)
    raise InputError(f"has no rows of transitions. {_LAYOUT}")


def _places(header: Sequence[str]) -> list[int]:
    """Where just five columns have headings, those with unknown ones are taken in the usual order."""
    named = _headings(header)
    others = [place for place, cell in enumerate(header) if cell.strip() and place not in named.values()]
    for place in others:
        if fix := UNREAD.get(_heading(header[place])):
            raise InputError(f"the column {quoted(header[place].strip())} is not one that dptui reads. {fix}")
        if _COLUMN.get(_heading(header[place])) and len(named) == 5:
            raise InputError(
                f"the column {quoted(header[place].strip())} repeats another. Delete or rename one."
            )
    missing = [column for column in HEADINGS if column not in named]
    if missing and len(others) != len(missing):
        raise InputError(f"has no column named {listing(missing, joint='or')}. {_LAYOUT}")
    named |= dict(zip(missing, others, strict=False))
    return [named[column] for column in HEADINGS]


def _cells(rows: "Reader", layout: _Layout) -> tuple[list[int], list[str]]:
    """The line number of each row of data, and its five cells, end to end."""
    start, places, width = layout
    header, pick = list(islice(rows, start))[-1:], itemgetter(*places)
    lines: list[int] = []
    cells: list[str] = []
    for row in rows:
        if len(row) != width or not row[places[4]][-1:].isdigit() or row[0].startswith("#"):
            if _NOT_A_ROW.match("".join(row).strip()) or [row] == header:
                continue
            if len(row) <= max(places) or "".join(row[width:]).strip():
                hint = " A decimal comma needs quotes, or semicolons between columns." * (len(row) > width)
                has = f"{len(row)} column{'s' * (len(row) != 1)}"
                raise InputError(f"line {rows.line_num} has {has}, not {width}. {_LAYOUT}{hint}")
        lines.append(rows.line_num)
        cells += pick(row)
    return lines, cells


def _names(column: list[str], lines: Sequence[int], heading: str) -> list[str]:
    tidy = {
        name: " ".join(name.replace("\u200b", "").replace("\ufeff", "").split())
        for name in dict.fromkeys(column)
    }
    for name, tidied in tidy.items():
        if not tidied:
            line = lines[column.index(name)]
            raise InputError(
                f"line {line}: the {heading} is empty. Fill it in, or delete a row that is no transition."
            )
    # NumPy and pandas write the number 3 as 3.0 or 3.000e+00.
    if all(
        re.fullmatch(r"-?\d{1,15}(\.\d+(e\+\d\d)?)?", name) and float(name).is_integer()
        for name in tidy.values()
    ):
        tidy = {name: str(int(float(tidied))) if "." in tidied else tidied for name, tidied in tidy.items()}
    return column if list(tidy) == list(tidy.values()) else list(map(tidy.__getitem__, column))


def _numbers(cells: list[str], lines: Sequence[int], separator: str) -> Floats:
    """The probabilities, then the rewards."""
    try:
        numbers = np.array(cells, float)
        if separator != ";" and (np.abs(numbers) <= LARGEST_NUMBER).all():
            return numbers
    except ValueError:
        pass
    typed = {cell: plain(cell).strip() for cell in dict.fromkeys(cells)}
    # "1,000" alone could mean either. Any other number with a mark settles it, and so does a probability.
    marks = {m for text in typed.values() for m in ".," if m in text and not _GROUPED[m].fullmatch(text)}
    marks |= {m for cell in set(cells[: len(lines)]) for m in ".," if m in typed[cell]}
    if not marks and separator != ";":
        marks = {"."} if not any("," in text for text in typed.values()) else marks
    parsed = {}
    for cell, text in typed.items():
        try:
            parsed[cell] = parse_number(_with_decimal_point(text, marks))
        except InputError as error:
            column, row = divmod(cells.index(cell), len(lines))
            raise InputError(f"line {lines[row]}, {list(HEADINGS)[3 + column]}: {error}") from None
    return np.fromiter(map(parsed.__getitem__, cells), float, len(cells))


def _with_decimal_point(text: str, decimal_marks: set[str]) -> str:
    if not text:
        raise InputError("is empty. Fill it in, with 0 if that is meant.")
    text = re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", text)
    for group, decimal in (",.", ".,"):
        if _GROUPED[group].fullmatch(text):
            if decimal_marks == {decimal} or decimal in text or text.count(group) > 1:
                return text.replace(group, "").replace(",", ".")
            if decimal_marks != {group}:
                raise InputError(
                    f"{quoted(text)} could hold a decimal mark or a thousands mark. Write it like 1000 or 1.5."
                )
    return text.replace(",", ".")
