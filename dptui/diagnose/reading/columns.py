"""A CSV whose header names its columns, as one labelled line per state."""

import csv
import re

_NAMES = {
    "state": ("state", "s", "capital", "cell"),
    "row": ("row",),
    "column": ("column", "col"),
    "value": ("value", "values", "v", "v(s)", "utility", "state_value", "state value"),
    "action": ("policy", "action", "stake", "best_action", "best action"),
}
HEADER_LINES = 10


def labelled(text: str) -> str:
    """Other columns are dropped. Text with no such header is returned as it is."""
    lines = text.split("\n")
    for number, line in enumerate(lines[:HEADER_LINES]):
        delimiter = max(",;\t", key=line.count)
        header = [name.strip("\"' ").casefold() for name in line[:500].split(delimiter)]
        found = {
            role: header.index(name) for role, names in _NAMES.items() for name in names if name in header
        }
        key = ("state",) if "state" in found else ("row", "column")
        if "value" in found and found.keys() >= set(key):
            try:
                rows = list(csv.reader(lines[number + 1 :], delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                return text
            body = [_line(row, found, key) if len(row) > max(found.values()) else "" for row in rows]
            return "\n".join([*lines[:number], "values", *body])
    return text


def _line(row: list[str], found: dict[str, int], key: tuple[str, ...]) -> str:
    label = ",".join(row[found[role]].strip() for role in key)
    label = f"({label})" if re.fullmatch(r"\d+, ?\d+", label) else label
    action = " ".join(row[found["action"]].split()) if "action" in found else ""
    return f"{label}: {row[found['value']].replace(',', '.') or 'nan'} {action}" if label else ""
