"""Finds the tables in a block.

Rows fit if some view of them has one cell, or one row, for each state. Rows that do not fit are cut into pieces
above, beside or between one another, and each piece is tried in the same way.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from dptui.diagnose.parse.entries import Entries, Readings, joined
from dptui.diagnose.parse.layouts import is_sample, places_of_keys, places_of_rows, sizes_of
from dptui.diagnose.parse.printout import Policy
from dptui.diagnose.parse.prose import LETTERS, is_log
from dptui.diagnose.parse.records import is_a_remark, keyed_tables, read_records
from dptui.diagnose.parse.rows import Block, Row, is_ruler
from dptui.diagnose.parse.views import CUTS, Cut, Rows, views
from dptui.problems.problem import Problem

MOST_PASSES, SPARE_WORK = 6, 2000  # so that the time to cut a block grows only as its length
WIDEST_LOG = 5  # columns
SHORTEST_LOG = 5  # numbers, to be taken for a log where they are as many as the states


class Found(NamedTuple):
    readings: Readings
    left: Rows = ()  # the rows that fit nothing

    @property
    def unplaced(self) -> int:
        return sum(len(row.cells) for row in self.left if row.kinds)


class Finder:
    def __init__(self, problem: Problem, block: Block) -> None:
        self._problem, self._block, self._sizes = problem, block, sizes_of(problem)
        self._entries = Entries(problem, block.heading)
        self._topic, self._actions = self._entries.topic, self._entries.actions
        self._work = MOST_PASSES * len(block.rows) + SPARE_WORK  # rows that may still be tried
        self._has_arrows = any("action" in row.kinds for row in block.rows)

    def tables(self) -> Found:
        rows = self._block.rows
        return self._plain(rows) if rows[0].key is None else self._keyed(rows)

    def _keyed(self, rows: Rows) -> Found:
        """The keys are states or, failing that, the numbers of rows or of sweeps."""
        tables = list(keyed_tables(rows, self._topic == "q"))
        found = [self._records(table) for table in tables]
        if any(one is not None for one in found):
            left = [row for table, one in zip(tables, found, strict=True) if one is None for row in table]
            return Found(joined(list(filter(None, found))), left)
        if isinstance(rows[0].key, str) and self._topic is None:
            return Found([])  # parameters
        return self._plain(
            [Row(row.cells, after_gap=row.after_gap or row.key == rows[0].key) for row in rows]
        )

    def _records(self, rows: Rows) -> Readings | None:
        """None if the keys are not states, and nothing if the rows are no result."""
        keys = tuple(row.key for row in rows if row.key is not None)
        if self._are_rows_of_tables(rows) or not (places := places_of_keys(keys, self._problem)):
            return None
        if self._is_log(rows) or is_a_remark(rows, self._problem):
            return []
        self._entries.start_at(rows[0].line)
        size = "sample" if is_sample(len(rows), self._problem) else "keys"
        return read_records(
            rows, self._entries, places, f"{size} {type(keys[0]).__name__} {len(keys[0]) == 2}"
        )

    def _are_rows_of_tables(self, rows: Rows) -> bool:
        """Whether each holds a row of one table, or a whole table, rather than one state."""
        if any(LETTERS.search(cell.before) for row in rows for cell in row.cells[1:]):
            return False
        if any(len(row.kinds) > 1 for row in rows):  # each value has its arrow
            numbers = max(sum(cell.kind == "number" for cell in row.cells) for row in rows)
            return (len(rows), numbers) == self._problem.shape and len(rows) not in self._sizes
        widths = [len(row.cells) for row in rows]
        is_wrapped = max(widths) > 2 and sum(widths) in self._sizes and len(rows) not in self._sizes
        are_whole = max(widths) in self._sizes and max(widths) > self._actions + 2
        return are_whole or (
            len(rows[0].key or ()) == 1 and (is_wrapped or (len(rows), max(widths)) == self._problem.shape)
        )

    def _plain(self, rows: Rows, cuts: Sequence[Cut] = CUTS) -> Found:
        self._work -= len(rows)
        if self._is_log(rows):
            return Found([])
        if (readings := self._one(rows)) is not None:
            return Found(readings)
        best = Found([], rows)
        for at, cut in enumerate(cuts):
            pieces = cut(rows, self._problem) if best.unplaced and self._work > 0 else []
            if pieces not in ([], [rows]) and all(
                piece and all(row.cells for row in piece) for piece in pieces
            ):
                parts = [self._plain(piece, cuts[at + 1 :]) for piece in pieces]
                found = Found(
                    joined([one.readings for one in parts]), [row for one in parts for row in one.left]
                )
                best = found if found.readings and found.unplaced < best.unplaced else best
        if not (by_state := self._row_for_each_state(rows, best)):
            return best
        if best.left:
            return Found(by_state)
        # Four tables of 4 × 4 may be four sweeps, or one Q[row, column, action].
        is_one = self._topic in ("q", "policy") or isinstance(by_state[0][0].item, Policy)
        is_one = is_one or not (self._topic or any(row.after_gap for row in rows[1:]))
        return Found([by_state[0], best.readings[0]] if is_one else [best.readings[0], by_state[0]])

    def _is_log(self, rows: Rows) -> bool:
        """Whether they only count, or follow a change that shrinks: in a list, or on numbered lines."""
        cells = [cell for row in rows for cell in row.cells]
        if len(cells) > 2 and is_ruler(cells) and rows[0].key is None:
            return self._topic != "policy"
        columns = [cells] if len(cells) == max(len(rows), len(rows[0].cells)) else []
        is_a_grid = len(self._problem.shape) == 2 and len(rows) - self._problem.shape[0] in (0, 1)
        if (
            len(rows) > 1
            and all((row.first or row.cells[0]).text.isdecimal() for row in rows)
            and not is_a_grid
        ):
            columns = list(map(list, zip(*(row.cells for row in rows), strict=False)))
        for column in columns if len(columns) <= WIDEST_LOG else ():
            numbers = [float(cell.text) for cell in column if cell.kind == "number" and "/" not in cell.text]
            if len(column) in self._sizes:
                may_be_a_table = self._topic is not None or len(set(numbers)) < max(
                    len(numbers), SHORTEST_LOG
                )
            else:
                may_be_a_table = (
                    self._topic is not None and len(columns) < 3 and len(column) < self._problem.size
                )
            if len(numbers) == len(column) and not may_be_a_table and is_log(numbers):
                return True
        return False

    def _one(self, rows: Rows) -> Readings | None:
        """The rows as one table, with or without a ruler at the top or the bottom, and an index."""
        bodies, top = [rows], rows[0].cells
        if len(rows) > 1 and not top[0].depth and (len(rows) > 2 or len(rows[1].cells) > len(top)):
            bodies += (
                [rows[1:]]
                if is_ruler(top) or is_ruler(top[1:]) or len(top) == 1 == (top[0].text == "0")
                else []
            )
            bodies += [rows[:-1]] if is_ruler(rows[-1].cells) else []
        for body in bodies:
            if (found := self._grid(body, may_be_wrapped=False)) is not None:
                return found
        for indexed in filter(None, map(_indexed, bodies[::-1])):
            if not (keyed := self._keyed(indexed)).left:
                return keyed.readings
        return next(
            (found for body in bodies if (found := self._grid(body, may_be_wrapped=True)) is not None), None
        )

    def _grid(self, rows: Rows, may_be_wrapped: bool) -> Readings | None:
        topic = (
            self._topic if rows[0].line <= self._block.line + 1 else None
        )  # the heading is the first table's
        if self._has_arrows and all("action" not in row.kinds for row in rows):
            topic = "values" if any("." in cell.text for cell in rows[0].cells) else topic
        for cells in views(rows, self._problem):
            widths = tuple(len(row) for row in cells if row)
            if places := places_of_rows(widths, self._problem, may_be_wrapped):
                self._entries.start_at(rows[0].line)
                form = "grid" if len(widths) > 1 < max(widths) else "list"
                return self._entries.per_state([cell for row in cells for cell in row], places, form, topic)
        return None

    def _row_for_each_state(self, rows: Rows, apart: Found) -> Readings:
        """As in a Q table, which may also have a column for each state. `apart` is what cutting found."""
        widths, line = {len(row.cells) for row in rows}, rows[0].line
        is_alike = len({"." in row.cells[0].text for row in rows}) == 1 or bool(apart.left)
        if len(rows) == self._actions and widths == {self._problem.size} and self._topic in ("q", "policy"):
            columns = zip(*(row.cells for row in rows), strict=True)
            rows, widths = [Row([replace(cell, before="") for cell in one]) for one in columns], {len(rows)}
        if (
            apart.readings and apart.unplaced < 3
        ):  # then it takes a column for each action, and numbers of one kind
            fits = widths == {self._actions} and is_alike and not self._has_arrows
        else:
            fits = 1 < max(widths) <= self._actions + 2
        if not (fits and len(rows) > 1 and (places := places_of_rows((len(rows),), self._problem))):
            return []
        self._entries.start_at(line)
        bare = [Row([replace(row.cells[0], before=""), *row.cells[1:]]) for row in rows]
        return read_records(bare, self._entries, places, "list")


def _indexed(rows: Rows) -> Rows:
    """The rows keyed by their first whole number, if those count up or down, or else by their first two."""
    for width in (1, 2):
        labels = [[cell.text for cell in row.cells[:width]] for row in rows]
        if not all(text.isdecimal() and len(text) < 8 for label in labels for text in label):
            break
        keys = [tuple(map(int, label)) for label in labels]
        keyed = [Row(row.cells[width:], key, first=row.cells[0]) for key, row in zip(keys, rows, strict=True)]
        keyed = [row for row in keyed if row.cells]
        is_ordered = width == 2 or sorted(keys) in (keys, keys[::-1])
        if len(set(keys)) == len(keys) and is_ordered and 2 * len(keyed) > len(rows) > 1:
            return keyed
    return []
