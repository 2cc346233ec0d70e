"""The ways to take rows of tokens as cells, and to cut rows that hold more than one table."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from dptui.diagnose.parse.entries import Cell
from dptui.diagnose.parse.layouts import open_states, sizes_of
from dptui.diagnose.parse.rows import Row, is_ruler
from dptui.diagnose.parse.tokens import Token
from dptui.problems.problem import Problem

Rows = Sequence[Row]
Cut = Callable[[Rows, Problem], Sequence[Rows]]

ANY_SPACES = 99
MOST_TOKENS = 8  # for each state


def views(rows: Rows, problem: Problem) -> Iterator[list[list[Cell]]]:
    """The plainest first."""
    kinds = Counter(token.kind for row in rows for token in row.cells)
    if not 0 < kinds.total() <= (problem.size + 1) * MOST_TOKENS:
        return
    cells = [list(map(_cell, row.cells)) for row in rows]
    if kinds["number"] and kinds["action"]:
        # A policy may show +1 in its exits, and a table of values W for its walls.
        marks = problem.size - open_states(problem) if kinds.total() == problem.size else 0
        if kinds["number"] <= marks and kinds["action"] >= open_states(problem):
            yield [[Cell("", cell.actions) for cell in row] for row in cells]
        elif kinds["action"] <= marks:
            yield [[Cell(cell.number) for cell in row] for row in cells]
        return
    yield cells
    if kinds["action"]:
        yield from ([_with_ties(row.cells, spaces) for row in rows] for spaces in (0, 1, ANY_SPACES))
        yield [[Cell("", tuple(one)) for cell in row for one in cell.actions or ("",)] for row in cells]
    if len(rows) == 1 and kinds["number"] == problem.size + 1 and not cells[0][-1].number.strip("0."):
        yield [cells[0][:-1]]  # one more state, where episodes end
    if problem.shape[0] == len(rows) == 1 and cells[0][0].number in ("0", "1"):
        yield [cells[0][1:]]  # the index of a map's only row
    if not rows[0].kinds and not rows[-1].kinds:
        yield [row[1:-1] for row in cells[1:-1]]  # a frame of walls
    if kinds["blank"]:
        yield [[cell for cell in row if cell.number or cell.actions] for row in cells]


def _cell(token: Token) -> Cell:
    return Cell(token.text if token.kind == "number" else "", token.actions, token.is_unknown)


def _with_ties(row: Sequence[Token], spaces: int) -> list[Cell]:
    """Tokens share a cell if at most so many spaces, and no bar or bracket, stand between them."""
    cells = [_cell(row[0])]
    for previous, token in pairwise(row):
        is_near = token.before.count(" ") <= spaces and not re.search(r"[|\t\n\[\](){}]", token.before)
        if is_near and (spaces < ANY_SPACES or (token.actions and previous.actions)):
            cells[-1] = Cell("", cells[-1].actions[:MOST_TOKENS] + token.actions)
        else:
            cells.append(_cell(token))
    return cells


def _unwrapped(rows: Rows, problem: Problem) -> list[Rows]:
    """pandas prints the columns that do not fit under the others, each time with a ruler and the index."""
    pieces = _at_gaps(rows, problem)
    if len(pieces) < 2 or any(len(piece) != problem.shape[0] + 1 for piece in pieces):
        return []
    lines = list(zip(*pieces, strict=True))[1:]
    return [[Row([cell for row in line for cell in row.cells[1:]]) for line in lines]]


def _at_gaps(rows: Rows, _: Problem) -> list[Rows]:
    starts = [at for at, row in enumerate(rows) if row.after_gap or is_ruler(row.cells) or not at]
    return [rows[start:end] for start, end in pairwise([*starts, len(rows)])]


def _around_logs(rows: Rows, _: Problem) -> list[Rows]:
    """Apart from lines of a number or two, and lines of marks alone."""
    groups = groupby(rows, lambda row: (len(row.cells) < 3 and not row.cells[0].depth) or not row.kinds)
    return [list(group) for _, group in groups]


def _by_kind_of_line(rows: Rows, _: Problem) -> list[Rows]:
    """Lines of values and lines of arrows are two tables, even where they alternate."""
    arrows = [row for row in rows if "action" in row.kinds]
    kinds = Counter(cell.kind for row in arrows for cell in row.cells)
    return (
        [[row for row in rows if row.kinds == {"number"}], arrows]
        if kinds["number"] < kinds["action"]
        else []
    )


def _side_by_side(rows: Rows, problem: Problem) -> Sequence[Rows]:
    width, total = problem.shape[-1], len(rows[0].cells)
    if (
        any(len(row.cells) != total for row in rows)
        or total % width
        or total == width
        or rows[0].cells[0].depth
    ):
        return []
    if all(("." in cell.text) != at % 2 for row in rows for at, cell in enumerate(row.cells)):
        return [
            [Row(row.cells[at::2]) for row in rows] for at in (0, 1)
        ]  # each value has its action's number
    grids = [[Row(row.cells[at : at + width]) for row in rows] for at in range(0, total, width)]
    return grids if any(len(set().union(*(row.kinds for row in grid))) == 1 for grid in grids) else []


def _by_kind_of_cell(rows: Rows, _: Problem) -> list[Rows]:
    """The numbers and the arrows of lines that have both, without the marks."""

    def only(kind: str, cells: list[Token]) -> list[Token]:
        pairs = pairwise([cells[0], *cells])
        return [b if a.kind == kind else replace(b, before="|") for a, b in pairs if b.kind == kind]

    return [
        [Row(only(kind, row.cells)) for row in rows if kind in row.kinds] for kind in ("number", "action")
    ]


def _by_width(rows: Rows, _: Problem) -> list[Rows]:
    return [list(group) for _, group in groupby(rows, lambda row: (len(row.cells), row.cells[0].depth))]


def _stacked(rows: Rows, problem: Problem) -> list[Rows]:
    """Tables of one height, with nothing between them. A column of single numbers is too often a log."""
    ends = list(accumulate(len(row.cells) for row in rows))
    heights = [ends.index(size) + 1 for size in sorted(sizes_of(problem), reverse=True) if size in ends]
    for height in [*heights[:1], problem.shape[0], problem.shape[0] + 1, *heights[1:]]:
        if len(rows) % height == 0 and ends[-1] > len(rows) > height:
            return [rows[at : at + height] for at in range(0, len(rows), height)]
    return []


# A piece is cut again only by the cuts after the one that made it. A cut that leaves a piece empty does not apply.
CUTS: Sequence[Cut] = (
    *(_unwrapped, _at_gaps, _by_kind_of_line, _around_logs),
    *(_side_by_side, _by_kind_of_cell, _by_width, _stacked),
)
