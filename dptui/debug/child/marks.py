"""Finds the containers that are maps: their cells are of a few kinds, such as a wall, that a test can pick out."""

from __future__ import annotations

import itertools
from collections import Counter
from typing import Any

MAX_CELLS = 500
LEAST_CELLS = 4
MAX_KINDS = 6


def marks_of(value: Any) -> tuple[int, list[tuple[str, str, float]]] | None:
    """How many indices reach a cell; then each test of a cell "{}", its opposite, and the share that pass it."""
    if type(value).__name__ == "ndarray" and 0 < value.ndim <= 2 and value.size <= MAX_CELLS:
        value = value.tolist()
    if type(value) not in (list, tuple, dict, str) or len(value) > MAX_CELLS:
        return None
    cells, depth = list(value.values() if isinstance(value, dict) else value), 1
    if cells and all(type(row) is list or (type(row) is str and len(row) > 1) for row in cells):
        cells, depth = list(itertools.islice(itertools.chain(*cells), MAX_CELLS)), 2
    if len(cells) < LEAST_CELLS:
        return None
    tests = _tests("{}", cells)
    for name in getattr(cells[0], "__dict__", ()) if type(cells[0]).__module__ == "__main__" else ():
        tests += _tests("{}." + name, [getattr(cell, name, None) for cell in cells])
    return (depth, tests) if tests else None


def _tests(subject: str, cells: list[Any]) -> list[tuple[str, str, float]]:
    counts = Counter(repr(cell) for cell in cells if cell is None or type(cell) in (bool, int, str))
    counts["nan"] = sum(type(cell) is float and cell != cell for cell in cells)
    shares = {text: count / len(cells) for text, count in counts.items() if 0 < count < len(cells)}
    if len(shares) > MAX_KINDS:
        return []
    special = {
        "None": (subject + " is None", subject + " is not None"),
        "True": (subject, "not " + subject),
        "False": ("not " + subject, subject),
        "nan": ("{0} != {0}", "{0} == {0}"),
    }
    tests = []
    for text, share in shares.items():
        shown = text.replace("'", '"').replace("{", "{{").replace("}", "}}") if '"' not in text else "''"
        tests.append((*special.get(text, (f"{subject} == {shown}", f"{subject} != {shown}")), share))
    letters = [text[1] for text in shares if len(text) == 3 and text[0] == "'" and text[1] not in '{}"']
    for one, other in itertools.combinations(letters, 2):
        share = shares[repr(one)] + shares[repr(other)]
        tests.append((f'{subject} in "{one}{other}"', f'{subject} not in "{one}{other}"', share))
    return tests
