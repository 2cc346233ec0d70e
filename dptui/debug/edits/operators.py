"""Edits of operators and brackets."""

import ast
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator

from dptui.debug.edits.code import (
    AND,
    NUMBERS,
    OR,
    SIGN,
    Code,
    Edit,
    between,
    span_of,
)

MAX_BRACKETED_TERMS = 7

# What each operator is mistaken for, likeliest first.
_MEANT = {
    "+": ("-", "*"),
    "-": ("+", "*"),
    "*": ("+", "/", "@", "-"),
    "/": ("//", "*", "%"),
    "//": ("%", "/", "*"),
    "%": ("//", "-"),
    "@": ("*",),
    "**": ("*",),
    "^": ("*",),
    "&": ("|",),
    "|": ("&",),
    "<": (">", "<=", ">=", "==", "!="),
    ">": ("<", ">=", "<=", "==", "!="),
    "<=": ("<", ">=", ">", "=="),
    ">=": (">", "<=", "<", "=="),
    "==": ("!=", "in", ">=", "<=", "<", ">"),
    "!=": ("==", "not in", "<", ">"),
    "in": ("not in", "=="),
    "not in": ("in", "!="),
    "is": ("==", "is not"),
    "is not": ("!=", "is"),
    "and": ("or",),
    "or": ("and",),
}
_OPERATOR = re.compile(r"([\s)\\]*)([^\s()\\]+(?: in| not)?)([\s(\\]*)")
_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.MatMult: "@"}
_ARITHMETIC |= {ast.FloorDiv: "//", ast.Mod: "%"}


def operators(code: Code, node: ast.expr) -> Iterator[Edit]:
    gaps = [between(one, other) for one, other in itertools.pairwise(_operands(node))]
    for gap in gaps:
        if found := _OPERATOR.fullmatch(code.text(gap)):
            for rank, meant in enumerate(_MEANT.get(found[2], ())):
                spaced = f" {meant} " if meant[-1].isalpha() and not found[1] else meant
                yield code.rewrite([(gap, found[1] + spaced + found[3])], 1.1 + 0.5 * rank)
    if isinstance(node, ast.BoolOp) and len(gaps) > 1:
        old, new = ("and", "or") if isinstance(node.op, ast.And) else ("or", "and")
        yield code.rewrite([(gap, code.text(gap).replace(old, new)) for gap in gaps], 1.5)


def parallel_tests(code: Code, node: ast.expr) -> Iterator[Edit]:
    """The same slip in the tests of both the row and the column."""
    parts = [each for each in getattr(node, "values", ()) if isinstance(each, ast.Compare)]
    alike = defaultdict(list)
    for part in parts:
        for position, pair in enumerate(itertools.pairwise(_operands(part))):
            alike[position, code.text(between(*pair)).strip()].append(between(*pair))
    for (_, sign), gaps in alike.items():
        for meant in _MEANT.get(sign, ())[:2] if len(gaps) > 1 else ():
            yield code.rewrite([(gap, code.text(gap).replace(sign, meant)) for gap in gaps], 1.3)
    if len(parts) > 1 and isinstance(node, ast.BoolOp):
        lower = "{} < 0 or " if isinstance(node.op, ast.Or) else "{} >= 0 and "
        yield code.rewrite([(span_of(p), lower.format(code.text(p.left)) + code.text(p)) for p in parts], 2)


def _operands(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    if isinstance(node, ast.Compare):
        return [node.left, *node.comparators]
    return node.values if isinstance(node, ast.BoolOp) else []


def operands(code: Code, node: ast.expr) -> Iterator[Edit]:
    """One too many, or in the wrong order."""
    if isinstance(node, ast.UnaryOp):
        yield code.replace(node, code.text(node.operand), 1.3)
    elif isinstance(node, ast.IfExp):
        yield code.swap(node.body, node.orelse, 1.5)
        yield from (code.replace(node, code.text(kept), 2.6) for kept in (node.body, node.orelse))
    elif isinstance(node, ast.BinOp):
        yield from (code.replace(node, code.text(kept), 1.7) for kept in (node.left, node.right))
        if not isinstance(node.op, ast.Add | ast.Mult):
            yield code.swap(node.left, node.right, 1.2 if isinstance(node.op, ast.MatMult) else 1.8)
    elif isinstance(node, ast.BoolOp):
        joint, least = (" and ", AND) if isinstance(node.op, ast.And) else (" or ", OR)
        for dropped in node.values:
            kept_text = joint.join(code.operand(each, least) for each in node.values if each is not dropped)
            yield code.replace(node, kept_text, 2)
        first, *rest = node.values
        if isinstance(first, ast.Compare) and not isinstance(rest[-1], ast.Compare):  # s == 0 or 15
            subject = code.text((*span_of(first)[:2], *span_of(first.comparators[0])[:2]))
            bare = (each for each in rest if not isinstance(each, ast.Compare))
            yield code.rewrite([(span_of(each), subject + code.text(each)) for each in bare], 1)


def brackets(code: Code, node: ast.expr) -> Iterator[Edit]:
    """The same terms with one pair of brackets elsewhere, perhaps with a factor moved too."""
    if not _is_arithmetic(node):
        return
    outer, outer_signs = _flattened(code, node, keeps_brackets=True)
    if 2 < len(outer) <= 2 * MAX_BRACKETED_TERMS:
        yield from (code.replace(node, text, 1.6) for text in _bracketings(outer, outer_signs))
    terms, signs = _flattened(code, node)
    if not 2 < len(terms) <= MAX_BRACKETED_TERMS:
        return
    yield from (code.replace(node, text, 1.6) for text in _bracketings(terms, signs))
    for at, term in enumerate(terms):
        gap = at if at < len(signs) and signs[at] == "*" else at - 1
        if gap < 0 or signs[gap] != "*":
            continue
        rest, rest_signs = terms[:at] + terms[at + 1 :], signs[:gap] + signs[gap + 1 :]
        for place in range(len(rest)):
            moved = [*rest[:place], term, *rest[place:]], [*rest_signs[:place], "*", *rest_signs[place:]]
            yield from (code.replace(node, text, 2.1) for text in _bracketings(*moved))


def choices(code: Code, node: ast.expr) -> Iterator[Edit]:
    """`a + b if test else c` is read as `(a + b) if test else c`."""
    match node:
        case ast.IfExp(test, ast.BinOp(left, ast.Add(), right), other):
            choice = f"{code.text(right)} if {code.text(test)} else {code.text(other)}"
            yield code.replace(node, f"{code.text(left)} + ({choice})", 1.2)
        case ast.IfExp(test, body, ast.BinOp(left, ast.Add(), right)):
            choice = f"{code.text(body)} if {code.text(test)} else {code.text(left)}"
            yield code.replace(node, f"({choice}) + {code.text(right)}", 1.2)


def missing_rewards(code: Code, node: ast.expr) -> Iterator[Edit]:
    """p * γ * V for p * (r + γ * V): the new term joins all the factors but one."""
    terms, signs = _flattened(code, node)
    if len(terms) > 2 and set(signs) == {"*"}:
        for at, each in itertools.product(range(len(terms)), code.variables(node.lineno, *NUMBERS)):
            rest = " * ".join(terms[:at] + terms[at + 1 :])
            yield code.replace(node, f"{terms[at]} * ({each.name} + {rest})", 1.9 + 0.2 * at + each.cost)


def _is_arithmetic(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and type(node.op) in _ARITHMETIC


def _flattened(code: Code, node: ast.expr, keeps_brackets: bool = False) -> tuple[list[str], list[str]]:
    if not (isinstance(node, ast.BinOp) and _is_arithmetic(node)):
        return [code.operand(node, SIGN)], []
    gap = code.text(between(node.left, node.right))
    (left, left_signs), (right, right_signs) = (
        ([f"({code.text(side)})"], [])
        if keeps_brackets and mark in gap
        else _flattened(code, side, keeps_brackets)
        for side, mark in ((node.left, ")"), (node.right, "("))
    )
    return left + right, [*left_signs, _ARITHMETIC[type(node.op)], *right_signs]


def _bracketings(terms: list[str], signs: list[str]) -> Iterator[str]:
    def joined(parts: list[str]) -> str:
        return parts[0] + "".join(f" {sign} {part}" for sign, part in zip(signs, parts[1:], strict=True))

    yield joined(terms)
    for first, last in itertools.combinations(range(len(terms)), 2):
        if last - first < len(terms) - 1 and set(signs[first:last]) != {"*"}:
            parts = list(terms)
            parts[first], parts[last] = f"({parts[first]}", f"{parts[last]})"
            yield joined(parts)
