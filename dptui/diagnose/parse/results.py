"""Tells a print-out's results from the rest of it: the map, parameters, logs and episodes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from dptui.diagnose.parse.entries import Readings
from dptui.diagnose.parse.grids import Finder
from dptui.diagnose.parse.layouts import fewest_cells, moves_of, open_states, sizes_of
from dptui.diagnose.parse.placing import UNREAD, Part
from dptui.diagnose.parse.printout import Policy, Table
from dptui.diagnose.parse.prose import (
    LETTERS,
    Caption,
    is_log,
    is_not_a_result,
    may_be_no_result,
    may_be_the_map,
    role_of,
    step_in,
    topic_of,
)
from dptui.diagnose.parse.rows import Block, Row, blocks_of
from dptui.diagnose.parse.tokens import Lexicon
from dptui.problems.problem import Problem

RESULT_SHARE = 0.6  # rows with this share of a table's entries look like a result
KINDS_OF_CELL = 5  # a map of rewards has no more different numbers than this
FEW_STRAYS = 4  # decimals; fewer may be a timing or a score
SHORT_LIST = 7  # cells; in a small problem, such a list may have one for each state by chance


@dataclass(eq=False)
class Result:
    block: Block
    readings: Readings
    left: Sequence[Row]  # the rows that fit no table

    @property
    def kinds(self) -> set[type]:
        """Of the whole tables that it holds."""
        return {type(part.item) for parts in self.readings[:1] for part in parts if not part.is_sample}


class Results(NamedTuple):
    blocks: list[Block]
    results: list[Result]  # the blocks that were read
    unread: list[Block]  # those that look like a result, and were not
    stray: int | None  # a line where numbers stand in sentences that were not understood


def results_of(text: str, lexicon: Lexicon, problem: Problem) -> Results:
    blocks = blocks_of(text, lexicon, problem)
    results = [_read(block, problem) for block in blocks if not is_not_a_result(block.heading)]
    sure = {kind for result in results if not _may_be_an_aside(result.block) for kind in result.kinds}
    results = [result for result in results if not _is_an_aside(result, sure, problem)]
    kinds = {kind for result in results for kind in result.kinds}
    if kinds <= {Policy}:
        results = [_as_excerpt(result, problem) if result.left else result for result in results]
    unread = [result.block for result in results if _looks_like_a_result(result, kinds, problem)]
    results = [result for result in results if result.readings]
    return Results(
        blocks, results, unread, _stray_line(text, blocks, results, problem) if kinds <= {Policy} else None
    )


def _stray_line(
    text: str, blocks: Sequence[Block], results: Sequence[Result], problem: Problem
) -> int | None:
    """Where many decimals stand outside any row, and are neither parameters nor a log."""
    in_rows = {cell.line for block in blocks for cell in block.cells}
    strays = [
        (number, float(found[2]))
        for number, line in enumerate(text.split("\n"), 1)
        if number not in in_rows and step_in(line) is None
        for found in re.finditer(r"([^\d]{0,40}?)(-?\d{1,30}\.\d{1,30})", line)
        if role_of(found[1]) != "other"
    ]
    is_many = len(strays) >= max(RESULT_SHARE * fewest_cells(problem) if results else 0, FEW_STRAYS)
    return strays[0][0] if is_many and not is_log([value for _, value in strays]) else None


def _read(block: Block, problem: Problem) -> Result:
    if any(cell.kind == "ellipsis" for cell in block.cells):
        return Result(block, [], block.rows)
    readings, left = Finder(problem, block).tables()
    if any(UNREAD in parts for parts in readings):
        return Result(block, [], block.rows)
    return Result(block, [_in_order(parts) for parts in readings if parts], left)


def _in_order(parts: list[Part]) -> list[Part]:
    """A heading over several tables of one kind does not say which is the final one."""
    kinds = Counter(type(part.item) for part in parts)
    return [
        part if kinds[type(part.item)] == 1 else part.with_caption(Caption(part.item.line))
        for part in sorted(parts, key=lambda part: part.item.line)
    ]


def _may_be_an_aside(block: Block) -> bool:
    """Whether its label names neither values nor actions, and it is a short list or has few different cells."""
    if topic_of(block.label) or step_in(block.label) is not None or not LETTERS.search(block.label):
        return False
    is_short = len(block.cells) <= SHORT_LIST and block.rows[0].key is None and bool(block.rows[0].lead)
    return is_short or (
        may_be_the_map(block.label) and len({cell.text for cell in block.cells}) <= KINDS_OF_CELL
    )


def _is_an_aside(result: Result, sure: set[type], problem: Problem) -> bool:
    """`sure` are the kinds of table that the print-out has elsewhere."""
    block = result.block
    moves = moves_of(problem)
    named = [one for cell in block.cells for one in cell.actions]
    if (
        sure
        and set(named) == set(moves)
        and len(named) in (len(moves), 2 * len(moves))
        and len(block.rows) == 1
    ):
        return (
            re.search(r"(?<!best )(?<!optimal )actions|columns|order", block.label, re.IGNORECASE) is not None
        )
    if result.readings and not result.kinds and block.rows[0].key is None:
        return Table in sure  # a few lines that start with a number are more often sweeps than states
    return _may_be_an_aside(block) and not named and (result.kinds <= sure or Table in sure)


def _as_excerpt(result: Result, problem: Problem) -> Result:
    """A list that is headed "every 10th state" or "first 10", with those labels put in."""
    block, cells = result.block, result.block.cells
    said = re.search(r"(?:every|::) ?(\d{1,4})|every (tenth)|first|\[0?:\d", block.label, re.IGNORECASE)
    if not said or not topic_of(block.label) or block.rows[0].key is not None:
        return result
    stride = 10 if said[2] else max(int(said[1] or 1), 1)
    first = stride if problem.picture == "curve" and cells[0].text.strip("0.") else 0  # nobody plays with 0
    rows = [
        Row([replace(cell, before="")], (first + at * stride,), "", cell) for at, cell in enumerate(cells)
    ]
    return _read(Block(block.heading, rows, block.shortened), problem)


def _looks_like_a_result(result: Result, kinds: set[type], problem: Problem) -> bool:
    """For the rows that fit nothing. Beside a whole table of their kind, it takes a heading or the map's shape."""
    block, rows = result.block, [row for row in result.left if len(row.cells) > 2 or not result.readings]
    cells = [cell for row in rows for cell in row.cells if cell.kind != "blank" or cell.is_unknown]
    if len(cells) < 2 or may_be_no_result(block.heading):
        return False
    is_valued = any("." in cell.text or (cell.kind == "number" and cell.text[0] == "-") for cell in cells)
    is_missing = not kinds - {Policy} if is_valued else Policy not in kinds
    is_large = len(cells) >= max(RESULT_SHARE * min(fewest_cells(problem), open_states(problem) + 2), 3)
    if topic_of(block.label) and not result.readings:
        return (
            is_large or block.shortened or (len(cells) > 3 and (len(rows) > 1 or (is_valued and is_missing)))
        )
    if len(rows) > 1 and len(problem.shape) == 2 and is_large:
        sides = sorted((len(rows), max(len(row.cells) for row in rows)))
        if all(abs(side - own) < 2 for side, own in zip(sides, sorted(problem.shape), strict=True)):
            return True
    is_near = any(abs(len(cells) - size) < 2 for size in sizes_of(problem)) and len(cells) > SHORT_LIST
    is_column = all(len(row.cells) < 3 and row.key is None for row in rows)
    return (is_near and not is_column) or (
        is_missing and (block.shortened or (is_large and not is_column and (is_valued or len(rows) > 1)))
    )
