"""Edits of whole statements: deleted, moved, exchanged or indented otherwise."""

import ast
import re
from collections.abc import Iterator

from dptui.debug.edits.blocks import (
    block_of,
    function_of,
    inserted,
    is_movable,
    reindented,
    rows_of,
    slots,
)
from dptui.debug.edits.code import Code, Edit, between, span_of

MAX_MOVED_STATEMENTS = 4
MAX_MOVE_LINES = 25
MAX_EXCHANGE_LINES = 6


def keywords(code: Code, node: ast.stmt) -> Iterator[Edit]:
    line = code.lines[node.lineno - 1]
    for old, new, cost in (
        ("break", "continue", 1.2),
        ("continue", "break", 2),
        ("pass", "continue", 1.2),
        ("pass", "break", 1.5),
        ("elif", "if", 2),
        ("if", "elif", 1.8),
        ("if", "while", 2.5),
        (r"return\b.*", "continue", 2.5),
    ):
        if (changed := re.sub(rf"^(\s*){old}(?!\w)", rf"\g<1>{new}", line)) != line:
            yield Edit(cost, {node.lineno: [changed]}, node.lineno)
    if isinstance(node, ast.Assign | ast.AugAssign):
        gap = between(node.target if isinstance(node, ast.AugAssign) else node.targets[-1], node.value)
        for sign, cost in (("=", 1.1), ("+=", 1.1), ("-=", 1.8), ("*=", 3), ("|=", 3), ("&=", 3)):
            yield code.rewrite([(gap, re.sub(r"[-+*/&|]*=\+?", sign, code.text(gap), count=1))], cost)
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Name | ast.Attribute | ast.Subscript):
            yield code.swap(node.targets[0], node.value, 1.4)
    elif isinstance(node, ast.Expr) and isinstance(test := node.value, ast.Compare):  # == for =
        yield code.rewrite([(between(test.left, test.comparators[0]), " = ")], 0.8)
    elif (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and code.kind(node.value) != "NoneType"
    ):
        for each in code.variables(node.lineno, code.kind(node.value) or "?"):  # its result is dropped
            yield code.replace(node.value, f"{each.name} = {code.text(node)}", 1.5 + each.cost)


def exchanges(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """Two values or two branches, each where the other should be."""
    if isinstance(node, ast.If) and len(node.orelse) == 1 and isinstance(other := node.orelse[0], ast.If):
        whole = [(*span_of(each.test)[:2], *span_of(each.body[-1])[2:]) for each in (node, other)]
        if code.indent(node.lineno) == code.indent(other.lineno):
            yield code.rewrite([(whole[0], code.text(whole[1])), (whole[1], code.text(whole[0]))], 2)
    if (
        isinstance(node, ast.If)
        and node.orelse
        and code.indent(node.orelse[0].lineno) != code.indent(node.lineno)
    ):
        rows = range(
            rows_of(node.body)[-1] + 1, rows_of(node.orelse)[-1] + 1
        )  # an else that belongs further out
        yield Edit(2.4, {n: [code.lines[n - 1].replace(code.step, "", 1)] for n in rows}, rows[0])
    for later in code.statements:
        if type(later) is type(node) and 0 < later.lineno - node.lineno <= MAX_EXCHANGE_LINES:
            one, two = (getattr(each, "test", None) or getattr(each, "value", None) for each in (node, later))
            if one and two and code.kind(one) == code.kind(two) and not isinstance(node, ast.Expr):
                yield code.swap(one, two, 2.4 + 0.1 * (later.lineno - node.lineno))
                if isinstance(node, ast.AugAssign) and isinstance(later, ast.AugAssign):
                    yield code.swap(node, later, 2.1)


def deletions(code: Code, node: ast.stmt) -> Iterator[Edit]:
    if not is_movable(code, node):
        return
    rows = rows_of([node])
    is_alone = len(block_of(code, node)) == 1
    if not is_alone:
        yield Edit(2 + 0.3 * (len(rows) - 1), dict.fromkeys(rows, ()), node.lineno)
    if isinstance(node, ast.If | ast.For | ast.While) and not node.orelse and is_movable(code, node.body[0]):
        body = reindented(code, node.body, code.indent(node.lineno))
        yield Edit(2.8, {**dict.fromkeys(rows, ()), node.lineno: body}, node.lineno)


def moves(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """This statement, alone or with the next few, in another place in its function. Indenting is such a move."""
    if not is_movable(code, node):
        return
    block = block_of(code, node)
    start = block.index(node)
    rest = len(block) - start
    for count in sorted({*range(1, min(rest, MAX_MOVED_STATEMENTS) + 1), rest} - {len(block)}):
        moved = block[start : start + count]
        rows = rows_of(moved)
        for slot in slots(code, function_of(code, node)):
            if any(each in moved for each in (slot.owner, *code.ancestors(slot.owner))):
                continue
            low, high = (slot.line, rows[0] - 1) if slot.line < rows[0] else (rows[-1], slot.line)
            passed = sum(1 for each in code.statements if low < each.lineno <= high)
            if high - low > MAX_MOVE_LINES or (not passed and slot.owner is code.parents[node]):
                continue
            cost = 1 + 0.2 * len(rows) + (0.7 + min(0.15 * passed, 1.2) if passed else 0)
            new = reindented(code, moved, slot.indent)
            if not passed:
                yield Edit(cost, {n: [text] for n, text in zip(rows, new, strict=True)}, node.lineno)
            else:
                yield Edit(cost, dict.fromkeys(rows, ()) | inserted(code, slot, new), node.lineno)


def nestings(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """Two loops the wrong way round, or an else that belongs to the statement inside or outside."""
    if isinstance(node, ast.For) and isinstance(inner := node.body[0], ast.For):
        one, other = ((*span_of(each.target)[:2], *span_of(each.iter)[2:]) for each in (node, inner))
        yield code.rewrite([(one, code.text(other)), (other, code.text(one))], 2.6)
    if isinstance(node, ast.If | ast.For | ast.While) and node.orelse and is_movable(code, node.orelse[0]):
        header = next(n for n in range(node.orelse[0].lineno, 0, -1) if "else" in code.lines[n - 1] or n == 1)
        rows, old = range(header, rows_of(node.orelse)[-1] + 1), code.indent(node.lineno)
        for indent in (old + code.step, old[: -len(code.step)]):
            yield Edit(2.2, {n: [indent + code.lines[n - 1][len(old) :]] for n in rows}, header)
        yield Edit(2.6, {**dict.fromkeys(rows, ()), header: reindented(code, node.orelse, old)}, header)
