"""Edits of calls: another function, other arguments, or a closing bracket in another place."""

import ast
import itertools
from collections.abc import Iterator

from dptui.debug.edits.code import ATOM, Code, Edit, number_of, span_of

# What each function is mistaken for, likeliest first.
_MEANT = {
    "max": ("min", "argmax", "sum", "mean", "nanmax"),
    "min": ("max", "argmin", "minimum"),
    "amax": ("argmax", "amin", "sum"),
    "amin": ("amax",),
    "argmax": ("argmin", "max", "nanargmax"),
    "argmin": ("argmax", "min"),
    "nanargmax": ("nanargmin", "nanmax"),
    "maximum": ("minimum", "max", "fmax"),
    "minimum": ("maximum",),
    "sum": ("max", "mean", "all"),
    "mean": ("max", "sum"),
    "average": ("max", "sum"),
    "any": ("all",),
    "all": ("any",),
    "ones": ("zeros", "eye"),
    "zeros": ("ones",),
    "empty": ("zeros",),
    "ones_like": ("zeros_like",),
    "int": ("round", "float"),
    "round": ("int",),
    "copy": ("deepcopy",),
    "asarray": ("array",),
    "view": ("copy",),
    "keys": ("values", "items"),
    "values": ("keys", "items"),
    "append": ("extend",),
    "multiply": ("dot",),
    "dot": ("multiply",),
    "tile": ("repeat",),
    "repeat": ("tile",),
    "flipud": ("fliplr",),
    "fliplr": ("flipud",),
    "pmf": ("cdf", "sf"),
    "cdf": ("pmf", "sf"),
    "permutations": ("product",),
    "combinations": ("product",),
    "zip": ("product",),
    "set": ("list",),
    "resize": ("reshape",),
    "extend": ("append",),
    "array_equal": ("allclose",),
    "floor": ("ceil",),
    "ceil": ("floor",),
    "allclose": ("array_equal",),
}


def calls(code: Code, node: ast.expr) -> Iterator[Edit]:
    if not isinstance(node, ast.Call):
        return
    function = code.text(node.func)
    owner, dot, name = function.rpartition(".")
    numpy = code.alias("numpy")
    for rank, meant in enumerate(_MEANT.get(name, ())):
        is_missing = not dot and meant not in ("min", "max", "sum", "any", "all", "int", "float", "round")
        prefix = f"{numpy}." if is_missing and numpy else owner + dot
        yield code.replace(node.func, prefix + meant, 1.2 + 0.4 * rank)
    for one, other in itertools.combinations(node.args, 2):
        if name not in ("max", "min", "print"):
            yield code.swap(one, other, 0.4 if _are_crossed(code, node, one, other) else 1.7)
    if "random" in function and code.kind(node) == "float":  # a terminal state must not start at random
        yield code.replace(node, "0.0", 2.6)
    for argument in node.args if name != "print" else ():
        yield code.replace(node, code.text(argument), 2)
    if isinstance(node.func, ast.Attribute) and code.kind(node.func.value) != "module":
        yield code.replace(node, code.text(node.func.value), 2.2)
    if name in ("max", "sum") and len(node.args) == 1 and code.kind(node.args[0]) == "list1":
        items = code.text(node.args[0])
        yield code.replace(node, f"sum({items}) / len({items})", 2.4)
        yield code.replace(node, f"{items}.index(max({items}))", 2.4)
    yield from _arguments(code, node, name)
    yield from _nested_calls(code, node, function)


def _arguments(code: Code, node: ast.Call, name: str) -> Iterator[Edit]:
    """One too many or too few."""
    every = sorted([*node.args, *node.keywords], key=span_of)
    texts = [code.text(each) for each in every]

    def called_with(arguments: list[str], cost: float) -> Edit:
        return code.replace(node, f"{code.text(node.func)}({', '.join(arguments)})", cost)

    if name == "print" or node.lineno != node.end_lineno:
        return
    for at, dropped in enumerate(every):
        if len(every) > 1 or isinstance(dropped, ast.keyword):
            yield called_with(texts[:at] + texts[at + 1 :], 1.6 if isinstance(dropped, ast.keyword) else 2.2)
    keywords = {each.arg for each in node.keywords}
    if code.kind(node).startswith("array") and "dtype" not in keywords:
        yield called_with([*texts, "dtype=int"], 1.8)
        yield called_with([*texts, "dtype=bool"], 2.2)
    if name in ("max", "min", "sum", "mean", "argmax", "argmin", "amax") and "axis" not in keywords:
        yield from (called_with([*texts, f"axis={axis}"], 2.3) for axis in (0, 1, -1))
        yield called_with([*texts, "axis=-1", "keepdims=True"], 2.6)
    if (
        name in ("max", "min")
        and len(node.args) == len(texts) == 1
        and code.kind(node.args[0]).startswith("dict")
    ):
        yield called_with([*texts, f"key={texts[0]}.get"], 1.4)
        yield called_with([f"{texts[0]}.values()"], 1.4)
    if "axis" in keywords and "keepdims" not in keywords:
        yield called_with([*texts, "keepdims=True"], 1.4)
    if name == "range" and len(texts) == 1:
        yield called_with(["1", *texts], 2.2)
        yield called_with(["1", f"{texts[0]} + 1"], 2.4)
        yield called_with(["-1", f"{texts[0]} - 1"], 2.8)
    for parameter in _parameters_left_out(code, node):
        for each in code.variables(node.lineno):
            if each.kind not in ("function", "module"):
                is_namesake = each.name.lower().rpartition(".")[2] == parameter.lower()
                yield called_with([*texts, f"{parameter}={each.name}"], 1.5 if is_namesake else 3 + each.cost)


def _signatures(code: Code, call: ast.Call) -> Iterator[list[str]]:
    """The parameters of each of the program's functions that the call may mean."""
    name = code.text(call.func).rpartition(".")[2]
    for node in code.statements:
        if isinstance(node, ast.FunctionDef):
            owner = code.parents[node]
            if name in (node.name, getattr(owner, "name", "") if node.name == "__init__" else ""):
                yield [each.arg for each in node.args.args[isinstance(owner, ast.ClassDef) :]]


def _parameters_left_out(code: Code, call: ast.Call) -> Iterator[str]:
    given = {each.arg for each in call.keywords}
    for parameters in _signatures(code, call):
        yield from (each for each in parameters[len(call.args) :] if each not in given)


def _are_crossed(code: Code, call: ast.Call, one: ast.expr, other: ast.expr) -> bool:
    """Whether one of two arguments has the name of the other's parameter."""
    for parameters in _signatures(code, call):
        taken = dict(zip(call.args, map(str.lower, parameters), strict=False))
        pairs = ((one, other), (other, one))
        if any(code.text(a).lower().rpartition(".")[2] == taken.get(b) for a, b in pairs):
            return True
    return False


def _nested_calls(code: Code, node: ast.Call, function: str) -> Iterator[Edit]:
    """A closing bracket in the wrong place, as in abs(max(x)), abs(a) - b or max(a + b) for a + max(b)."""
    parent = code.parents[node]
    inner = node.args[0] if node.args else None
    if isinstance(inner, ast.Call) and len(node.args) == 1:
        opening, closing = code.text(inner.func), code.text((*span_of(inner)[2:], *span_of(node)[2:]))
        if inner.args:
            last = inner.args[-1]
            if isinstance(last, ast.GeneratorExp | ast.ListComp):
                last = last.elt
            argument = [(span_of(last), f"{function}({code.text(last)})")]
            outer = [
                ((*span_of(node)[:2], *span_of(inner)[:2]), ""),
                ((*span_of(inner)[2:], *span_of(node)[2:]), ""),
            ]
            yield code.rewrite(argument + outer, 0.9)
        if isinstance(inner.func, ast.Attribute) and code.kind(inner.func.value) != "module":
            method = code.text((*span_of(inner.func.value)[2:], *span_of(inner)[2:])).lstrip(")")
            yield code.replace(node, f"{function}({code.text(inner.func.value)}{closing}{method}", 0.9)
        elif inner.args and opening != function:
            yield code.swap(node.func, inner.func, 1.8)
    if isinstance(parent, ast.BinOp | ast.Compare) and inner and len(node.args) == 1:
        sides = [
            each
            for each in ast.iter_child_nodes(parent)
            if isinstance(each, ast.Call) and len(each.args) == 1
        ]
        text = code.text(parent)
        for side in (each for each in sides if code.text(each.func) == function):
            text = text.replace(code.text(side), code.operand(side.args[0], ATOM), 1)
        yield code.replace(parent, f"{function}({text})", 1.6)
    if isinstance(parent, ast.BinOp) and len(node.args) > 1:  # a term that is left outside a clip
        for clipped in (each for each in node.args if number_of(each) is None):
            moved = code.text(parent).replace(code.text(node), code.text(clipped), 1)
            yield code.replace(parent, code.text(node).replace(code.text(clipped), moved, 1), 1.6)
    if isinstance(inner, ast.BinOp | ast.Compare) and len(node.args) == 1:
        for part in (each for each in ast.iter_child_nodes(inner) if isinstance(each, ast.expr)):
            text = code.text(inner).replace(code.text(part), f"{function}({code.text(part)})", 1)
            yield code.replace(node, text, 2)
