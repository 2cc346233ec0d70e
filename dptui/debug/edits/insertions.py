"""Edits that add a missing statement."""

import ast
import itertools
import re
from collections.abc import Iterator

from dptui.debug.edits.additions import variations
from dptui.debug.edits.blocks import (
    Slot,
    block_of,
    function_of,
    inserted,
    is_movable,
    reindented,
    rows_of,
)
from dptui.debug.edits.code import NUMBERS, Code, Edit, is_container, number_of
from dptui.debug.edits.conditions import states_near, tests
from dptui.debug.edits.usage import free_names, renamed

MAX_COPIED_LINES = 3

_TOTAL = re.compile(r"([\w.]+) *(?:\+=|= *[\w.]*max\w*\(.*\1\b)")
_LOOPS = (ast.For, ast.While)


def insertions(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """A missing statement just before or after this one."""
    if not is_movable(code, node):
        return
    owner, indent = code.parents[node], code.indent(node.lineno)
    before, after = Slot(owner, node.lineno - 1, indent), Slot(owner, rows_of([node])[-1], indent)
    for slot in (before, after) if node is block_of(code, node)[0] else (after,):
        follows_header = slot is before and getattr(owner, "lineno", 0) == node.lineno - 1 > 0
        for lines, cost in _missing_statements(code, node, slot is before):
            changes = inserted(code, slot, [indent + line for line in lines])
            yield Edit(cost, changes, node.lineno - follows_header)
    if isinstance(node, ast.Assign | ast.AugAssign):
        rows = rows_of([node])
        for _, opposite, cost in tests(code, node.lineno, _loop_variables(code, node)):
            guarded = [f"{indent}if {opposite}:", *reindented(code, [node], indent + code.step)]
            yield Edit(3.6 + cost, {**dict.fromkeys(rows, ()), node.lineno: guarded}, node.lineno)
    if isinstance(owner, ast.FunctionDef) and node is owner.body[0]:
        stored = (
            each for each in ast.walk(owner) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        )
        for name in dict.fromkeys(each.id for each in stored):
            for word in ("global", "nonlocal"):
                yield Edit(2.2, inserted(code, before, [f"{indent}{word} {name}"]), node.lineno)
        for each in code.variables(node.lineno, "list", "dict", "array"):
            if each.name in (parameter.arg for parameter in owner.args.args):  # shared with the caller
                yield Edit(
                    2.4, inserted(code, before, [f"{indent}{each.name} = {each.name}.copy()"]), owner.lineno
                )


def missing_cases(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """A move into a wall or off the map that should leave the agent where it was."""
    if not is_movable(code, node):
        return
    indent, step, end = code.indent(node.lineno), code.step, rows_of([node])[-1]
    after, states = Slot(code.parents[node], end, indent), states_near(code, node.lineno)
    if isinstance(node, ast.Assign) and states and code.kind(node.value) in ("int", "tuple"):
        for new in states[:2]:
            for old, extra in _other_states(code, end, new, states):
                for test, _, cost in tests(code, end + 1, [new]):
                    lines = [f"{indent}if {test}:", f"{indent}{step}{new.strip('()')} = {old}"]
                    yield Edit(2.4 + cost + extra, inserted(code, after, lines), node.lineno)
            for test, _, cost in tests(code, end + 1, [new]):
                lines = [f"{indent}if {test}:", f"{indent}{step}continue"]
                yield Edit(3.4 + cost, inserted(code, after, lines), node.lineno)
    if isinstance(node, ast.Try):  # a negative index raises nothing
        for read in (each for each in ast.walk(node.body[0]) if isinstance(each, ast.Subscript)):
            inner = [read.value.slice] if isinstance(read.value, ast.Subscript) else []
            test = " or ".join(
                f"{code.text(each)} < 0" for each in (*inner, *getattr(read.slice, "elts", [read.slice]))
            )
            lines = [f"{indent}{step}if {test}:", f"{indent}{step * 2}raise IndexError"]
            yield Edit(
                1.2, inserted(code, Slot(node, node.lineno, indent + step), lines), node.body[0].lineno
            )
    for new in states[:3]:
        for old, extra in _other_states(code, node.lineno, new, states):
            if isinstance(node, ast.Continue | ast.Pass | ast.Break):
                yield Edit(1.6 + extra, {node.lineno: [f"{indent}{new.strip('()')} = {old}"]}, node.lineno)
            elif isinstance(node, ast.If) and not node.orelse and is_movable(code, node.body[0]):
                names = dict(zip(new.strip("()").split(", "), old.split(", "), strict=True))
                body = reindented(code, node.body, indent + step)
                if (staying := [renamed(line, names) for line in body]) != body:
                    yield Edit(2.2 + extra, inserted(code, after, [f"{indent}else:", *staying]), node.lineno)


def _other_states(code: Code, line: int, state: str, near: list[str]) -> Iterator[tuple[str, float]]:
    if "," in state:
        own = set(state.strip("()").split(", "))
        pairs = [each.strip("()") for each in near if "," in each]
        pairs = [each for each in pairs if not own & set(each.split(", "))]
        yield from ((each, 0.3 * rank) for rank, each in enumerate(pairs[:3]))
    else:
        kind = next((each.kind for each in code.variables(line) if each.name == state), "?")
        others = [each for each in code.variables(line, kind) if each.name != state]
        yield from ((each.name, 0.3 + max(each.cost, 0)) for each in others[:3])


def repeats(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """One of several like statements is missing, as when a sum lacks an outcome."""
    is_call = isinstance(node, ast.Expr) and "append(" in code.text(node)
    if (isinstance(node, ast.AugAssign) or is_call) and is_movable(code, node) and len(rows_of([node])) == 1:
        after = Slot(code.parents[node], node.lineno, code.indent(node.lineno))
        for text, cost in variations(code, node):
            yield Edit(3 + cost, inserted(code, after, [after.indent + text]), node.lineno)


def resets(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """A policy's row that is not cleared before one action is set, or a new table's entry for a terminal state."""
    if not isinstance(node, ast.Assign) or not is_movable(code, node):
        return
    target, indent = node.targets[0], code.indent(node.lineno)
    match target:
        case ast.Subscript(table, ast.Tuple([*row, _])):
            cleared = [f"{code.text(table)}[{', '.join(map(code.text, row))}] = 0"]
        case ast.Subscript(ast.Subscript() as row):
            name, kind = code.text(row), code.kind(row)[:4]
            cleared = [
                f"{name} = "
                + {"list": f"[0] * len({name})", "dict": f"dict.fromkeys({name}, 0)"}.get(kind, "0")
            ]
        case _:
            cleared = []
    for line in cleared:
        cost = 1.1 if number_of(node.value) == 1 else 3
        yield Edit(cost, {node.lineno: [indent + line, code.lines[node.lineno - 1]]}, node.lineno)
    if not is_container(kind := code.kind(node.value)) or isinstance(target, ast.Subscript | ast.Tuple):
        return
    after, name = Slot(code.parents[node], rows_of([node])[-1], indent), code.text(target)
    keys = [(each.name, each.cost - 0.5) for each in code.variables(node.lineno, "int", "tuple")]
    if kind.startswith("array"):  # a mask
        keys += [
            (each.name, each.cost - 0.5) for each in code.variables(node.lineno, kind) if each.name != name
        ]
    for value, extra in dict([(1, 0.8), *((each, 0.3) for each in code.hints.right), (0, 0)]).items():
        for key, cost in [*keys, *((repr(each), 1) for each in code.hints.states)]:
            entry = f"{name}[{key}[0]][{key}[1]]" if kind == "list2" else f"{name}[{key}]"
            yield Edit(
                2.2 + cost + extra, inserted(code, after, [f"{indent}{entry} = {value:g}"]), node.lineno
            )
        for each in code.variables(node.lineno, "list1", "set", "tuple"):
            lines = [f"{indent}for end in {each.name}:", f"{indent}{code.step}{name}[end] = {value:g}"]
            yield Edit(2.2 + each.cost + extra, inserted(code, after, lines), node.lineno)


def _missing_statements(code: Code, node: ast.stmt, is_before: bool) -> Iterator[tuple[list[str], float]]:
    line, owner, block = node.lineno, code.parents[node], block_of(code, node)
    is_first, is_last = is_before and node is block[0], not is_before and node is block[-1]
    in_loop = any(isinstance(each, _LOOPS) for each in code.ancestors(node))
    # Most missing statements belong at one end of a block.
    base = 0 if is_first or is_last else 0.7
    if is_last and in_loop and isinstance(owner, ast.If):
        yield from (([word], 1.8) for word in ("break", "continue"))
    if is_last and isinstance(owner, ast.FunctionDef) and not isinstance(node, ast.Return):
        yield from (
            ([f"return {each.name}"], 2 + each.cost) for each in code.variables(line) if each.cost < 1
        )
    if is_first and isinstance(owner, _LOOPS):  # a total that is never started afresh
        for total in dict.fromkeys(_TOTAL.findall(code.text(owner))):
            yield [f"{total} = 0"], 2.2
    if is_first and isinstance(owner, ast.For | ast.FunctionDef):
        yield from _skips(code, node, owner)
    if isinstance(owner, ast.If) and isinstance(test := owner.test, ast.Compare) and (is_first or is_last):
        for one, other in itertools.permutations((test.left, test.comparators[0])):  # the best so far
            if isinstance(one, ast.Name | ast.Attribute | ast.Subscript):
                yield [f"{code.text(one)} = {code.text(other)}"], 0.9
    for lines, cost in itertools.chain(_assignments(code, line), _copies(code, node)):
        yield lines, base + cost


def _skips(code: Code, node: ast.stmt, owner: ast.For | ast.FunctionDef) -> Iterator[tuple[list[str], float]]:
    """Leave a terminal state or a wall alone."""
    step = code.step
    if isinstance(owner, ast.For):
        for test, _, cost in tests(code, node.lineno, _loop_variables(code, node)):
            yield [f"if {test}:", f"{step}continue"], 1.8 + cost
        return
    subjects = [each.arg for each in owner.args.args if each.arg != "self"][:2]
    for test, _, cost in tests(code, node.lineno, subjects):
        yield [f"if {test}:", f"{step}return 0"], 3 + cost
        for subject in subjects[:1]:
            for result in (f"{subject}, 0", subject, f"{subject}, 0, True", f"[(1.0, {subject}, 0)]"):
                yield [f"if {test}:", f"{step}return {result}"], 3.3 + cost


def _assignments(code: Code, line: int) -> Iterator[tuple[list[str], float]]:
    """One variable from another, such as the old table from the new."""
    near = [
        each for each in code.variables(line) if each.cost < 1.3 and each.kind not in ("function", "module")
    ]
    for target, value in itertools.permutations(near, 2):
        cost = max(target.cost, -0.3) + max(value.cost, -0.3)
        if is_container(target.kind) and target.kind == value.kind:
            yield [f"{target.name} = {value.name}"], 1.9 + cost
            yield [f"{target.name} = {value.name}.copy()"], 2 + cost
        elif cost < 0.6 and (target.kind == value.kind or (target.kind in NUMBERS and value.kind in NUMBERS)):
            yield [f"{target.name} = {value.name}"], 3.5 + cost
    source = code.source.text.replace(" ", "")
    for each in near:
        if each.kind == "bool" and any(f"{each.name}={flag}" in source for flag in (True, False)):
            yield from (([f"{each.name} = {flag}"], 1.9 + each.cost) for flag in (True, False))
        elif each.kind in NUMBERS:
            yield [f"{each.name} = 0"], 2.4 + each.cost
            yield [f"{each.name} += 1"], 2.8 + each.cost
    stores = {
        code.text(n) for n in code.expressions if isinstance(n, ast.Subscript) and abs(n.lineno - line) < 9
    }
    for entry in sorted(stores):
        yield [f"{entry} = 0"], 3.4
        yield from (
            ([f"{entry} = {each.name}"], 3.4 + each.cost) for each in near if not is_container(each.kind)
        )


def _copies(code: Code, node: ast.stmt) -> Iterator[tuple[list[str], float]]:
    """A statement that the program has elsewhere and needs here too, such as a reset."""
    visible = {each.name for each in code.variables(node.lineno)}
    for other in code.statements:
        if not isinstance(other, ast.Assign | ast.If | ast.Expr) or not is_movable(code, other):
            continue
        needed = free_names(other.value if isinstance(other, ast.Assign) else other)
        if other is not node and len(rows_of([other])) <= MAX_COPIED_LINES and needed <= visible:
            is_near = function_of(code, other) is function_of(code, node)
            is_reset = isinstance(other, ast.Assign) and number_of(other.value) is not None
            yield reindented(code, [other], ""), 2.6 + (0 if is_near else 0.6) + (0 if is_reset else 0.3)


def _loop_variables(code: Code, node: ast.stmt) -> list[str]:
    """The likely names of the current state: a loop's variable, or two loops' variables as a pair."""
    targets = [code.text(each.target) for each in code.ancestors(node) if isinstance(each, ast.For)][:3]
    singles = [f"({target.strip('()')})" if "," in target else target for target in targets]
    return singles + [f"({outer}, {inner})" for inner, outer in itertools.pairwise(targets)]
