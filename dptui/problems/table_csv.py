"""Transitions from a CSV file, as spreadsheets and people write them."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from dptui.engine.arrays import Floats
from dptui.errors import InputError, quoted
from dptui.files import decode, read_bytes, refuse_control_characters
from dptui.numerals import parse_number, plain
from dptui.problems.problem import refuse_if_too_large
from dptui.problems.transitions import Transitions

MAX_CSV_BYTES = 200_000_000
SEPARATORS = ",;\t|，；"
HEADINGS = {
    "state": ("state", "s", "from", "fromstate", "currentstate", "状态"),
    "action": ("action", "a", "动作"),
    "next": ("next", "nextstate", "s'", "s2", "sprime", "to", "tostate", "下一状态"),
    "probability": ("probability", "prob", "p", "概率"),
    "reward": ("reward", "r", "奖励"),
}
_COLUMN = {heading: column for column, headings in HEADINGS.items() for heading in headings}
_GROUPED = {mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+([.,]\d*)?") for mark in ".,"}
_LAYOUT = "Give five columns: state, action, next, probability, reward."


def read_csv(path: Path) -> Transitions:
    text = decode(read_bytes(path, MAX_CSV_BYTES))
    refuse_control_characters(text)
    refuse_if_too_large(0, 0, text.count("\n"))
    try:
        lines, columns = _columns(text)
    except csv.Error as error:
        raise InputError(f"is not a CSV file that can be read ({error}). {_LAYOUT}") from None
    names = [_names(column, lines, heading) for column, heading in zip(columns[:3], HEADINGS, strict=False)]
    numbers = _numbers(columns[3] + columns[4], lines)
    return Transitions.named(names[0], names[1], names[2], numbers[: len(lines)], numbers[len(lines) :])


def _columns(text: str) -> tuple[list[int], list[list[str]]]:
    """The line number of each row of data, and the five columns."""
    head = text[:50_000].split("\n")[:200]
    separator = max(SEPARATORS, key=lambda mark: _fit(list(csv.reader(head, delimiter=mark))))
    top = list(islice(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True), 200))
    start, places, width = _find_table(top)

    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    lines: list[int] = []
    cells: list[str] = []
    for row in islice(reader, start, None):
        if len(row) != width or not row[places[4]] or (start and row == top[start - 1]):
            if not "".join(row).strip() or row[0].startswith("#") or _header(row):
                continue
            if len(row) <= max(places) or "".join(row[width:]).strip():
                hint = " A decimal comma needs quotes, or semicolons between columns." * (len(row) > width)
                raise InputError(
                    f"line {reader.line_num} has {len(row)} columns, not {width}. {_LAYOUT}{hint}"
                )
            row = (row + [""] * width)[:width]
        lines.append(reader.line_num)
        cells += row
    return lines, [cells[place::width] for place in places]


def _fit(rows: list[list[str]]) -> tuple[bool, int]:
    return any(map(_header, rows)), sum(_is_data(_filled(row)) for row in rows)


def _filled(row: list[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def _is_data(cells: list[str]) -> bool:
    return len(cells) >= 5 and any(character.isdigit() for character in cells[3] + cells[4])


def _header(row: list[str]) -> list[int] | None:
    """Where each of the five columns is, if this row names them all."""
    found = [
        _COLUMN.get(re.sub(r"[\s_-]|\(.*\)", "", plain(cell).casefold().replace("’", "'"))) for cell in row
    ]
    return [found.index(column) for column in HEADINGS] if set(HEADINGS) <= set(found) else None


def _find_table(top: list[list[str]]) -> tuple[int, list[int], int]:
    """The first row of data, below any titles; the five columns' places; and a row's width."""
    for number, row in enumerate(top):
        if places := _header(row):
            return number + 1, places, len(row)
    for number, row in enumerate(top):
        if _is_data(_filled(row)):
            places = [place for place, cell in enumerate(row) if cell.strip()][:5]
            return number, places, places[-1] + 1
    raise InputError(f"has no rows of transitions. {_LAYOUT}")


def _names(column: list[str], lines: list[int], heading: str) -> list[str]:
    tidy = {name: " ".join(name.split()) for name in set(column)}
    for name, tidied in tidy.items():
        if not tidied:
            raise InputError(f"line {lines[column.index(name)]}: the {heading} is empty. Fill in every cell.")
    return list(map(tidy.__getitem__, column))


def _numbers(cells: list[str], lines: Sequence[int]) -> Floats:
    try:
        return np.array(cells, float)
    except ValueError:
        typed = {cell: plain(cell).strip() for cell in dict.fromkeys(cells)}
    # "1,000" alone could mean either; any other number with a comma or a point settles it.
    marks = {m for text in typed.values() for m in ".," if m in text and not _GROUPED[m].fullmatch(text)}
    parsed = {}
    for cell, text in typed.items():
        try:
            parsed[cell] = parse_number(_with_decimal_point(text, marks))
        except InputError as error:
            raise InputError(f"line {lines[cells.index(cell) % len(lines)]}: {error}") from None
    return np.fromiter(map(parsed.__getitem__, cells), float, len(cells))


def _with_decimal_point(text: str, decimal_marks: set[str]) -> str:
    text = re.sub(r"(?<=\d)[ '’](?=\d{3}\b)", "", text)
    for group, decimal in (",.", ".,"):
        if _GROUPED[group].fullmatch(text):
            if decimal_marks == {decimal} or decimal in text:
                return text.replace(group, "").replace(",", ".")
            if decimal_marks != {group} and (group == "," or "," in decimal_marks):
                raise InputError(
                    f"{quoted(text)} could hold a decimal mark or a thousands mark. Write it like 1000 or 1.5."
                )
    return text.replace(",", ".")
