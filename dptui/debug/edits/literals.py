"""Edits of numbers, strings and written-out lists."""

import ast
import itertools
import math
import re
from collections.abc import Iterator

from dptui.debug.edits.code import NUMBERS, SIGN, Code, Edit, number_of, span_of

MAX_MAP_ROW = 40
MAX_SWAPPED_ITEMS = 8
REORDERED_LENGTHS = (4, 5)  # the actions' symbols may be in any order
# Nobody writes x - 0 or x * 1; dropping the operand is another edit.
_NEUTRAL: dict[type, int] = {ast.Add: 0, ast.Sub: 0, ast.Mult: 1}


def numbers(code: Code, node: ast.expr) -> Iterator[Edit]:
    value = number_of(node)
    if value is None or number_of(code.parents[node]) is not None:
        return
    # An entry of a long table is less likely to be the wrong one than a number on its own.
    crowd = 0.3 * math.log(len(getattr(code.parents[node], "elts", [node])))
    for new, cost in _other_numbers(code, node, value):
        if new != value and new != _NEUTRAL.get(type(getattr(code.parents[node], "op", None))):
            yield code.replace(node, _written(new, like=value), cost + crowd)
    for each in code.variables(node.lineno, *NUMBERS):
        if each.kind == "int" or not code.is_index(node):
            yield code.replace(node, each.name, 3 + each.cost + 2 * crowd)
    if isinstance(value, int) and not code.is_index(node):
        yield code.replace(node, f"{value}.0", 2.5 + crowd)
    if isinstance(code.parents[node], ast.Assign | ast.Tuple | ast.List | ast.Call) and not code.is_index(
        node
    ):
        cost = 0.9 if isinstance(code.parents[node], ast.Assign) else 2.5
        yield code.replace(node, f"-{_infinity(code)}", cost + crowd)
        yield code.replace(node, _infinity(code), cost + 1 + crowd)


def starting_values(code: Code, node: ast.expr) -> Iterator[Edit]:
    """The start of a running best that is no literal, such as sys.float_info.min or the old value."""
    is_start = isinstance(code.parents[node], ast.Assign) and number_of(node) is None
    if is_start and code.kind(node) in NUMBERS and isinstance(getattr(node, "ctx", None), ast.Load):
        yield code.replace(node, f"-{_infinity(code)}", 2)
        yield code.replace(node, "0", 2.4)


def _other_numbers(code: Code, node: ast.expr, value: float) -> Iterator[tuple[float, float]]:
    yield from ((right, 1.7) for right in code.hints.right)
    yield -value, 1.2
    is_whole = value == int(value) if math.isfinite(value) else False
    if is_whole:
        yield from ((value + step, 0.6 + 0.8 * abs(step)) for step in (1, -1, 2, -2))
    yield from ((simple, 2.2) for simple in (0, 1, -1))
    if code.is_index(node):
        return
    yield from ((known, 2.6) for known in code.hints.known)
    yield from (
        (value * factor, 3) for factor in (10, 0.1, 2, 0.5) if not is_whole or value * factor % 1 == 0
    )
    if value >= 100:
        yield 1 / value, 2.2  # 1e4 for 1e-4
    if 0 < value < 1:
        yield 1 - value, 2.5
    if value >= 0 and not isinstance(code.parents[node], ast.BinOp | ast.Tuple | ast.List):
        yield from ((threshold, 2.3 if value < 1 else 2.9) for threshold in (1e-6, 1e-10))
    if isinstance(value, int) and value > 1:
        yield from ((sweeps, 2.3 + sweeps / 10_000) for sweeps in (100, 1000, 10_000) if sweeps > value)
    yield from ((key, 2.5) for key in code.hints.states if isinstance(key, int))
    others = {number_of(each) for each in code.expressions} - {None}
    yield from ((other, 4) for other in sorted(filter(None, others), key=lambda x: abs(x - value))[:8])


def _written(number: float, like: float) -> str:
    if not math.isfinite(number):
        return f'float("{number}")'
    if number == int(number) and abs(number) < 1e9:
        return str(int(number)) if isinstance(like, int) else f"{number + 0.0:.1f}"
    thirds = number * 3
    if abs(thirds - round(thirds)) < 1e-9 and abs(number) > 0.1:
        return f"{round(thirds)} / 3"
    return f"{number:.12g}".replace("e-0", "e-")


def _infinity(code: Code) -> str:
    module = code.alias("numpy") or code.alias("math")
    return f"{module}.inf" if module else 'float("inf")'


def flags(code: Code, node: ast.expr) -> Iterator[Edit]:
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield code.replace(node, str(not node.value), 0.7)
        for each in code.variables(node.lineno, "bool"):
            yield code.replace(node, each.name, 3 + each.cost)


def strings(code: Code, node: ast.expr) -> Iterator[Edit]:
    """An action's name, a symbol, or a row of a map."""
    if not _is_short_string(node) or isinstance(code.parents[node], ast.Expr | ast.JoinedStr):
        return
    text = code.text(node)
    if not (quoted := re.fullmatch(r"""(["'])([^"'\\]*)\1""", text)):
        return
    quote, word = quoted.groups()
    if word.lstrip("+-") == "inf":
        yield code.replace(node, quote + ("inf" if word[0] == "-" else "-inf") + quote, 1)
        return
    others = dict.fromkeys(code.text(each)[1:-1] for each in code.expressions if _is_short_string(each))
    rows = [other for other in others if len(other) == len(word)]
    near = {code.text(each)[1:-1] for each in ast.walk(code.statement_of(node)) if _is_short_string(each)}
    siblings = {code.text(each)[1:-1] for each in getattr(code.parents[node], "elts", ())}
    if len(siblings) == len(getattr(code.parents[node], "elts", ())):  # a list of different names stays one
        others = {other: None for other in others if other not in siblings}
    for other in others:
        if other != word and other.strip() and (len(other) == 1) == (len(word) == 1) and " " not in other:
            yield code.replace(node, quote + other + quote, 1.5 if other in near else 2.5)
    for letter in sorted(set("".join(rows)) if len(rows) > 1 and len(word) > 1 else ()):
        for at in range(len(word)):
            yield code.replace(node, quote + word[:at] + letter + word[at + 1 :] + quote, 3.2)
    for one, other_at in itertools.combinations(range(len(word)), 2):
        if len(word) <= MAX_SWAPPED_ITEMS or "->" in word or other_at == one + 1:
            letters = list(word)
            letters[one], letters[other_at] = word[other_at], word[one]
            yield code.replace(node, quote + "".join(letters) + quote, 1.3 if "->" in word else 3)
    if len(set(word)) == len(word) in REORDERED_LENGTHS:
        yield from (
            code.replace(node, quote + "".join(order) + quote, 3) for order in itertools.permutations(word)
        )
    if len(word) == 1:
        yield code.replace(node, quote + word.swapcase() + quote, 2.5)


def _is_short_string(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.Constant) and isinstance(node.value, str) and 0 < len(node.value) <= MAX_MAP_ROW
    )


def collections(code: Code, node: ast.expr) -> Iterator[Edit]:
    if isinstance(node, ast.Dict):
        items = node.values
    elif isinstance(node, ast.List | ast.Tuple | ast.Set):
        items = node.elts
    else:
        return
    for (at, one), (other_at, other) in itertools.combinations(enumerate(items), 2):
        if len(items) <= MAX_SWAPPED_ITEMS or other_at == at + 1:
            yield code.swap(one, other, 1.2 if len(items) == 2 else 2.3)
    if len(items) in REORDERED_LENGTHS and all(map(_is_short_string, items)):
        for order in itertools.permutations(map(code.text, items)):
            yield code.rewrite(list(zip(map(span_of, items), order, strict=True)), len(items) - 2)
    pairs = [item.elts for item in items if isinstance(item, ast.Tuple | ast.List) and len(item.elts) == 2]
    if len(pairs) == len(items) > 1:
        turned = [(span_of(one), code.text(other)) for pair in pairs for one, other in (pair, pair[::-1])]
        yield code.rewrite(turned, 1.5)
    if isinstance(node, ast.Dict) and items:
        yield from _entries(code, node)
    if isinstance(node, ast.Dict) or not items or code.is_index(node):
        return
    if len(items) == 2 and all(code.kind(item) == "int" for item in items):
        yield code.rewrite([(span_of(item), f"-{code.operand(item, SIGN)}") for item in items], 2)
        yield from _other_cells(code, items)
    entries = [each for item in items for each in getattr(item, "elts", [item])]
    if len(entries) > 1 and all(isinstance(number_of(each), int) for each in entries):
        for step in (-1, 1):  # counted from 1 instead of 0
            yield code.rewrite([(span_of(each), str((number_of(each) or 0) + step)) for each in entries], 3)
    for one, other in itertools.pairwise(items):
        yield code.rewrite([((*span_of(one)[2:], *span_of(other)[2:]), "")], 2.8)
    if len(items) > 1:
        yield code.rewrite([((*span_of(items[0])[:2], *span_of(items[1])[:2]), "")], 2.8)
    end = span_of(items[-1])[2:]
    for text, cost in _missing_items(code, items):
        yield code.rewrite([((*end, *end), f", {text}")], cost)


def _other_cells(code: Code, items: list[ast.expr]) -> Iterator[Edit]:
    """A row and a column that are both wrong."""
    if number_of(items[0]) is None:
        for step in ("- 1", "+ 1"):
            yield code.rewrite([(span_of(item), f"{code.text(item)} {step}") for item in items], 2.2)
        return
    for key in code.hints.states:
        if isinstance(key, tuple) and len(key) == 2:
            yield code.rewrite(list(zip(map(span_of, items), map(str, key), strict=True)), 2.8)


def _entries(code: Code, node: ast.Dict) -> Iterator[Edit]:
    """One too many or too few, such as a move or a terminal state."""
    keys = [key for key in node.keys if key]
    for value, following in zip(node.values, node.values[1:], strict=False):
        yield code.rewrite([((*span_of(value)[2:], *span_of(following)[2:]), "")], 3)
    if not keys:
        return
    end = span_of(node.values[-1])[2:]
    new_keys = [('"stay"', 2.0)] if _is_short_string(keys[-1]) else []
    values = [*_missing_items(code, node.values), *((code.text(each), 3.0) for each in node.values[-2:])]
    values += [(f"{each:.12g}", 2.2) for each in code.hints.right]
    for (name, cost), (text, extra) in itertools.product(
        [*new_keys, *_missing_items(code, keys)][:12], values[:12]
    ):
        yield code.rewrite([((*end, *end), f", {name}: {text}")], cost + extra - 2.5)


def _missing_items(code: Code, items: list[ast.expr]) -> Iterator[tuple[str, float]]:
    present = {code.text(item) for item in items}
    last = items[-1]
    candidates = [
        (each.name, 2.8 + each.cost) for each in code.variables(last.lineno, code.kind(last) or "?")
    ]
    if isinstance(last, ast.Tuple | ast.List) and len(last.elts) == 2:
        opening, closing = "[]" if isinstance(last, ast.List) else "()"
        keys = [(key, 2.2) for key in code.hints.states if isinstance(key, tuple) and len(key) == 2]
        keys += [(key[::-1], 3.0) for key, _ in keys]
        keys = [(move, 2.0) for move in ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0))] + keys
        candidates += [(f"{opening}{key[0]}, {key[1]}{closing}", cost) for key, cost in keys]
    elif isinstance(value := number_of(last), int):
        candidates += [(str(key), 2.2) for key in (*code.hints.states, value + 1, 0) if isinstance(key, int)]
    elif _is_short_string(last):
        candidates += [(code.text(each), 3) for each in code.expressions if _is_short_string(each)]
    return ((text, cost) for text, cost in candidates if text not in present)
