"""Groups tokens into rows of cells, and rows into the blocks that lie between headings.

A loop prints the same words around different numbers. So words that come again on the next line are wording,
the first thing that differs is a label, and any other line of words is a heading or a remark.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import dropwhile, groupby, pairwise

from dptui.diagnose.parse.layouts import fewest_cells, sizes_of
from dptui.diagnose.parse.prose import LETTERS, is_not_a_result, may_be_the_map, role_of, step_in
from dptui.diagnose.parse.tokens import ASSIGNS, POINTERS, Key, Kind, Lexicon, Token
from dptui.problems.problem import Problem

Line = list[Token]

LONGEST_HEADING = 300  # characters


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
    lines = _lines(text, lexicon)
    for line in lines:
        _settle_keys(line, text)
    _mark_words_as_cells(lines, text, problem)
    lines = list(_with_details(lines, text))
    _mark_numbered_lines(lines, text)
    _mark_named_lines(lines, text, problem)
    splitter = _Splitter(text, problem)
    rows = []
    for line in lines:
        for at, row in enumerate(splitter.rows(line)):
            row.starts_a_line = at == 0
            rows.append(row)
    return _blocks(rows, text, fewest_cells(problem))


def _lines(text: str, lexicon: Lexicon) -> list[Line]:
    """The tokens of each line that has any. A line goes on while a bracket is open."""
    tokens = list(lexicon.tokens(text))
    opened: list[Token] = []
    for token in tokens:
        if token.kind == "open":
            opened.append(token)
        elif token.kind == "close" and opened:
            opened.pop()
        elif token.kind == "close":
            token.kind = "remark"
    for token in opened:
        token.kind = "remark"
    lines: list[Line] = [[]]
    number, depth = 1, 0
    for token in tokens:
        depth -= token.kind == "close"
        token.line, token.depth = number, depth
        depth += token.kind == "open"
        number += token.text.count("\n")
        if token.kind != "line":
            lines[-1].append(token)
        elif not depth:
            lines.append([])
    return list(filter(None, lines))


def _lead(token: Token, text: str) -> str:
    """What stands before a token on its line."""
    return text[max(token.start - LONGEST_HEADING, 0) : token.start].rpartition("\n")[2]


def _said(line: Line) -> Line:
    return [token for token in line if token.kind not in ("open", "close")]


def _settle_keys(line: Line, text: str) -> None:
    """Within a state's entry, what looks like a key may be an action, or where a move leads."""
    said = [token for token in line if token.kind == "key" or token.is_cell]
    said = list(dropwhile(lambda token: token.kind == "blank", said))
    count, owner = sum(token.kind == "key" for token in said), None
    for at, token in enumerate(said):
        if token.kind != "key":
            continue
        after = said[at + 1].kind if at + 1 < len(said) else ""
        is_assigned = ASSIGNS.match(text, token.end) is not None
        is_inside = owner is not None and (token.depth > owner.depth or said[at - 1] is owner)
        if token.actions:
            is_first = at == 0 and not token.depth and (after or role_of(_lead(token, text)) != "policy")
            has_entry = is_assigned or (after == "number" and (count != 2 or at == 0))
            token.kind = "key" if is_first or (has_entry and not (is_inside and is_assigned)) else "action"
        elif is_inside and token.text.isdecimal() and owner and isinstance(owner.key, tuple):
            token.kind = "remark" if token.depth > owner.depth else "number"
        elif at and said[at - 1].text in POINTERS and not is_assigned and after in ("", "key"):
            token.kind = said[at - 1].kind = "remark"
        owner = token if token.kind == "key" and not token.is_unknown else owner


def _mark_words_as_cells(lines: list[Line], text: str, problem: Problem) -> None:
    """A word is a cell where it is quoted in a list, is a state's whole entry, or fills a row of the map."""

    def may_be_a_row(line: Line) -> bool:
        said, whole = _said(line), text[line[0].start : line[-1].end]
        is_plain = all(token.is_cell or (token.kind == "word" and not role_of(token.text)) for token in said)
        return (
            is_plain and problem.shape[1:] == (len(said),) and len(said) > 2 and not re.search("[:=]", whole)
        )

    unknown: list[Token] = []
    for are_rows, group in groupby(lines, may_be_a_row):
        tokens = [token for line in group for token in _said(line)]
        are_rows = are_rows and len(tokens) > problem.shape[-1]
        words = [token for token in tokens if token.kind == "word"]
        if are_rows and 2 * len({word.text for word in words}) < len(tokens):
            unknown += words
    for line in lines:
        unknown += [
            one for one in line if one.depth and re.match(r"['\"](?! ?:)", text[one.end : one.end + 3])
        ]
        if len(line) > 1 and any(token.kind == "key" for token in line):
            is_entry = ASSIGNS.match(text, line[-2].end) or role_of(line[-2].text) == "policy"
            unknown += line[-1:] if is_entry else []
    for token in unknown:
        if token.kind == "word" and not role_of(token.text):
            token.kind, token.is_unknown = "blank", True


def _with_details(lines: list[Line], text: str) -> Iterator[Line]:
    """Joins indented lines such as "  action: up" to the line that names their state."""
    held: Line = []
    for line in lines:
        is_detail = (
            held
            and line[0].kind in ("word", "action", "blank")
            and len(_lead(line[0], text)) > len(_lead(held[0], text))
            and (
                any(ASSIGNS.match(text, token.end) for token in line[:5])
                or [one.kind for one in line] == ["action", "number"]
            )
            and not any(token.kind in ("key", "remark") for token in line)
        )
        if is_detail:
            held += line
            continue
        if held:
            yield held
        held = line if sum(token.kind == "key" for token in line) == 1 else []
        if not held:
            yield line
    if held:
        yield held


def _mark_numbered_lines(lines: list[Line], text: str) -> None:
    """In sentences that start alike, a first whole number that keeps changing is the state."""

    def first(line: Line) -> Token:
        return next((token for token in line if token.kind in ("number", "key")), line[0])

    def wording(line: Line) -> str | None:
        has_words = any(token.kind == "word" for token in line)
        is_open = first(line).text.isdecimal() and not any(token.kind == "key" for token in line)
        return _lead(first(line), text).strip() if is_open and has_words else None

    for lead, group in groupby(lines, wording):
        labels = [first(line) for line in group]
        is_about_states = lead is not None and role_of(lead) not in ("step", "other")
        if is_about_states and len(labels) > 2 and all(a.text != b.text for a, b in pairwise(labels)):
            for label in labels:
                label.kind, label.key = "key", (int(label.text[:9]),)


def _mark_named_lines(lines: list[Line], text: str, problem: Problem) -> None:
    """In a list with a line for each state, the words that start each line are its name."""

    def name(line: Line) -> str:
        found = re.match(
            r"[^\W\d_][\w']*(?: [^\W\d][\w']*)?(?: \d(?=[ :]+\S))?", text[line[0].start : line[0].start + 40]
        )
        first = line[0].text
        words = found[0] if found and not any(token.actions for token in line[1:2]) else first
        is_entry = 1 < len(_said(line)) < 12 and any(t.kind in ("number", "action") for t in line[1:])
        is_free = not any(token.kind == "remark" or isinstance(token.key, tuple) for token in line)
        return (
            words
            if is_entry
            and is_free
            and first[0].isalpha()
            and not role_of(words)
            and first.casefold() != "state"
            else ""
        )

    for is_named, group in groupby(lines, lambda line: bool(name(line))):
        entries = list(group)
        names = list(map(name, entries))
        if not is_named or len(set(names)) < len(names) or not 1 < len(names) in sizes_of(problem):
            continue
        if any(line[0].kind != "key" for line in entries) and (problem.names or max(map(len, names)) < 3):
            for line, words in zip(entries, names, strict=True):
                label = Token("key", words, line[0].start, line[0].key or words, line=line[0].line)
                line[:] = [label, *(token for token in line if token.start >= label.end)]


class _Splitter:
    """Cuts a line into the entries of states, and runs of cells. What is left is prose."""

    def __init__(self, text: str, problem: Problem) -> None:
        self._text, self._size, self._table = text, problem.size, fewest_cells(problem)
        self._is_grid, self._actions = len(problem.shape) == 2, len(problem.actions)
        self._least_run = max(2, min(3, *problem.shape))  # fewer cells among words are part of a sentence

    def rows(self, line: Line) -> Iterator[Row]:
        end = line[0].start - len(_lead(line[0], self._text))
        for token in line:
            if token.is_cell or token.kind == "key":
                token.before, end = (
                    self._text[max(end, token.start - LONGEST_HEADING) : token.start],
                    token.end,
                )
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
            said = key.before if at > keys[0] else _lead(key, self._text)
            lead = said if LETTERS.search(said) else lead
            if cells := cells[: len(cells) - len(rest)]:
                yield Row(cells, key.key, lead, key)
                width = len(cells)
            if rest:
                yield Row(rest)
        yield from self._runs(line[start:], is_prose)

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
            is_named = token.kind == "action" and re.search("[:=]", token.before) and not token.depth
            if (
                at in edges
                or token.kind == "word"
                or (token.kind == "remark" and not token.depth)
                or is_named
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
                yield Row(run, lead=_lead(run[0], self._text) if is_prose else "")

    def _edges(self, tokens: Line) -> set[int]:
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
