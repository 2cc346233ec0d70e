"""Edits for the usual misunderstandings of Python and NumPy."""

import ast
from collections.abc import Iterator

from dptui.debug.edits.code import ATOM, COMPARISON, NUMBERS, SIGN, Code, Edit, is_container, span_of

# An argument that a function is often called without.
_FORGOTTEN = {
    "pad": ('mode="edge"',),
    "meshgrid": ('indexing="ij"',),
    "reshape": ('order="F"',),
    "flatten": ('order="F"',),
    "ravel": ('order="F"',),
    "sorted": ("reverse=True",),
    "sort": ("reverse=True",),
    "enumerate": ("1",),
    "allclose": ("rtol=0",),
    "norm": ('float("inf")',),
    "convolve": ('mode="nearest"',),
    "correlate": ('mode="nearest"',),
    "make": ("is_slippery=True", "is_slippery=False"),
}
_ARRAY_MAKERS = ("array", "asarray", "full", "zeros", "zeros_like", "empty_like", "full_like", "ones_like")
_ONE_PASS = ("map", "zip", "filter", "product", "reversed", "enumerate", "ndindex", "values", "iter")


def forgotten_arguments(code: Code, node: ast.expr) -> Iterator[Edit]:
    if not isinstance(node, ast.Call):
        return
    name = code.text(node.func).rpartition(".")[2]
    every = sorted([*node.args, *node.keywords], key=span_of)
    end = span_of(every[-1])[2:] if every else (span_of(node)[2], span_of(node)[3] - 1)
    makes_array = code.kind(node).startswith("array") and name in _ARRAY_MAKERS
    for text in ("dtype=float",) if makes_array else _FORGOTTEN.get(name, ()):
        given = [each for each in node.keywords if text.startswith(f"{each.arg}=")]
        if name == "pad" and len(every) > 2:
            yield code.rewrite([((*span_of(every[2])[:2], *end), text)], 0.8)
        elif given:
            yield code.rewrite([(span_of(given[0]), text)], 1.2)
        else:
            yield code.rewrite([((*end, *end), f", {text}" if every else text)], 0.8)
    if name == "make":
        yield code.replace(node, f"{code.text(node)}.unwrapped", 1.5)
    match node:
        case ast.Call(ast.Attribute(owner, "dot"), [other]):
            turned = f"{code.operand(other, ATOM)}.dot({code.text(owner)})"
            yield code.replace(node, turned, 1.2)
        case ast.Call(_, [ast.Tuple([_, *_]) as shape, *_]) if name in ("transpose", "moveaxis"):
            yield code.replace(shape, f"{code.text(shape)}[::-1]", 3)
        case ast.Call(_, [one, other]) if name in ("max", "min") and code.kind(one).startswith("array"):
            numpy = code.alias("numpy")
            yield code.replace(node, f"{numpy}.{name}imum({code.text(one)}, {code.text(other)})", 1.5)


def conversions(code: Code, node: ast.expr) -> Iterator[Edit]:
    """A list never equals a tuple, a set drops repeats, and an iterator is empty after one pass."""
    if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return
    text, kind, parent = code.text(node), code.kind(node), code.parents[node]
    inside = text[1:-1]
    if isinstance(node, ast.List) and len(node.elts) > 1:
        is_pair = len(node.elts) == 2 and all(code.kind(each) == "int" for each in node.elts)
        yield code.rewrite([(span_of(node), f"({inside})")], 1.3 if is_pair else 4)
    elif isinstance(node, ast.Tuple) and text[0] + text[-1] == "()" and not code.is_index(node):
        yield code.rewrite([(span_of(node), f"[{inside}]")], 2.8)
    elif isinstance(node, ast.Set | ast.SetComp):
        yield code.rewrite([(span_of(node), f"[{inside}]")], 1.5)
    elif isinstance(node, ast.GeneratorExp):
        is_sole_argument = isinstance(parent, ast.Call) and span_of(node)[2:] == span_of(parent)[2:]
        yield code.rewrite([(span_of(node), f"([{inside}])" if is_sole_argument else f"[{inside}]")], 1.2)
    elif isinstance(node, ast.Call) and code.text(node.func).rpartition(".")[2] in _ONE_PASS:
        yield code.replace(node, f"list({text})", 0.9 if isinstance(parent, ast.Assign) else 2.5)
    elif kind in ("list1", "array1") and (isinstance(parent, ast.Compare) or code.is_index(node)):
        yield code.replace(node, f"tuple({text})", 1.5)
    elif kind == "tuple" and isinstance(parent, ast.Compare):
        yield code.replace(node, f"list({text})", 2.4)
    if (
        isinstance(node, ast.List | ast.Set)
        and (rows := [e for e in node.elts if isinstance(e, ast.List)])[1:]
    ):
        yield code.rewrite([(span_of(row), f"({code.text(row)[1:-1]})") for row in rows], 1.6)
    if kind == "array2" and isinstance(parent, ast.Compare):
        yield code.replace(node, f"{code.operand(node, ATOM)}.tolist()", 2)
    if kind == "str" and isinstance(parent, ast.Compare) and not isinstance(node, ast.Constant):
        yield from (
            code.replace(node, each.format(text), 3) for each in ("int({})", "{}.upper()", "{}.lower()")
        )


def attributes(code: Code, node: ast.expr) -> Iterator[Edit]:
    """One too many or too few, or a method that is not called."""
    parent, kind = code.parents[node], code.kind(node)
    if not isinstance(getattr(node, "ctx", None), ast.Load) or getattr(parent, "func", None) is node:
        return
    if isinstance(node, ast.Attribute) and code.kind(node.value) != "module":
        yield code.replace(node, code.text(node.value), 1.2 if node.attr == "T" else 3.2)
    if kind == "function" and not isinstance(parent, ast.Attribute | ast.keyword):
        yield code.replace(node, f"{code.text(node)}()", 1)
    if kind == "object" and not isinstance(parent, ast.Attribute):
        yield from (code.replace(node, f"{code.text(node)}.{name}", 2.6) for name in ("value", "name"))


def truth_values(code: Code, node: ast.expr) -> Iterator[Edit]:
    """0 is false like None, floats are seldom equal, and ~ is no `not`."""
    parent, kind = code.parents[node], code.kind(node)
    is_tested = getattr(parent, "test", None) is node or isinstance(parent, ast.BoolOp)
    is_tested |= isinstance(parent, ast.comprehension) and node in parent.ifs
    if is_tested and kind != "bool" and not isinstance(node, ast.Constant | ast.UnaryOp):
        yield code.replace(node, f"{code.operand(node, COMPARISON + 1)} is not None", 1.4)
    match node:
        case ast.UnaryOp(ast.Not(), inner) if code.kind(inner) != "bool":
            yield code.replace(node, f"{code.operand(inner, COMPARISON + 1)} is None", 1.3)
        case ast.UnaryOp(ast.Invert(), inner):
            yield code.replace(node, f"not {code.text(inner)}", 1)
        case ast.BoolOp(ast.Or(), [first, second]) if code.kind(first) != "bool":
            one = code.text(first)
            yield code.replace(node, f"{code.text(second)} if {one} is None else {one}", 1.4)
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as sign], [right]) if code.kind(left) == "float":
            test = "<" if isinstance(sign, ast.Eq) else ">"
            yield code.replace(node, f"abs({code.text(left)} - {code.operand(right, SIGN)}) {test} 1e-9", 2)
        case ast.Name() | ast.Attribute() if kind.startswith("array") and isinstance(node.ctx, ast.Load):
            yield code.replace(node, f"~{code.text(node)}", 2.6)


def coordinates(code: Code, node: ast.expr) -> Iterator[Edit]:
    """Pairs that are joined instead of added, and an index that wraps round instead of stopping at the edge."""
    match node:
        case ast.BinOp(left, ast.Add(), right) if code.kind(left) == code.kind(right) in ("tuple", "list1"):
            one, other = code.operand(left, ATOM), code.operand(right, ATOM)
            yield code.replace(node, f"({one}[0] + {other}[0], {one}[1] + {other}[1])", 1.5)
        case ast.BinOp(left, ast.Mod(), size) if code.kind(left) == "int":
            yield code.replace(node, f"min(max({code.text(left)}, 0), {code.text(size)} - 1)", 1.8)
        case ast.BinOp(_, ast.Add() | ast.Sub(), _) if code.kind(node) == "int":
            for bound in code.variables(node.lineno, "int"):
                if (bound.value or 0) > 1:
                    clipped = f"min(max({code.text(node)}, 0), {bound.name} - 1)"
                    yield code.replace(node, clipped, 3.2 + bound.cost)


def edges(code: Code, node: ast.expr) -> Iterator[Edit]:
    """A row and a column that may both fall below 0, where Python counts from the end."""
    match node:
        case ast.Tuple([row, column]) | ast.Subscript(ast.Subscript(_, row), column):
            if isinstance(node.ctx, ast.Load) and code.kind(row) == code.kind(column) == "int":
                yield code.rewrite(
                    [(span_of(each), f"max({code.text(each)}, 0)") for each in (row, column)], 2
                )


def arrays(code: Code, node: ast.expr) -> Iterator[Edit]:
    """Indexing and broadcasting that NumPy reads otherwise than was meant."""
    if not (numpy := code.alias("numpy")):
        return
    text, kind, parent = code.text(node), code.kind(node), code.parents[node]
    match node:
        case ast.Call(ast.Attribute(attr="maximum" | "minimum") as function, [_, _, _, *_] as items):
            yield code.replace(
                node, f"{code.text(function)}.reduce([{', '.join(map(code.text, items))}])", 0.8
            )
        case ast.Call(ast.Attribute(attr="ix_"), items):
            yield code.rewrite([(span_of(node), ", ".join(map(code.text, items)))], 1)
        case ast.Subscript(ast.Subscript(table, rows), index) if isinstance(node.ctx, ast.Store):
            last = code.text(getattr(index, "elts", [index])[-1])  # the first indexing may make a copy
            yield code.rewrite([(span_of(node), f"{code.text(table)}[{code.text(rows)}, {last}]")], 2)
        case ast.BinOp(ast.Constant(1) as one, ast.Sub(), matrix) if code.kind(matrix) == "array2":
            yield code.replace(one, f"{numpy}.eye(len({code.text(matrix).rpartition('*')[2].strip()}))", 1.2)
        case ast.Compare(item, [ast.In()], [rows]) if code.kind(rows) == "array2":
            yield code.replace(node, f"list({code.text(item)}) in {code.operand(rows, ATOM)}.tolist()", 1)
    if kind in ("list1", "list2") and code.is_index(node) and isinstance(parent, ast.Subscript):
        yield code.replace(node, f"tuple(zip(*{text}))", 1.5)
    if kind == "tuple" and isinstance(parent, ast.Call) and "clip" in code.text(parent.func):
        yield code.replace(node, f"{numpy}.array({text}) - 1", 1.8)
    if kind == "range" or (isinstance(parent, ast.For) and kind == "list1"):
        yield code.replace(node, f"reversed({text})", 3)


def first_outcomes(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """Only the first of a move's outcomes is used, as in `p, s2, r, done = P[s][a][0]`."""
    match node:
        case ast.Assign([ast.Tuple() as target], ast.Subscript(outcomes, ast.Constant(0))):
            block = getattr(code.parents[node], "body", [])
            header = f"{code.indent(node.lineno)}for {code.text(target)} in {code.text(outcomes)}:"
            for last in block[block.index(node) + 1 :][:3] if node in block else ():
                rows = range(node.lineno + 1, span_of(last)[2] + 1)
                changes = {n: [code.step + code.lines[n - 1]] for n in rows}
                yield Edit(1.2, {node.lineno: [header], **changes}, node.lineno)


def shared_defaults(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """A default argument, or a class's own variable, is one container for all calls or all objects."""
    if isinstance(node, ast.FunctionDef):
        first, defaults = node.body[0].lineno, node.args.defaults
        for parameter, default in zip(node.args.args[::-1], defaults[::-1], strict=False):
            if isinstance(default, ast.List | ast.Dict | ast.Call) and first > node.lineno:
                fresh = f"{code.indent(first)}{parameter.arg} = {parameter.arg}.copy()"
                yield Edit(1, {first: [fresh, code.lines[first - 1]]}, node.lineno)
    owner = code.parents[node]
    if (
        isinstance(owner, ast.ClassDef)
        and isinstance(node, ast.Assign)
        and is_container(code.kind(node.value))
    ):
        for method in owner.body:
            if isinstance(method, ast.FunctionDef) and method.name == "__init__" and method.args.args:
                first = method.body[0].lineno
                own = f"{code.indent(first)}{method.args.args[0].arg}.{code.text(node)}"
                yield Edit(1, {node.lineno: (), first: [own, code.lines[first - 1]]}, node.lineno)


def closures(code: Code, node: ast.expr) -> Iterator[Edit]:
    """A lambda that is made in a loop sees the loop's last values."""
    if not isinstance(node, ast.Lambda):
        return
    loops = [each for each in code.ancestors(node) if isinstance(each, ast.For)]
    loops += [each for outer in code.ancestors(node) for each in getattr(outer, "generators", ())]
    stored = {name for loop in loops for name in _names(loop, ast.Store)}
    names = sorted(stored & _names(node.body, ast.Load))
    if names:
        head = code.text((*span_of(node)[:2], *span_of(node.body)[:2])).rpartition(":")[0]
        defaults = ", ".join(f"{name}={name}" for name in names)
        yield code.replace(
            node, f"{head}{', ' if node.args.args else ' '}{defaults}: {code.text(node.body)}", 1
        )


def _names(node: ast.AST, context: type) -> set[str]:
    return {
        each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, context)
    }


def repeated_keys(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """Chances in a dict by next state, where two outcomes with one next state overwrite each other."""
    match getattr(node, "value", None):
        case ast.Dict(keys, values) if all(keys) and keys and code.kind(values[0]) in NUMBERS:
            pairs = zip(filter(None, keys), values, strict=True)
            items = ", ".join(f"({code.text(key)}, {code.text(value)})" for key, value in pairs)
        case ast.DictComp(key, value) as whole if code.kind(value) in NUMBERS:
            loops = code.text((*span_of(value)[2:], *span_of(whole)[2:]))[:-1]
            items = f"({code.text(key)}, {code.text(value)}){loops}"
        case _:
            return
    if isinstance(node, ast.Assign | ast.Return) and node.col_offset == len(
        indent := code.indent(node.lineno)
    ):
        name = code.text(node.targets[0]) if isinstance(node, ast.Assign) else "chances"
        lines = [f"{name} = {{}}", f"for key, chance in [{items}]:"]
        lines += [f"{code.step}{name}[key] = {name}.get(key, 0) + chance"]
        lines += [f"return {name}"] if isinstance(node, ast.Return) else []
        yield code.rewrite([(span_of(node), f"\n{indent}".join(lines))], 2)


def stores(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """Changing a container in place, and giving its name to another, each for the other."""
    match node:
        case ast.AugAssign(ast.Subscript(table, index), ast.Add(), value) if numpy := code.alias("numpy"):
            parts = getattr(index, "elts", [index])
            if any(
                code.kind(each).startswith(("array", "list")) for each in parts
            ):  # += counts a repeated index once
                where = f"({code.text(index)})" if isinstance(index, ast.Tuple) else code.text(index)
                added = f"{numpy}.add.at({code.text(table)}, {where}, {code.text(value)})"
                yield code.rewrite([(span_of(node), added)], 1.5)
        case ast.AugAssign(ast.Name() | ast.Attribute() as target, _, value) if (
            code.kind(target) not in NUMBERS
        ):
            name, sign = (
                code.text(target),
                code.text((*span_of(target)[2:], *span_of(value)[:2])).strip(" =("),
            )
            yield code.rewrite([(span_of(node), f"{name} = {name} {sign} {code.operand(value, SIGN)}")], 1.2)
        case ast.Assign([ast.Name() as target], value) if is_container(kind := code.kind(value)):
            if kind.startswith("dict"):
                yield code.rewrite([(span_of(node), f"{target.id}.update({code.text(value)})")], 2.2)
            else:
                yield code.rewrite([(span_of(target), f"{target.id}[:]")], 2)
        case ast.Assign([ast.Subscript(table, ast.Slice(None, None, None)) as target], _):
            yield code.rewrite([(span_of(target), code.text(table))], 1.8)
        case ast.FunctionDef(decorator_list=decorators):  # a cache gives last sweep's answers
            for each in decorators:
                yield Edit(1, {each.lineno: ()}, each.lineno)
