"""Edits that use another variable, index or expression than the one written."""

import ast
import difflib
import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from dptui.debug.edits.code import ATOM, NUMBERS, Code, Edit, is_container, number_of, span_of
from dptui.debug.edits.usage import free_names, renamed

MAX_BORROWED_LENGTH = 70
MAX_RENAMED_USES = 6
MAX_ADAPTED_NAMES = MAX_ADAPTED_CHOICES = 3

_GYM_ATTRIBUTES = {"P": "unwrapped.P", "nS": "observation_space.n", "nA": "action_space.n"}


def variables(code: Code, node: ast.expr) -> Iterator[Edit]:
    if not isinstance(node, ast.Name | ast.Attribute) or code.kind(node) == "module":
        return
    text, kind = code.text(node), code.kind(node)
    is_stored = isinstance(node.ctx, ast.Store)
    others = [each for each in code.variables(node.lineno) if each.name != text and each.kind != "module"]
    if not kind:  # perhaps misspelt
        for name in difflib.get_close_matches(text, [each.name for each in others]):
            yield code.replace(node, name, 1)
    if text in ("int", "float") and isinstance(code.parents[node], ast.keyword | ast.Call):
        yield from (code.replace(node, other, 1.2) for other in ("float", "int", "bool") if other != text)
    if kind == "function" and text not in (each.name for each in code.variables(node.lineno)):
        return
    twins = [
        each for each in _on_line(code, node) if isinstance(each, type(node)) and code.text(each) == text
    ]
    for each in others:
        if (mismatch := _mismatch(kind, each.kind, code.is_index(node))) is not None:
            cost = 1.3 + mismatch + each.cost + (0.6 if is_stored else 0)
            yield code.replace(node, each.name, cost)
            if len(twins) > 1 and node is twins[0]:
                yield code.rewrite([(span_of(twin), each.name) for twin in twins], cost + 0.4)
    if kind in NUMBERS and not is_stored:
        constants = (*code.hints.right, 0, 1)
        yield from (code.replace(node, f"{number:.12g}", 3.6) for number in constants)
    if isinstance(node, ast.Attribute) and code.kind(node.value) in ("object", "function"):  # or a class
        attributes = (each for each in code.expressions if isinstance(each, ast.Attribute))
        for other in (each for each in attributes if code.kind(each) == kind):
            cost = 1.5 if code.text(other.value) == code.text(node.value) and kind == "object" else 2.4
            yield code.replace(node, f"{code.operand(node.value, ATOM)}.{other.attr}", cost)
    for pair in code.variables(node.lineno, "tuple") if kind == "int" and not is_stored else ():
        yield from (code.replace(node, f"{pair.name}[{at}]", 2.2 + pair.cost) for at in (0, 1))


def all_uses(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """Another variable throughout a few lines, such as a test and what it guards, or the two sideways moves."""
    later = [each for each in getattr(code.parents[node], "body", ()) if each.lineno == node.lineno + 1]
    parts = [node, *later]
    if not 0 < span_of(parts[-1])[2] - node.lineno <= MAX_RENAMED_USES or isinstance(node, ast.FunctionDef):
        return
    uses = defaultdict(list)
    for each in (each for part in parts for each in ast.walk(part)):
        if isinstance(each, ast.Name):
            uses[each.id].append(each)
    for name, nodes in uses.items():
        if len({each.lineno for each in nodes}) > 1 and all(isinstance(each.ctx, ast.Load) for each in nodes):
            for other in code.variables(node.lineno, code.kind(nodes[0]) or "?"):
                if other.name != name and other.kind != "function":
                    yield code.rewrite([(span_of(each), other.name) for each in nodes], 2 + other.cost)


def _mismatch(kind: str, other: str, is_index: bool) -> float | None:
    """None if a value of the other kind cannot be what was meant."""
    if kind == other:
        return 0
    if kind in NUMBERS and other in NUMBERS:
        return None if is_index and other == "float" else 0.8
    if is_container(kind) and is_container(other):
        return 1.2
    return 1.5 if not kind and other != "function" else None


def _on_line(code: Code, node: ast.expr) -> list[ast.expr]:
    nodes = (each for each in ast.walk(code.statement_of(node)) if isinstance(each, ast.expr))
    return sorted((each for each in nodes if each.lineno == node.lineno), key=span_of)


def exchanges(code: Code, node: ast.expr) -> Iterator[Edit]:
    """Two things on one line, each where the other should be."""
    if not (kind := code.kind(node)) or kind in ("function", "module"):
        return
    line = [
        each for each in _on_line(code, node) if isinstance(each, ast.Name | ast.Attribute | ast.Subscript)
    ]
    for other in line if node in line else ():
        if span_of(other)[:2] >= span_of(node)[2:] and code.kind(other) == kind:
            yield code.swap(node, other, 2.2)
            names = {code.text(node): code.text(other), code.text(other): code.text(node)}
            every = [(span_of(each), names[code.text(each)]) for each in line if code.text(each) in names]
            if len(every) > 2 and isinstance(node, ast.Name) and isinstance(other, ast.Name):
                yield code.rewrite(every, 2.4)


def complements(code: Code, node: ast.expr) -> Iterator[Edit]:
    """p and 1 - p, each where the other should be."""
    match node:
        case ast.BinOp(ast.Constant(1), ast.Sub(), chance):
            for other in ast.walk(code.statement_of(node)):
                if (
                    isinstance(other, type(chance))
                    and other is not chance
                    and code.text(other) == code.text(chance)
                ):
                    first, start, last, end = span_of(node)
                    is_bracketed = code.text((first, max(start - 1, 0), last, end + 1))[:1] == "("
                    whole = (first, start - is_bracketed, last, end + is_bracketed)
                    yield code.rewrite([(whole, code.text(chance)), (span_of(other), code.text(whole))], 1.3)


def subscripts(code: Code, node: ast.expr) -> Iterator[Edit]:
    if not isinstance(node, ast.Subscript):
        return
    base, index = code.operand(node.value, ATOM), node.slice
    if isinstance(node.value, ast.Subscript):
        yield code.swap(node.value.slice, index, 1.4)
    shorter = [base]
    if isinstance(index, ast.Tuple) and len(index.elts) > 1:
        shorter = [f"{base}[{', '.join(map(code.text, index.elts[:-1]))}]", base]
        yield from (code.replace(each, ":", 3) for each in index.elts)
    if isinstance(node.ctx, ast.Store):
        return
    yield from (code.replace(node, text, 2) for text in shorter)
    if code.kind(node) in NUMBERS:  # one action's value in place of the best
        best = f"{code.alias('numpy')}.max" if code.kind(node.value).startswith("array") else "max"
        row = shorter[0] + (".values()" if code.kind(node.value).startswith("dict") else "")
        yield code.replace(node, f"{best.lstrip('.')}({row})", 2.2)
        yield code.replace(node, code.text(index), 3.5)
    if isinstance(index, ast.Slice):
        ends = [code.text(end) if end else "" for end in (index.lower, index.upper)]
        for lower, upper in (("", ends[1]), (ends[0], ""), ("1", ends[1]), (ends[0], "-1")):
            yield code.replace(node, f"{base}[{lower}:{upper}]", 2.5)


def borrowed(code: Code, node: ast.expr) -> Iterator[Edit]:
    """An expression that the program has elsewhere, such as the right backup in another function."""
    kind = code.kind(node)
    if kind in ("", "function", "module", "str") or not isinstance(
        getattr(node, "ctx", ast.Load()), ast.Load
    ):
        return
    visible, own = {each.name for each in code.variables(node.lineno)}, free_names(node)
    for other in code.expressions:
        if isinstance(other, ast.Name | ast.Constant | ast.UnaryOp) or other.lineno != other.end_lineno:
            continue
        if (
            _mismatch(kind, code.kind(other), code.is_index(node)) is None
            or not (names := free_names(other)) <= visible
        ):
            continue
        text = code.text(other)
        if len(text) > MAX_BORROWED_LENGTH or not names:
            continue
        cost = 4.1 - 1.2 * len(own & names) / len(own | names) - (0.6 if type(other) is type(node) else 0)
        yield code.replace(node, text, cost + (0 if kind == code.kind(other) else 1))
        if isinstance(other, ast.Compare) and number_of(other.comparators[-1]) is not None and own & names:
            start = code.text((*span_of(other)[:2], *span_of(other.comparators[-1])[:2]))
            yield from (code.replace(node, start + number, cost + 0.3) for number in "01")


def adapted(code: Code, node: ast.expr) -> Iterator[Edit]:
    """A call or a formula that the program has elsewhere, about the variables of this line."""
    kind, parent = code.kind(node), code.parents[node]
    is_whole = not isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Compare) or isinstance(
        node, ast.Subscript
    )
    if (
        kind not in ("float", "int", "tuple")
        or not is_whole
        or isinstance(getattr(node, "ctx", 0), ast.Store)
    ):
        return
    visible = {each.name for each in code.variables(node.lineno)}
    for other in code.expressions:
        is_formula = isinstance(other, ast.BinOp) and not isinstance(code.parents[other], ast.BinOp)
        if not (is_formula or isinstance(other, ast.Call | ast.Subscript)) or code.kind(other) != kind:
            continue
        names = [each for each in ast.walk(other) if isinstance(each, ast.Name)]
        missing = {each.id: code.kind(each) for each in names if each.id in free_names(other) - visible}
        if not 0 < len(missing) <= MAX_ADAPTED_NAMES or other.lineno != other.end_lineno:
            continue
        options = [
            code.variables(node.lineno, each or "?")[:MAX_ADAPTED_CHOICES] for each in missing.values()
        ]
        for chosen in itertools.product(*options):
            new = {old: each.name for old, each in zip(missing, chosen, strict=True)}
            if len(set(new.values())) == len(new):
                cost = 3.4 + sum(0.3 + max(each.cost, -0.3) for each in chosen)
                yield code.replace(node, renamed(code.text(other), new), cost)


def renamings(code: Code, node: ast.expr) -> Iterator[Edit]:
    """A variable that overwrites another of the same name gets its own, along with the uses that mean it."""
    if not (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)):
        return
    statement = code.statement_of(node)
    scope = next(each for each in code.ancestors(node) if isinstance(each, ast.FunctionDef | ast.Module))
    same = sorted(
        (n for n in ast.walk(scope) if getattr(n, "id", getattr(n, "arg", "")) == node.id), key=span_of
    )
    if same[0] is node or not isinstance(statement, ast.For | ast.Assign):
        return
    if isinstance(statement, ast.For):
        start, end = span_of(statement.iter)[2:], span_of(statement)[2:]
    else:
        start, end = (
            span_of(statement)[2:],
            (getattr(code.parents[statement], "end_lineno", len(code.lines)) + 1, 0),
        )
    uses = [each for each in same if start <= span_of(each)[:2] < end]
    taken = {getattr(each, "id", "") for each in code.expressions}
    fresh = next(name for number in itertools.count(2) if (name := f"{node.id}{number}") not in taken)
    choices = [(uses, 1.7), *((uses[:count], 2.2) for count in range(1, min(len(uses), MAX_RENAMED_USES)))]
    for chosen, cost in [*choices, *(([use], 2.6) for use in uses[1:MAX_RENAMED_USES])]:
        yield code.rewrite([(span_of(each), fresh) for each in (node, *chosen)], cost)


def old_gym(code: Code, node: ast.expr) -> Iterator[Edit]:
    """Gymnasium no longer passes on `env.P`, and has dropped `nS` and `nA`. Every use changes at once."""
    if not (isinstance(node, ast.Attribute) and node.attr in _GYM_ATTRIBUTES and not code.kind(node)):
        return
    uses = [each for each in code.expressions if isinstance(each, ast.Attribute) and not code.kind(each)]
    pieces = [
        ((*span_of(each.value)[2:], *span_of(each)[2:]), f".{_GYM_ATTRIBUTES[each.attr]}")
        for each in uses
        if each.attr in _GYM_ATTRIBUTES
        and not (each.attr == "P" and code.text(each.value).endswith("unwrapped"))
    ]
    if pieces:
        yield replace(code.rewrite(pieces, 0.3), line=node.lineno)


def pairs(code: Code, node: ast.expr) -> Iterator[Edit]:
    """One cell's row and column in place of another's, as in V[i][j] for V[ni][nj]."""
    match node:
        case ast.Subscript(ast.Subscript(_, ast.Name() as row), ast.Name() as column):
            found = [(row, column)]
        case ast.Tuple(items) | ast.Call(_, items):
            found = [
                (a, b)
                for a, b in itertools.pairwise(items)
                if isinstance(a, ast.Name) and isinstance(b, ast.Name)
            ]
        case _:
            return
    for row, column in found:
        visible = {each.name: each.cost for each in code.variables(node.lineno, code.kind(row)[:5] or "?")}
        made = [name for _, name in code.bindings]
        for one, other in itertools.pairwise(made):  # a row and its column are made together
            if one in visible and other in visible and one not in (other, row.id) and other != column.id:
                cost = 1.4 + (visible[one] + visible[other]) / 2
                yield code.rewrite([(span_of(row), one), (span_of(column), other)], cost)
