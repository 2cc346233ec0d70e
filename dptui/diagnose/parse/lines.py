"""Groups tokens into lines, and settles which tokens name states.

A loop prints the same words around different numbers. So words that come again on the next line are wording,
and the first thing that differs is a label.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile, groupby, pairwise

from dptui.diagnose.parse.layouts import SHORT_NAME, sizes_of
from dptui.diagnose.parse.prose import role_of
from dptui.diagnose.parse.tokens import ASSIGNS, POINTERS, Lexicon, Token
from dptui.problems.problem import Problem

Line = list[Token]

LONGEST_HEADING = 300  # characters
LONGEST_ENTRY = 11  # tokens on a line that starts with a name that the scenario lacks
_NAME = re.compile(r"[^\W\d_][\w']{0,20}(?: [^\W\d][\w']{0,20})?(?: \d(?=[ :]+\S))?")


def lines_of(text: str, lexicon: Lexicon, problem: Problem) -> list[Line]:
    lines = _lines(text, lexicon)
    for line in lines:
        _settle_keys(line, text)
    _mark_numbers_in_headings(lines)
    _mark_words_as_cells(lines, text, problem)
    lines = list(_with_details(lines, text))
    _mark_numbered_lines(lines, text)
    _mark_named_lines(lines, text, problem)
    return lines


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


def lead_of(token: Token, text: str) -> str:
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
            is_first = at == 0 and not token.depth and (after or role_of(lead_of(token, text)) != "policy")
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
            and len(lead_of(line[0], text)) > len(lead_of(held[0], text))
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
        return lead_of(first(line), text).strip() if is_open and has_words else None

    for lead, group in groupby(lines, wording):
        labels = [first(line) for line in group]
        is_about_states = lead is not None and role_of(lead) not in ("step", "other")
        if is_about_states and len(labels) > 2 and all(a.text != b.text for a, b in pairwise(labels)):
            for label in labels:
                label.kind, label.key = "key", (int(label.text[:9]),)


def _mark_named_lines(lines: list[Line], text: str, problem: Problem) -> None:
    """In a list with a line for each state, the words that start each line are its name."""

    def name(line: Line) -> str:
        found = _NAME.match(text, line[0].start)
        words = found[0] if found and not any(token.actions for token in line[1:2]) else line[0].text
        is_entry = len(_said(line)) <= LONGEST_ENTRY and any(t.kind in ("number", "action") for t in line[1:])
        is_taken = any(token.kind == "remark" or isinstance(token.key, tuple) for token in line)
        is_own = line[0].kind == "key" and words == line[0].text  # a state may be called Pass or Move
        is_name = found and (is_own or not role_of(words)) and line[0].text.casefold() != "state"
        return words if is_entry and is_name and not is_taken else ""

    for is_named, group in groupby(lines, lambda line: bool(name(line))):
        entries = list(group)
        names = list(map(name, entries))
        is_a_list = is_named and 1 < len(set(names)) == len(names) and len(names) in sizes_of(problem)
        is_known = all(line[0].kind == "key" for line in entries)
        if is_a_list and not is_known and (problem.names or max(map(len, names)) <= SHORT_NAME):
            for line, words in zip(entries, names, strict=True):
                label = Token("key", words, line[0].start, line[0].key or words, line=line[0].line)
                line[:] = [label, *(token for token in line if token.start >= label.end)]


def _mark_numbers_in_headings(lines: list[Line]) -> None:
    """A whole number among words, in any language, is no cell of the decimals under it: "nach 31 Iterationen"."""
    for line, below in pairwise(lines):
        others = [token for token in line if token.kind != "word"]
        is_above_a_row = all(token.kind not in ("word", "key") for token in below) and any(
            token.kind == "number" and "." in token.text for token in below
        )
        is_heading = len(others) == 1 and line[0].kind == "word" and len(_said(below)) > 1
        if is_above_a_row and is_heading and others[0].kind == "number" and others[0].text.isdecimal():
            others[0].kind = "remark"
