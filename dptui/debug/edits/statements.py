"""Edits of whole statements: deleted, moved, indented otherwise, or missing."""

import ast
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from dptui.debug.edits.additions import variations
from dptui.debug.edits.code import NUMBERS, Code, Edit, between, is_container, number_of, span_of
from dptui.debug.edits.conditions import states_near, tests
from dptui.debug.edits.usage import free_names, renamed

MAX_MOVED_STATEMENTS = 4
MAX_MOVE_LINES = 25
MAX_COPIED_LINES = 3
MAX_EXCHANGE_LINES = 6

_TOTAL = re.compile(r"([\w.]+) *(?:\+=|= *[\w.]*max\w*\(.*\1\b)")
_LOOPS = (ast.For, ast.While)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


class Slot(NamedTuple):
    """A place between two statements."""

    owner: ast.AST
    line: int  # new lines go after this one
    indent: str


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
        rows = range(_rows(node.body)[-1] + 1, _rows(node.orelse)[-1] + 1)  # an else that belongs further out
        yield Edit(2.4, {n: [code.lines[n - 1].replace(code.step, "", 1)] for n in rows}, rows[0])
    for later in code.statements:
        if type(later) is type(node) and 0 < later.lineno - node.lineno <= MAX_EXCHANGE_LINES:
            one, two = (getattr(each, "test", None) or getattr(each, "value", None) for each in (node, later))
            if one and two and code.kind(one) == code.kind(two) and not isinstance(node, ast.Expr):
                yield code.swap(one, two, 2.1 + 0.1 * (later.lineno - node.lineno))
                if isinstance(node, ast.AugAssign) and isinstance(later, ast.AugAssign):
                    yield code.swap(node, later, 2.1)


def deletions(code: Code, node: ast.stmt) -> Iterator[Edit]:
    if not _is_movable(code, node):
        return
    rows = _rows([node])
    is_alone = len(_block_of(code, node)) == 1
    if not is_alone:
        yield Edit(2 + 0.3 * (len(rows) - 1), dict.fromkeys(rows, ()), node.lineno)
    if isinstance(node, ast.If | ast.For | ast.While) and not node.orelse and _is_movable(code, node.body[0]):
        body = _reindented(code, node.body, code.indent(node.lineno))
        yield Edit(2.8, {**dict.fromkeys(rows, ()), node.lineno: body}, node.lineno)


def moves(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """This statement, alone or with the next few, in another place in its function. Indenting is such a move."""
    if not _is_movable(code, node):
        return
    block = _block_of(code, node)
    start = block.index(node)
    rest = len(block) - start
    for count in sorted({*range(1, min(rest, MAX_MOVED_STATEMENTS) + 1), rest} - {len(block)}):
        moved = block[start : start + count]
        rows = _rows(moved)
        for slot in _slots(code, _function_of(code, node)):
            if any(each in moved for each in (slot.owner, *code.ancestors(slot.owner))):
                continue
            low, high = (slot.line, rows[0] - 1) if slot.line < rows[0] else (rows[-1], slot.line)
            passed = sum(1 for each in code.statements if low < each.lineno <= high)
            if high - low > MAX_MOVE_LINES or (not passed and slot.owner is code.parents[node]):
                continue
            cost = 1 + 0.2 * len(rows) + (0.7 + min(0.15 * passed, 1.2) if passed else 0)
            new = _reindented(code, moved, slot.indent)
            if not passed:
                yield Edit(cost, {n: [text] for n, text in zip(rows, new, strict=True)}, node.lineno)
            else:
                yield Edit(cost, dict.fromkeys(rows, ()) | _inserted(code, slot, new), node.lineno)


def insertions(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """A missing statement just before or after this one."""
    if not _is_movable(code, node):
        return
    owner, indent = code.parents[node], code.indent(node.lineno)
    before, after = Slot(owner, node.lineno - 1, indent), Slot(owner, _rows([node])[-1], indent)
    for slot in (before, after) if node is _block_of(code, node)[0] else (after,):
        for lines, cost in _missing_statements(code, node, slot is before):
            yield Edit(cost, _inserted(code, slot, [indent + line for line in lines]), node.lineno)
    if isinstance(node, ast.Assign | ast.AugAssign):
        rows = _rows([node])
        for _, opposite, cost in tests(code, node.lineno, _loop_variables(code, node)):
            guarded = [f"{indent}if {opposite}:", *_reindented(code, [node], indent + code.step)]
            yield Edit(3.6 + cost, {**dict.fromkeys(rows, ()), node.lineno: guarded}, node.lineno)
    if isinstance(owner, ast.FunctionDef) and node is owner.body[0]:
        stored = (
            each for each in ast.walk(owner) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)
        )
        for name in dict.fromkeys(each.id for each in stored):
            for word in ("global", "nonlocal"):
                yield Edit(2.2, _inserted(code, before, [f"{indent}{word} {name}"]), node.lineno)
        for each in code.variables(node.lineno, "list", "dict", "array"):
            if each.name in (parameter.arg for parameter in owner.args.args):  # shared with the caller
                yield Edit(
                    2.4, _inserted(code, before, [f"{indent}{each.name} = {each.name}.copy()"]), owner.lineno
                )


def missing_cases(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """A move into a wall or off the map that should leave the agent where it was."""
    if not _is_movable(code, node):
        return
    indent, step, end = code.indent(node.lineno), code.step, _rows([node])[-1]
    after, states = Slot(code.parents[node], end, indent), states_near(code, node.lineno)
    if isinstance(node, ast.Assign) and states and code.kind(node.value) in ("int", "tuple"):
        for new in states[:2]:
            for old, extra in _other_states(code, end, new, states):
                for test, _, cost in tests(code, end + 1, [new]):
                    lines = [f"{indent}if {test}:", f"{indent}{step}{new.strip('()')} = {old}"]
                    yield Edit(2.4 + cost + extra, _inserted(code, after, lines), node.lineno)
            for test, _, cost in tests(code, end + 1, [new]):
                lines = [f"{indent}if {test}:", f"{indent}{step}continue"]
                yield Edit(3.4 + cost, _inserted(code, after, lines), node.lineno)
    if isinstance(node, ast.Try):  # a negative index raises nothing
        for read in (each for each in ast.walk(node.body[0]) if isinstance(each, ast.Subscript)):
            inner = [read.value.slice] if isinstance(read.value, ast.Subscript) else []
            test = " or ".join(
                f"{code.text(each)} < 0" for each in (*inner, *getattr(read.slice, "elts", [read.slice]))
            )
            lines = [f"{indent}{step}if {test}:", f"{indent}{step * 2}raise IndexError"]
            yield Edit(
                1.2, _inserted(code, Slot(node, node.lineno, indent + step), lines), node.body[0].lineno
            )
    for new in states[:3]:
        for old, extra in _other_states(code, node.lineno, new, states):
            if isinstance(node, ast.Continue | ast.Pass | ast.Break):
                yield Edit(1.6 + extra, {node.lineno: [f"{indent}{new.strip('()')} = {old}"]}, node.lineno)
            elif isinstance(node, ast.If) and not node.orelse and _is_movable(code, node.body[0]):
                names = dict(zip(new.strip("()").split(", "), old.split(", "), strict=True))
                body = _reindented(code, node.body, indent + step)
                if (staying := [renamed(line, names) for line in body]) != body:
                    yield Edit(2.2 + extra, _inserted(code, after, [f"{indent}else:", *staying]), node.lineno)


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
    if (isinstance(node, ast.AugAssign) or is_call) and _is_movable(code, node) and len(_rows([node])) == 1:
        after = Slot(code.parents[node], node.lineno, code.indent(node.lineno))
        for text, cost in variations(code, node):
            yield Edit(3 + cost, _inserted(code, after, [after.indent + text]), node.lineno)


def nestings(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """Two loops the wrong way round, or an else that belongs to the statement inside or outside."""
    if isinstance(node, ast.For) and isinstance(inner := node.body[0], ast.For):
        one, other = ((*span_of(each.target)[:2], *span_of(each.iter)[2:]) for each in (node, inner))
        yield code.rewrite([(one, code.text(other)), (other, code.text(one))], 2.6)
    if isinstance(node, ast.If | ast.For | ast.While) and node.orelse and _is_movable(code, node.orelse[0]):
        header = next(n for n in range(node.orelse[0].lineno, 0, -1) if "else" in code.lines[n - 1] or n == 1)
        rows, old = range(header, _rows(node.orelse)[-1] + 1), code.indent(node.lineno)
        for indent in (old + code.step, old[: -len(code.step)]):
            yield Edit(2.2, {n: [indent + code.lines[n - 1][len(old) :]] for n in rows}, header)
        yield Edit(2.6, {**dict.fromkeys(rows, ()), header: _reindented(code, node.orelse, old)}, header)


def resets(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """A policy's row that is not cleared before one action is set, or a new table's entry for a terminal state."""
    if not isinstance(node, ast.Assign) or not _is_movable(code, node):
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
    after, name = Slot(code.parents[node], _rows([node])[-1], indent), code.text(target)
    keys = [(each.name, each.cost - 0.5) for each in code.variables(node.lineno, "int", "tuple")]
    for value, extra in dict([(1, 0.8), *((each, 0.3) for each in code.hints.right), (0, 0)]).items():
        for key, cost in [*keys, *((repr(each), 1) for each in code.hints.states)]:
            entry = f"{name}[{key}[0]][{key}[1]]" if kind == "list2" else f"{name}[{key}]"
            yield Edit(
                2.2 + cost + extra, _inserted(code, after, [f"{indent}{entry} = {value:g}"]), node.lineno
            )
        for each in code.variables(node.lineno, "list1", "set", "tuple"):
            lines = [f"{indent}for end in {each.name}:", f"{indent}{code.step}{name}[end] = {value:g}"]
            yield Edit(2.2 + each.cost + extra, _inserted(code, after, lines), node.lineno)


def _missing_statements(code: Code, node: ast.stmt, is_before: bool) -> Iterator[tuple[list[str], float]]:
    line, owner, block = node.lineno, code.parents[node], _block_of(code, node)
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
        if not isinstance(other, ast.Assign | ast.If | ast.Expr) or not _is_movable(code, other):
            continue
        needed = free_names(other.value if isinstance(other, ast.Assign) else other)
        if other is not node and len(_rows([other])) <= MAX_COPIED_LINES and needed <= visible:
            is_near = _function_of(code, other) is _function_of(code, node)
            is_reset = isinstance(other, ast.Assign) and number_of(other.value) is not None
            yield _reindented(code, [other], ""), 2.6 + (0 if is_near else 0.6) + (0 if is_reset else 0.3)


def _loop_variables(code: Code, node: ast.stmt) -> list[str]:
    """The likely names of the current state: a loop's variable, or two loops' variables as a pair."""
    targets = [code.text(each.target) for each in code.ancestors(node) if isinstance(each, ast.For)][:3]
    singles = [f"({target.strip('()')})" if "," in target else target for target in targets]
    return singles + [f"({outer}, {inner})" for inner, outer in itertools.pairwise(targets)]


def _is_movable(code: Code, node: ast.stmt) -> bool:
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


def _block_of(code: Code, node: ast.stmt) -> list[ast.stmt]:
    return next(block for block in _blocks(code.parents[node]) if node in block)


def _function_of(code: Code, node: ast.AST) -> ast.AST:
    return next(
        each for each in code.ancestors(node) if isinstance(each, ast.FunctionDef | ast.ClassDef | ast.Module)
    )


def _slots(code: Code, owner: ast.AST) -> Iterator[Slot]:
    for block in _blocks(owner):
        if _is_movable(code, block[0]):
            yield Slot(owner, block[0].lineno - 1, code.indent(block[0].lineno))
        for node in block:
            if _is_movable(code, node):
                yield Slot(owner, _rows([node])[-1], code.indent(node.lineno))
            if not isinstance(node, _DEFINITIONS):
                yield from _slots(code, node)


def _rows(nodes: list[ast.stmt]) -> range:
    return range(nodes[0].lineno, span_of(nodes[-1])[2] + 1)


def _reindented(code: Code, nodes: list[ast.stmt], indent: str) -> list[str]:
    old = code.indent(nodes[0].lineno)
    lines = (code.lines[number - 1] for number in _rows(nodes))
    return [indent + line[len(old) :] if line.startswith(old) and line.strip() else line for line in lines]


def _inserted(code: Code, slot: Slot, lines: list[str]) -> dict[int, list[str]]:
    if slot.line and code.source.can_edit(slot.line):
        return {slot.line: [code.lines[slot.line - 1], *lines]}
    return {slot.line + 1: [*lines, code.lines[slot.line]]}
