"""Cuts lines into rows of cells, and groups rows into the blocks that lie between headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from dptui.diagnose.parse.layouts import fewest_cells
from dptui.diagnose.parse.lines import LONGEST_HEADING, Line, lead_of, lines_of
from dptui.diagnose.parse.prose import LETTERS, is_not_a_result, may_be_the_map, role_of, step_in
from dptui.diagnose.parse.tokens import Key, Kind, Lexicon, Token
from dptui.problems.problem import Problem


@dataclass(eq=False)
class Row:
    """A row of a table or, with a key, what was printed about one state."""

    cells: list[Token]
    key: Key | None = None
    lead: str = ""  # the words before it on its line
    first: Token | None = None  # its key, or its first cell
    starts_a_line: bool = False  # outside any bracket that an earlier line opened
    after_gap: bool = False  # an empty line or a closed table comes before it

    @property
    def line(self) -> int:
        return (self.first or self.cells[0]).line

    @cached_property
    def kinds(self) -> set[Kind]:
        """Of its cells, apart from marks."""
        return {cell.kind for cell in self.cells} - {"blank"}


@dataclass(eq=False)
class Block:
    heading: str
    rows: list[Row] = field(default_factory=list)
    shortened: bool = False

    @property
    def line(self) -> int:
        return self.rows[0].line

    @property
    def label(self) -> str:
        return self.heading.rpartition("\n")[2]

    @property
    def cells(self) -> list[Token]:
        return [cell for row in self.rows for cell in row.cells]


def blocks_of(text: str, lexicon: Lexicon, problem: Problem) -> list[Block]:
    splitter = _Splitter(text, problem)
    rows = []
    for line in lines_of(text, lexicon, problem):
        for at, row in enumerate(splitter.rows(line)):
            row.starts_a_line = at == 0
            rows.append(row)
    return _blocks(rows, text, fewest_cells(problem))


class _Splitter:
    """Cuts a line into the entries of states, and runs of cells. What is left is prose."""

    def __init__(self, text: str, problem: Problem) -> None:
        self._text, self._size, self._table = text, problem.size, fewest_cells(problem)
        self._is_grid, self._actions = len(problem.shape) == 2, len(problem.actions)
        self._least_run = max(2, min(3, *problem.shape))  # fewer cells among words are part of a sentence

    def rows(self, line: Line) -> Iterator[Row]:
        self._label(line)
        keys = [at for at, token in enumerate(line) if token.kind == "key"]
        if len(keys) == 1 and self._counts_tables(line, keys[0]):
            line[keys.pop()].kind = "remark"
        is_prose = bool(keys) or any(token.kind in ("word", "remark") for token in line)
        start, width, lead = 0, 0, ""
        for at, limit in pairwise([*keys, len(line)]):
            key, earlier = line[at], line[start:at]
            runs = list(self._runs(earlier, is_prose))
            yield from runs
            start = next((end for end in range(at + 1, limit) if line[end].depth < key.depth), limit)
            cells = [token for token in line[at + 1 : start] if token.is_cell]
            if len(keys) == 1 and not runs:  # as in "value 0.81 in state 3"
                cells[:0] = [
                    one for one in earlier if one.is_cell and role_of(one.before) in ("values", "policy")
                ]
            # As in "high=wait, low=wait: 10.0, 10.0", where the values follow the policy.
            rest = cells[-self._size :] if width and len(cells) == width + self._size else []
            rest = rest if rest and ":" in rest[0].before and limit == len(line) else []
            said = key.before if at > keys[0] else lead_of(key, self._text)
            lead = said if LETTERS.search(said) else lead
            if cells := cells[: len(cells) - len(rest)]:
                yield Row(cells, key.key, lead, key)
                width = len(cells)
            if rest:
                yield Row(rest)
        yield from self._runs(line[start:], is_prose)

    def _label(self, line: Line) -> None:
        end = line[0].start - len(lead_of(line[0], self._text))
        for token in line:
            if token.is_cell or token.kind == "key":
                token.before = self._text[max(end, token.start - LONGEST_HEADING) : token.start]
                end = token.end

    def _counts_tables(self, line: Line, at: int) -> bool:
        """Whether this number is that of a sweep, as in "Runde 2: [...] [...]", by the lists that follow it."""
        edges = sorted(self._edges(line)) if line[at].text.isdecimal() and not line[at].depth else []
        return (
            any(end - start - 1 == self._size != self._actions for start, end in pairwise(edges)) and at > 0
        )

    def _runs(self, tokens: Line, is_prose: bool) -> Iterator[Row]:
        """A run of cells ends at a word, and at a bracket that holds a row of a table or a whole one."""
        edges = self._edges(tokens)
        runs: list[Line] = [[]]
        for at, token in enumerate(tokens):
            is_named = token.kind == "action" and re.search("[:=]", token.before)  # as in a legend
            if (
                at in edges
                or token.kind == "word"
                or ((is_named or token.kind == "remark") and not token.depth)
            ):
                runs.append([])
            if token.is_cell or token.kind == "ellipsis":
                runs[-1].append(token)
            elif token.kind == "close" and at and tokens[at - 1].kind == "open" and token.depth:
                runs += [[Token("blank", "", token.start, line=token.line, depth=token.depth + 1)], []]
        runs = list(filter(None, runs))
        for run in runs:
            entries = sum(token.kind != "blank" for token in run)
            is_announced = run[0].depth or self._is_grid or role_of(run[0].before) in ("values", "policy")
            is_row = entries and len(run) >= (self._least_run if is_announced else 3)
            if is_row or run[0].depth > 1 or (not is_prose and (len(runs) == 1 or run[0].depth)):
                yield Row(run, lead=lead_of(run[0], self._text) if is_prose else "")

    def _edges(self, tokens: Line) -> set[int]:
        """The brackets that end a row: all but short ones that stand alone, as in "0.81 (R)"."""
        edges, opened = set(), []
        for at, token in enumerate(tokens):
            if token.kind == "open":
                opened.append(at)
            elif token.kind == "close" and opened:
                start = opened.pop()
                if token.depth or at - start > self._table:
                    edges |= {start, at}
        return edges


def _blocks(rows: Sequence[Row], text: str, table: int) -> list[Block]:
    """`table` is the fewest cells that a whole table has."""
    blocks: list[Block] = []
    end = 0
    for row in rows:
        start = (row.first or row.cells[0]).start
        between, end = text[min(end, start) : start], row.cells[-1].end
        above, _, lead = between.rpartition("\n")
        row.after_gap = re.search(r"\n[ \t]*\n|\]\s*\]", between) is not None
        last = blocks[-1] if blocks else None
        if last is None or not last.rows or _starts_a_block(row, last, above.partition("\n")[2], lead, table):
            heading = "\n".join(filter(LETTERS.search, between[-LONGEST_HEADING:].split("\n")))
            if row.key is not None and LETTERS.search(lead):  # every state's line may start so
                heading = " ".join(heading.rsplit("\n", 1))
            if last and len(last.rows) == 1 and is_ruler(last.cells) and not heading:
                heading = blocks.pop().heading
            blocks.append(Block(heading))
        if any(cell.kind == "ellipsis" for cell in row.cells):
            blocks[-1].shortened = True
            if all(cell.kind in ("ellipsis", "blank") for cell in row.cells):
                continue
        blocks[-1].rows.append(row)
    return [block for block in blocks if block.rows]


def _starts_a_block(row: Row, block: Block, above: str, lead: str, table: int) -> bool:
    """`above` is the text of the lines since the last row, and `lead` what stands before this one."""
    previous = block.rows[-1]
    if (row.key is None) != (previous.key is None) or LETTERS.search(above):
        return True
    if not LETTERS.search(lead):
        return row.starts_a_line and _has_ended(block, row, table)
    role, is_same_step = role_of(lead), step_in(lead) == step_in(previous.lead)
    if row.key is not None:
        opens = role is not None and re.search(r"[{\[]", lead) is not None
        return (
            opens or not (is_same_step or step_in(lead) is None) or role_of(previous.lead) == "other" != role
        )
    is_alike = role is None or (role == role_of(previous.lead) and is_same_step)
    return not is_alike or max(len(row.cells), len(previous.cells)) >= table


def _has_ended(block: Block, row: Row, table: int) -> bool:
    """Whether what the last words announced is over: a list on their line, or a table that is no result."""
    previous, depth = block.rows[-1], block.rows[-1].cells[-1].depth
    if row.key is None:
        is_inline = len(block.rows) == 1 and (depth == 1 or len(previous.cells) != len(row.cells))
        is_full = row.after_gap and (depth > 0 or len(block.rows) * len(previous.cells) >= table)
    else:
        is_inline, is_full = role_of(previous.lead) in (None, "other"), depth > 0
    if is_inline and LETTERS.search(previous.lead):
        return True
    return is_full and (is_not_a_result(block.heading) or may_be_the_map(block.heading))


def is_ruler(cells: Sequence[Token]) -> bool:
    """Whether these count rows or columns: 0, 1, 2 or 1, 2, 3, or the same downward."""
    texts = [cell.text for cell in cells if cell.kind != "blank"]
    if len(texts) < 2 or not all(text.isdecimal() and len(text) < 9 for text in texts):
        return False
    numbers = list(map(int, texts))
    return min(numbers) <= 1 and {b - a for a, b in pairwise(numbers)} in ({1}, {-1})
