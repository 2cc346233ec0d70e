"""Repeats an edit on the lines that were copied from its own, such as the column's after the row's."""

import difflib
import re
from collections.abc import Iterator
from functools import lru_cache

from dptui.debug.edits.code import Code, Edit

MAX_COST = 3.6  # of an edit that is worth repeating
REPEAT_COST = 1.0
NEAR_LINES = 12  # further away, only a line with the very same words counts as a copy

_TOKEN = re.compile(r"""\s*(?:[\w.]*\w|"[^"]*"|'[^']*'|[<>=!+*/-]+|\S)""")


def repeated(code: Code, edit: Edit) -> Iterator[Edit]:
    if edit.cost > MAX_COST or len(edit.changes) != 1:
        return
    ((line, new_lines),) = edit.changes.items()
    if len(new_lines) != 1 or not (copies := _copies(code, line)):
        return
    old, new = _tokens(code.lines[line - 1]), _tokens(new_lines[0])
    steps = difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    changes = {}
    for number in copies:
        other = _tokens(code.lines[number - 1])
        words = {one.strip(): two.strip() for one, two in zip(old, other, strict=True) if one != two}
        parts = [
            other[a:b] if step == "equal" else [_renamed(token, words) for token in new[c:d]]
            for step, a, b, c, d in steps
        ]
        text = code.lines[number - 1]
        comment = text[len(code.indent(number)) + len("".join(other)) :]
        changes[number] = [code.indent(number) + "".join(token for part in parts for token in part) + comment]
    yield Edit(edit.cost + REPEAT_COST, {line: new_lines, **changes}, min(line, *copies))


@lru_cache(maxsize=256)
def _copies(code: Code, line: int) -> list[int]:
    own = _tokens(code.lines[line - 1])
    found = []
    for number, text in enumerate(code.lines, 1):
        other = _tokens(text)
        if number != line and len(own) == len(other) > 4 and code.has_run(number):
            is_alike = all(_shape(one) == _shape(two) for one, two in zip(own, other, strict=True))
            if own == other or (is_alike and abs(number - line) <= NEAR_LINES):
                found.append(number)
    return found


@lru_cache(maxsize=4096)
def _tokens(line: str) -> list[str]:
    """Each with the space before it; no indentation and no comment."""
    tokens = _TOKEN.findall(line.strip())
    return tokens[: next((at for at, token in enumerate(tokens) if token.strip() == "#"), None)]


def _shape(token: str) -> str:
    word = token.strip()
    return word if word in "()[]{},:" else "word" if word[-1].isalnum() or word[-1] in "_\"'" else "sign"


def _renamed(token: str, words: dict[str, str]) -> str:
    word = token.strip()
    return token.replace(word, words.get(word, word)) if word[0].isalpha() else token
