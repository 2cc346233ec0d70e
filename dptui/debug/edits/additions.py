"""Edits that add what an expression lacks: a term, a factor, abs, a bound or a copy."""

import ast
import itertools
import re
from collections.abc import Iterator

from dptui.debug.edits.code import (
    ATOM,
    NUMBERS,
    OR,
    PRODUCT,
    SIGN,
    SUM,
    Code,
    Edit,
    bracketed,
    is_container,
    number_of,
    span_of,
)
from dptui.debug.edits.conditions import states_near, tests
from dptui.debug.edits.usage import free_names, renamed

MAX_OPERANDS = 20
MAX_LOOKED_UP = 4  # tables, and keys for each


def _is_read(code: Code, node: ast.expr) -> bool:
    is_literal_part = number_of(code.parents[node]) is not None
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load) and not is_literal_part


def whole_numbers(code: Code, node: ast.expr) -> Iterator[Edit]:
    """Indices, coordinates and counts."""
    if not _is_read(code, node) or number_of(node) is not None:
        return
    kind, text = code.kind(node), code.text(node)
    if kind == "float" and (code.is_index(node) or isinstance(code.parents[node], ast.Assign)):
        yield code.replace(node, f"int({text})", 2 if code.is_index(node) else 3.5)
    if kind == "array1" and isinstance(code.parents[node], ast.Call):
        yield from (code.replace(node, f"{code.operand(node, SUM)} {step}", 2.4) for step in ("+ 1", "- 1"))
    if kind != "int":
        return
    term, factor = code.operand(node, SUM), code.operand(node, PRODUCT)
    if not any(
        number_of(getattr(each, "right", each)) == 1 for each in (node, code.parents[node])
    ):  # no n - 1 + 1
        yield from (code.replace(node, f"{term} {step}", 1.6) for step in ("+ 1", "- 1"))
    yield code.replace(
        node, f"max({text}, 0)", 1.5 if isinstance(code.parents[node], ast.Call | ast.Assign) else 2.4
    )
    yield code.replace(node, f"max({text}, 1)", 3.8)
    for each in code.variables(node.lineno, "int"):
        yield code.replace(node, f"min({text}, {each.name} - 1)", 3.2 + each.cost)
        yield code.replace(node, f"min({text}, {each.name})", 3.4 + each.cost)
        yield code.replace(node, f"{each.name} - 1 - {factor}", 4.2 + each.cost)
        yield code.replace(node, f"{each.name} - {factor}", 3.8 + each.cost)
        yield code.replace(node, f"min({text}, {each.name} - {factor})", 4 + each.cost)
        yield from (
            code.replace(node, f"{factor} {sign} {each.name}", 3.8 + each.cost) for sign in ("%", "//")
        )
    for each in code.variables(node.lineno, "list1", "tuple", "array1", "dict1"):
        yield code.replace(node, f"{each.name}[{text}]", 3.4 + each.cost)


def terms(code: Code, node: ast.expr) -> Iterator[Edit]:
    kind = code.kind(node)
    if kind == "bool" and isinstance(code.parents[node], ast.BinOp):
        yield code.replace(node, f"not {code.text(node)}", 1.2)
    if kind == "float" and isinstance(code.parents[node], ast.Compare):  # a tie, broken by rounding
        yield code.replace(node, f"{code.operand(node, SUM)} + 1e-9", 3)
    if not (kind in NUMBERS or kind.startswith("array")) or not _is_read(code, node):
        return
    text, term, factor = code.text(node), code.operand(node, SUM), code.operand(node, PRODUCT)
    # Values are floats, so whole numbers and literals lack a term less often.
    base = (0.8 if kind == "int" else 0) + (1.2 if number_of(node) is not None or code.is_index(node) else 0)
    yield code.replace(node, f"-{code.operand(node, SIGN)}", base + 2.2)
    yield code.replace(
        node, f"abs({text})", base + (1.1 if isinstance(getattr(node, "op", 0), ast.Sub) else 2.4)
    )
    if not code.is_index(node):
        yield code.replace(node, f"1 - {factor}", base + 2.7)
        yield from (
            code.replace(node, f"{factor} / {count}", base + (2 if count == 2 else 2.6 + count / 10))
            for count in (2, 3, 4, 5)
        )
        yield code.replace(node, f"round({text}, 9)", base + 4.2)
    operands = [(f"{number:.12g}", 0.6) for number in code.hints.right if number not in (0, 1)] + [
        ("-1", 1.2)
    ]
    for each in code.variables(node.lineno, *NUMBERS, *(["array"] if kind.startswith("array") else [])):
        if each.kind == "int" or not code.is_index(node):
            operands.append((each.name, each.cost + (0.5 if each.kind == "int" and kind != "int" else 0)))
    if not code.is_index(node):
        operands += _looked_up(code, node.lineno)
    is_factor = isinstance(getattr(code.parents[node], "op", None), ast.Mult)
    for name, cost in sorted(dict(operands[::-1]).items(), key=lambda each: each[1])[:MAX_OPERANDS]:
        yield code.replace(node, f"{name} * {factor}", base + 2 + cost)
        yield code.replace(node, f"{name} + {term}", base + (2.5 if is_factor else 2.1) + cost)
        yield code.replace(node, f"{term} - {name}", base + 3.2 + cost)
        yield code.replace(node, f"{factor} / {name}", base + 3.2 + cost)
    for each in code.variables(node.lineno, "list", "tuple", "dict", "range", "array1"):
        cost = 1.8 if number_of(node) == 1 and isinstance(code.parents[node], ast.Assign) else base + 3.2
        yield code.replace(node, f"{factor} / len({each.name})", cost + each.cost)
    for each in code.variables(node.lineno, kind) if kind.startswith("array") else ():
        yield code.replace(node, f"{factor} * (1 - {each.name})", 2.2 + each.cost)
    for each in code.variables(node.lineno, "bool"):
        yield code.replace(
            node, f"{factor} * (not {each.name})", base + 2.2 + each.cost - 0.1 * isinstance(node, ast.BinOp)
        )
    if isinstance(node, ast.Subscript | ast.Call) and kind == "float":
        yield from _backups(code, node)


def _looked_up(code: Code, line: int) -> Iterator[tuple[str, float]]:
    """Table entries: those that the program reads elsewhere, then any table at any key."""
    visible = {each.name for each in code.variables(line)}
    for node in code.expressions:
        if isinstance(node, ast.Subscript) and code.kind(node) in NUMBERS and free_names(node) <= visible:
            yield code.text(node), 1.0
    for table in code.variables(line, "list1", "array1", "dict1")[:MAX_LOOKED_UP]:
        for key in code.variables(line, "int", "tuple", "str")[:MAX_LOOKED_UP]:
            yield f"{table.name}[{key.name}]", 1.3 + max(table.cost, 0) + max(key.cost, 0)


def _backups(code: Code, node: ast.expr) -> Iterator[Edit]:
    """A next state's value where reward + discount × value was meant, or where the episode has ended."""
    text, numbers = code.text(node), code.variables(node.lineno, *NUMBERS)
    discounts = [each for each in numbers if 0.5 <= (each.value or 0) <= 1 and each.kind == "float"]
    for discount in discounts:
        for reward in numbers:
            cost = 3 + discount.cost + reward.cost
            yield code.replace(node, f"{reward.name} + {discount.name} * {text}", cost)
    keys = [code.text(node.slice)] if isinstance(node, ast.Subscript) else []
    for discount, key in itertools.product(discounts, keys):
        for source in code.variables(node.lineno, "function", "list1", "dict1", "array"):
            paid = f"{source.name}({key})" if source.kind == "function" else f"{source.name}[{key}]"
            yield code.replace(node, f"{paid} + {discount.name} * {text}", 3 + discount.cost + source.cost)
    for test, _, cost in tests(code, node.lineno, keys or states_near(code, node.lineno)[:2]):
        yield code.replace(node, f"0 if {test} else {text}", 3.6 + cost)


def special_cases(code: Code, node: ast.expr) -> Iterator[Edit]:
    """A reward or a next state that is another for some states."""
    kind, parent = code.kind(node), code.parents[node]
    holder = code.parents[parent] if isinstance(parent, ast.Tuple) else parent
    if not (isinstance(holder, ast.Return | ast.Assign) and _is_read(code, node)):
        return
    text, states = code.operand(node, OR), states_near(code, node.lineno)
    others = [(f"{each:.12g}", 0.0) for each in code.hints.right[:2] if kind in NUMBERS]
    if kind in ("int", "tuple"):
        others += [
            (each.name, each.cost) for each in code.variables(node.lineno, kind)[:3] if each.name != text
        ]
    subjects = [text] if kind in ("int", "tuple") and number_of(node) is None else states[:2]
    for test, _, cost in tests(code, node.lineno, subjects) if others else ():
        for other, extra in others:
            yield code.replace(node, f"{other} if {test} else {text}", 3.6 + cost + extra)


def missing_terms(code: Code, node: ast.expr) -> Iterator[Edit]:
    """A sum that lacks one outcome, which differs from the last in a name or a sign."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and code.kind(node) != "int":
        for text, cost in variations(code, node.right):
            yield code.replace(node, f"{code.text(node)} + {bracketed(text, PRODUCT)}", 2.6 + cost)


def variations(code: Code, node: ast.expr | ast.stmt) -> Iterator[tuple[str, float]]:
    """Its text with another name or the other sign."""
    text = code.text(node)
    for name, kind in {
        each.id: code.kind(each) for each in ast.walk(node) if isinstance(each, ast.Name)
    }.items():
        for each in code.variables(node.lineno, kind or "?")[:MAX_LOOKED_UP]:
            if each.name != name and kind != "function":
                yield renamed(text, {name: each.name}), 0.6 + each.cost
    for sign in re.finditer(r"[-+](?= ?1\b)|(?<=[(,] )1\b|(?<=\()1\b", text):
        yield text[: sign.start()] + {"+": "-", "-": "+", "1": "-1"}[sign[0]] + text[sign.end() :], 0


def running_totals(code: Code, node: ast.expr) -> Iterator[Edit]:
    """An assignment that forgets what the variable held, or what the new value should be measured from."""
    parent = code.parents[node]
    if not isinstance(parent, ast.Assign | ast.AugAssign) or node is not parent.value:
        return
    target = code.text(parent.target if isinstance(parent, ast.AugAssign) else parent.targets[0])
    start = code.text((parent.lineno, parent.col_offset, node.lineno, node.col_offset))
    if code.kind(node) in NUMBERS and not start.endswith("("):
        whole = (parent.lineno, parent.col_offset, node.end_lineno or 0, node.end_col_offset or 0)
        yield code.rewrite(
            [(whole, f"{target} = max({target}, {code.text(node)})")],
            1 if isinstance(parent, ast.Assign) and code.kind(node) == "float" else 2.6,
        )
        yield code.rewrite([(whole, f"{target} = min({target}, {code.text(node)})")], 2.8)
        yield code.rewrite([(whole, f"{target} = max({target}, abs({code.text(node)}))")], 2.6)
    match node:
        case ast.Call(ast.Name("max"), [one, other]) if target in (code.text(one), code.text(other)):
            added = other if code.text(one) == target else one
            yield code.replace(node, f"{target} + {code.text(added)}", 2.2)
    match parent:
        case ast.Assign([ast.Subscript(table, key)]) if code.kind(table) == "dict1":
            yield code.replace(
                node, f"{code.text(table)}.get({code.operand(key, SUM)}, 0) + {code.text(node)}", 2
            )
        case ast.Assign([first, second]) if parent.col_offset == len(
            code.indent(parent.lineno)
        ):  # a = b = table
            lines = (f"{code.text(each)} = {code.text(node)}" for each in (first, second))
            yield code.rewrite([(span_of(parent), f"\n{code.indent(parent.lineno)}".join(lines))], 1.2)
    if code.kind(node) == "bool":
        yield code.replace(node, f"{target} and {code.text(node)}", 0.9)
        yield code.replace(node, f"{target} or {code.text(node)}", 1.6)


def containers(code: Code, node: ast.expr) -> Iterator[Edit]:
    """Shared where it should be copied, turned the wrong way, or not reduced to a number."""
    kind, parent = code.kind(node), code.parents[node]
    if not is_container(kind) or not _is_read(code, node):
        return
    text, numpy = code.operand(node, ATOM), code.alias("numpy")
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript) and not isinstance(parent, ast.Subscript):
        cost = 0.3 if isinstance(parent, ast.Assign) else 1 if isinstance(parent, ast.Tuple) else 2.2
        yield code.replace(node, _copy_of(code, text, kind), cost)
    elif kind[-1] == "2" and (original := _shallowly_copied(node)):
        yield code.replace(node, _copy_of(code, code.operand(original, ATOM), kind), 1)
    if kind.startswith("array"):
        if kind != "array1":
            yield code.replace(node, f"{text}.T", 2)
        yield code.replace(node, f"{text}.astype(float)", 2.6)
        for method in ("max()", "all()", "any()", "sum()", "flatten()"):
            yield code.replace(node, f"{text}.{method}", 3.2)
        yield code.replace(node, f"{text}[:, None]", 3.4)
        yield code.replace(node, f"{text} / {text}.sum()", 3)
        for method in ("max", "sum", "mean") if kind != "array1" else ():
            yield from (code.replace(node, f"{text}.{method}(axis={axis})", 3.6) for axis in (-1, 0))
        if isinstance(parent, ast.Assign):
            yield code.replace(node, f"{text} / {text}.sum(axis=-1, keepdims=True)", 3.2)
    if not isinstance(parent, ast.Subscript):
        yield code.replace(node, f"{text}[::-1]", 3.4)
        yield code.replace(node, f"{text}[1:]", 4)
        if kind.startswith("dict"):
            yield code.replace(node, f"{text}.values()", 2.5)
        elif kind == "list1":
            yield code.replace(node, f"max({code.text(node)})", 3.2)
        for key in code.variables(node.lineno, "int", "tuple", "str"):
            yield code.replace(node, f"{text}[{key.name}]", 3.2 + key.cost)
    if numpy and isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
        yield code.replace(node, f"{numpy}.abs({code.text(node)})", 1.05)


def extremes(code: Code, node: ast.expr) -> Iterator[Edit]:
    """A max or min of what may be empty, or of a dict's keys where its values were meant."""
    match node:
        case ast.Call(ast.Name("max" | "min" as name), [items], []):
            text = code.text(items)
            if code.kind(items).startswith("dict"):
                yield code.replace(node, f"{name}({text}, key={code.operand(items, ATOM)}.get)", 1)
            else:
                yield code.replace(node, f"{name}({text}, default=0)", 1.8)


def shared_rows(code: Code, node: ast.expr) -> Iterator[Edit]:
    """[row] * n and dict.fromkeys(keys, row) hold one row many times."""
    match node:
        case ast.BinOp(ast.List([row]), ast.Mult(), count) | ast.BinOp(count, ast.Mult(), ast.List([row])):
            if number_of(row) is None:
                made = code.text(row) + (".copy()" if isinstance(row, ast.Name) else "")
                yield code.replace(node, f"[{made} for _ in range({code.text(count)})]", 0.8)
        case ast.Call(ast.Attribute(attr="fromkeys"), [keys, row]):
            yield code.replace(node, f"{{key: {code.text(row)} for key in {code.text(keys)}}}", 1)


def _copy_of(code: Code, text: str, kind: str) -> str:
    if kind in ("list2", "dict2") and (module := code.alias("copy")):
        return f"{module}.deepcopy({text})"
    nested = {
        "list2": f"[row.copy() for row in {text}]",
        "dict2": f"{{k: row.copy() for k, row in {text}.items()}}",
    }
    return nested.get(kind, f"{text}.copy()")


def _shallowly_copied(node: ast.expr) -> ast.expr | None:
    """The x of x.copy() or list(x)."""
    if not isinstance(node, ast.Call):
        return None
    if isinstance(node.func, ast.Attribute) and node.func.attr == "copy" and not node.args:
        return node.func.value
    return node.args[0] if len(node.args) == 1 else None
