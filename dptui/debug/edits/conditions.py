"""Edits of conditions, and the tests that a program may lack."""

import ast
import itertools
from collections import Counter
from collections.abc import Iterator

from dptui.debug.edits.code import AND, COMPARISON, NOT, OR, Code, Edit, bracketed, span_of
from dptui.debug.edits.usage import free_names, renamed

MAX_SUBJECTS = 3
MAX_TABLES = 6


def conditions(code: Code, node: ast.expr) -> Iterator[Edit]:
    """Inverted, or lacking a case."""
    parent = code.parents[node]
    is_filter = isinstance(parent, ast.comprehension) and node in parent.ifs
    is_verdict = code.kind(node) == "bool" and isinstance(parent, ast.Assign | ast.Return | ast.Tuple)
    if not (is_filter or is_verdict or getattr(parent, "test", None) is node) or isinstance(
        node, ast.Constant
    ):
        return
    if not isinstance(node, ast.Compare | ast.UnaryOp):
        yield code.replace(node, f"not {code.operand(node, NOT)}", 1.4)
    subjects = [code.text(each.left) for each in ast.walk(node) if isinstance(each, ast.Compare)]
    chains = (each for each in ast.walk(node) if isinstance(each, ast.Compare) and len(each.ops) > 1)
    subjects += [code.text(each.comparators[0]) for each in chains]
    subjects = [each for each in dict.fromkeys(subjects) if not each.isdigit()]
    if len(subjects) == 2:  # a row and a column
        subjects.insert(0, f"({subjects[0]}, {subjects[1]})")
    subjects += states_near(code, node.lineno)[:1]
    for test, opposite, cost in tests(code, node.lineno, subjects):
        yield code.replace(node, f"{code.operand(node, OR)} or {test}", 1.9 + cost)
        yield code.replace(node, f"{code.operand(node, AND)} and {opposite}", 2.0 + cost)
        yield code.replace(node, f"{code.operand(node, AND)} and {test}", 3.5 + cost)
        yield code.replace(node, test, 3.5 + cost)
    tables = code.variables(node.lineno, "array")[:MAX_TABLES]
    for one, other in itertools.combinations(tables, 2):  # it stops on something else than the values
        if one.kind == other.kind:
            yield code.replace(
                node, f"abs({one.name} - {other.name}).max() < 1e-8", 3.2 + one.cost + other.cost
            )
    for each in code.variables(node.lineno, "bool"):
        yield code.replace(node, f"{each.name} and {code.operand(node, AND)}", 2.5 + each.cost)


def states_near(code: Code, line: int) -> list[str]:
    """The variables, or pairs of them, that were last given something like a state. The latest comes first."""
    seen = (each for at in (line, line + 1) for each in code.variables(at, "int", "tuple", "str"))
    kinds = {each.name: each.kind for each in seen}
    made = [(at, name) for at, name in code.bindings if at <= line and name in kinds]
    found, counts = [], Counter(at for at, _ in made)
    for position, (at, name) in enumerate(made):
        found.append(name)
        before_at, before = made[position - 1]
        is_with_it = at == before_at or (at == before_at + 1 and counts[at] == counts[before_at] == 1)
        if position and is_with_it and before != name and kinds[before] == kinds[name] == "int":
            found.append(f"({before}, {name})")
    return list(dict.fromkeys(found[::-1]))


def _marked_cells(code: Code, line: int, subject: str, kind: str) -> Iterator[tuple[str, str, float]]:
    """Tests of what a map holds at a state, such as a wall."""
    parts = subject.strip("()").split(", ")
    if kind == "tuple" and len(parts) == 1:
        parts = [f"{subject}[0]", f"{subject}[1]"]
    for table in code.variables(line):
        depth, endings = code.marks.get(table.name, (0, ()))
        if depth == 2 == len(parts):
            cell = f"{table.name}[{parts[0]}][{parts[1]}]"
        elif depth == 1 and (len(parts) == 1 or table.kind.startswith("dict")):
            cell = f"{table.name}[{subject}]"
        else:
            continue
        for test, opposite, share in endings:
            yield test.format(cell), opposite.format(cell), 0.1 + 0.4 * table.cost + 2 * share


def _bounds(code: Code, line: int, subject: str) -> Iterator[tuple[str, str, float]]:
    parts = subject.strip("()").split(", ")
    yield " or ".join(f"{each} < 0" for each in parts), " and ".join(f"{each} >= 0" for each in parts), 0.8
    sizes = [
        each for each in code.variables(line, "int") if (each.value or 0) > 1 and each.name.count(".") < 2
    ]
    sizes = [each for each in sizes if each.name not in parts and code.is_constant(each.name)][:MAX_SUBJECTS]
    for chosen in itertools.product(sizes, repeat=len(parts)):
        inside = " and ".join(f"0 <= {part} < {size.name}" for part, size in zip(parts, chosen, strict=True))
        yield f"not ({inside})", inside, 1.4


def tests(code: Code, line: int, subjects: list[str]) -> Iterator[tuple[str, str, float]]:
    """Conditions that could pick out a special state, each with its opposite and its cost."""
    visible = {each.name: each for each in code.variables(line)}
    for each in code.variables(line, "bool"):
        yield each.name, f"not {each.name}", each.cost
    for subject in dict.fromkeys(subjects):
        kind = visible[subject].kind if subject in visible else "tuple" if subject[0] == "(" else "int"
        yield from _marked_cells(code, line, subject, kind)
        if kind == "int" or subject[0] == "(":
            yield from _bounds(code, line, subject)
        for each in code.variables(line, kind):
            if each.name != subject and kind != "float":
                yield f"{subject} == {each.name}", f"{subject} != {each.name}", 0.3 + each.cost
        for each in code.variables(line, "list1", "set", "frozenset", "tuple", "dict1"):
            yield f"{subject} in {each.name}", f"{subject} not in {each.name}", 0.3 + each.cost
        for key in code.hints.states:
            if type(key).__name__ == kind:
                yield f"{subject} == {key!r}", f"{subject} != {key!r}", 1.0
        for each in code.variables(line, "function"):
            yield f"{each.name}({subject})", f"not {each.name}({subject})", 1.2 + each.cost
    yield from _tests_elsewhere(code, line, subjects)


def _tests_elsewhere(code: Code, line: int, subjects: list[str]) -> Iterator[tuple[str, str, float]]:
    """The program's own conditions, as they are or about other subjects."""
    visible = {each.name for each in code.variables(line)}
    choices = [
        names
        for subject in subjects[:MAX_SUBJECTS]
        if all(map(str.isidentifier, names := subject.strip("()").split(", ")))
    ]
    for node in code.expressions:
        is_test = isinstance(node, ast.Compare) or getattr(code.parents[node], "test", None) is node
        if not is_test or node.lineno != node.end_lineno or isinstance(node, ast.Constant):
            continue
        about = node.left if isinstance(node, ast.Compare) else node
        parts = sorted((each for each in ast.walk(about) if isinstance(each, ast.Name)), key=span_of)
        own = list(dict.fromkeys(each.id for each in parts if code.kind(each) in ("int", "tuple", "str")))
        for names in (own, *(each for each in choices if len(each) == len(own))):
            new = dict(zip(own, names, strict=True))
            if {new.get(name, name) for name in free_names(node)} <= visible:
                text = renamed(code.text(node), new)
                opposite = _opposite(node, text)
                cost = 0.8 if names is own else 1.0
                yield from ((text, opposite, cost), (opposite, text, cost + 0.2))


def _opposite(node: ast.expr, text: str) -> str:
    for one, other in (("==", "!="), ("!=", "=="), (" not in ", " in "), (" in ", " not in ")):
        if isinstance(node, ast.Compare) and text.count(one) == 1:
            return text.replace(one, other)
    return f"not {bracketed(text, NOT)}"


def comparisons(code: Code, node: ast.expr) -> Iterator[Edit]:
    """A test of only one of several states, or with no counterpart for the other edge."""
    match node:
        case ast.Compare(state, [ast.Eq() | ast.NotEq() as sign], [ast.Subscript(states, ast.Constant())]):
            word = "in" if isinstance(sign, ast.Eq) else "not in"
            yield code.replace(node, f"{code.text(state)} {word} {code.text(states)}", 1.2)
    if not isinstance(node, ast.Compare) or len(node.ops) > 1 or code.kind(node.left) != "int":
        return
    left = code.operand(node.left, COMPARISON + 1)
    if isinstance(node.ops[0], ast.Lt | ast.LtE):
        yield code.replace(node, f"0 <= {code.text(node)}", 2.2)
    if isinstance(node.ops[0], ast.Gt | ast.GtE):
        yield code.replace(node, f"{left} < 0 or {code.text(node)}", 2.2)
    for each in code.variables(node.lineno, "int"):
        yield code.replace(node, f"{code.text(node)} or {left} >= {each.name}", 3.5 + each.cost)
        yield code.replace(node, f"{code.text(node)} and {left} < {each.name}", 3.5 + each.cost)
