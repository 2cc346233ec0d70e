"""Where statements stand, and the places between them."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from dptui.debug.edits.code import Code, span_of

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Slot(NamedTuple):
    """A place between two statements."""

    owner: ast.AST
    line: int  # new lines go after this one
    indent: str


def is_movable(code: Code, node: ast.stmt) -> bool:
    """It has its lines to itself, and is not an elif, a definition or a string."""
    is_string = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    first, start, last, end = span_of(node)
    after = code.lines[last - 1].encode()[end:].strip()
    is_elif = code.lines[first - 1].lstrip().startswith("elif")
    has_its_lines = start == len(code.indent(first)) and after[:1] in (b"", b"#")
    return has_its_lines and not (is_string or is_elif or isinstance(node, _DEFINITIONS))


def _blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    blocks = (getattr(node, name, None) for name in ("body", "orelse", "finalbody"))
    return (block for block in blocks if isinstance(block, list) and block)


def block_of(code: Code, node: ast.stmt) -> list[ast.stmt]:
    return next(block for block in _blocks(code.parents[node]) if node in block)


def function_of(code: Code, node: ast.AST) -> ast.AST:
    return next(
        each for each in code.ancestors(node) if isinstance(each, ast.FunctionDef | ast.ClassDef | ast.Module)
    )


def slots(code: Code, owner: ast.AST) -> Iterator[Slot]:
    for block in _blocks(owner):
        if is_movable(code, block[0]):
            yield Slot(owner, block[0].lineno - 1, code.indent(block[0].lineno))
        for node in block:
            if is_movable(code, node):
                yield Slot(owner, rows_of([node])[-1], code.indent(node.lineno))
            if not isinstance(node, _DEFINITIONS):
                yield from slots(code, node)


def rows_of(nodes: list[ast.stmt]) -> range:
    return range(nodes[0].lineno, span_of(nodes[-1])[2] + 1)


def reindented(code: Code, nodes: list[ast.stmt], indent: str) -> list[str]:
    old = code.indent(nodes[0].lineno)
    lines = (code.lines[number - 1] for number in rows_of(nodes))
    return [indent + line[len(old) :] if line.startswith(old) and line.strip() else line for line in lines]


def inserted(code: Code, slot: Slot, lines: list[str]) -> dict[int, list[str]]:
    if slot.line and code.source.can_edit(slot.line):
        return {slot.line: [code.lines[slot.line - 1], *lines]}
    return {slot.line + 1: [*lines, code.lines[slot.line]]}
