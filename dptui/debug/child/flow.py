"""What the program's text says about its loops: which could be sweeping, and which variables they could change.

Names are matched without regard to scope, and `self.values` counts as `values`. That can only name too many.
"""

from __future__ import annotations

import ast
from typing import Any, Iterable

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_MUTATORS = {"append", "update", "extend", "insert", "fill", "clear", "setdefault", "itemset", "put", "add"}
_SHOWING = {"print", "format", "str", "info", "debug", "write", "set_description"}
_COUNTING = {"range", "reversed", "count", "trange", "tqdm", "arange", "xrange"}
_LOOPS = (ast.For, ast.While, ast.ListComp, ast.DictComp, ast.SetComp, ast.GeneratorExp)
_WORK = (ast.For, ast.While, ast.comprehension, ast.Call, ast.MatMult)


def name_of(node: ast.AST) -> str:
    """The variable or attribute that `node` is, or is an element of."""
    while isinstance(node, (ast.Subscript, ast.Starred)):
        node = node.value
    if isinstance(node, ast.Name):
        return node.id
    return node.attr if isinstance(node, ast.Attribute) else ""


def names_in(node: ast.AST) -> set[str]:
    return {name_of(part) for part in ast.walk(node) if isinstance(part, (ast.Name, ast.Attribute))}


def _effects(nodes: Iterable[ast.AST]) -> tuple[set[str], set[str], set[str]]:
    """The names that this code binds, those whose contents it changes, and those that it calls."""
    bound: set[str] = set()
    changed: set[str] = set()
    called: set[str] = set()
    for node in (part for top in nodes for part in ast.walk(top)):
        if isinstance(getattr(node, "ctx", None), ast.Store):
            (changed if isinstance(node, ast.Subscript) else bound).add(name_of(node))
            if not isinstance(node, ast.Name):  # a class of the learner's may handle the store
                called.add("__setitem__" if isinstance(node, ast.Subscript) else name_of(node))
        elif isinstance(node, ast.AugAssign):
            changed.add(name_of(node.target))
        elif isinstance(node, ast.Call):
            called.add(name_of(node.func))
            if name_of(node.func) == "setattr":
                bound.update(str(arg.value) for arg in node.args[1:2] if isinstance(arg, ast.Constant))
            if isinstance(node.func, ast.Attribute) and node.func.attr in _MUTATORS:
                changed.add(name_of(node.func.value))
            outputs = [keyword.value for keyword in node.keywords if keyword.arg == "out"]
            changed.update(map(name_of, outputs + (node.args[:1] if name_of(node.func) == "copyto" else [])))
    return bound, changed, called


def recursive_functions(tree: ast.AST) -> set[str]:
    """Those that call themselves, directly or through others."""
    calls = {node.name: _effects(node.body)[2] for node in ast.walk(tree) if isinstance(node, _FUNCTIONS)}
    for middle, onward in calls.items():
        for called in calls.values():
            if middle in called:
                called |= onward
    return {name for name, called in calls.items() if name in called}


def as_a_loop(function: ast.FunctionDef) -> Loop | None:
    """A function that works and then calls itself once, as `return sweep(new_values)` does, is a loop."""
    parts = list(ast.walk(function))
    calls = [part for part in parts if isinstance(part, ast.Call)]
    own = [call for call in calls if name_of(call.func) == function.name]
    repeated = [inner for part in parts if isinstance(part, _LOOPS) for inner in ast.walk(part)]
    if len(own) != 1 or own[0] in repeated or not (repeated or len(calls) > 1):
        return None
    if own[0] not in ast.walk(function.body[-1]) or any(isinstance(part, ast.Yield) for part in parts):
        return None
    loop = Loop(ast.While(ast.Constant(True), function.body, []))
    loop.effects[0].update(arg.arg for arg in function.args.args if arg.arg != "self")
    tests = [
        part.test for part in parts if isinstance(part, (ast.If, ast.IfExp)) and own[0] in ast.walk(part)
    ]
    loop.exit_tests = list(dict.fromkeys(loop.exit_tests[1:] + tests))
    return loop


def dependencies(tree: ast.AST) -> list[tuple[int, set[str], set[str]]]:
    """Lines, each with the names that it gives a value to and the names that it uses.

    A `return` gives a value to its function's name, and a test to whatever is set under it.
    """
    found = []
    parameters = {
        node.name: {arg.arg for arg in node.args.args}
        for node in ast.walk(tree)
        if isinstance(node, _FUNCTIONS)
    }

    def visit(node: Any, function: str) -> set[str]:
        if isinstance(node, _FUNCTIONS):
            function = node.name
        parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, (ast.expr, ast.arguments))]
        bound, changed, called = _effects([node] if isinstance(node, ast.AugAssign) else parts)
        given = bound | changed | ({function} if isinstance(node, ast.Return) else set())
        blocks = (
            part for part in ast.iter_child_nodes(node) if isinstance(part, (ast.stmt, ast.ExceptHandler))
        )
        below = set().union(*[visit(part, function) for part in blocks])
        if isinstance(node, _FUNCTIONS):
            given, below = parameters[node.name] if node.args.defaults else set(), set()
        if parts:
            passed = set().union(*(parameters.get(name, ()) for name in called)) - {"self"}
            used = set().union(*map(names_in, parts)) - {"self"}
            found.append((node.lineno, (given | below | passed) - {""}, used))
        return given | below

    visit(tree, "")
    return found


class Flow:
    def __init__(self) -> None:
        self._functions: dict[str, list[ast.FunctionDef | ast.AsyncFunctionDef]] = {}
        self._effects: dict[str, list[tuple[set[str], set[str], set[str]]]] = {}
        self._calls: list[tuple[str, list[str], dict[str, str]]] = []
        self._counters: set[str] = set()
        self._aliases: set[tuple[str, str]] = set()  # changing the first changes the second

    def add(self, tree: ast.AST) -> None:
        for node in ast.walk(tree):
            self._counters |= _counted(node)
            if isinstance(node, _FUNCTIONS):
                self._functions.setdefault(node.name, []).append(node)
                self._effects.setdefault(node.name, []).append(_effects(node.body))
            elif isinstance(node, ast.Call):
                keywords = {keyword.arg or "": name_of(keyword.value) for keyword in node.keywords}
                self._calls.append((name_of(node.func), [name_of(arg) for arg in node.args], keywords))
            elif isinstance(node, ast.Assign):
                self._aliases.update((name_of(target), name_of(node.value)) for target in node.targets)
            elif isinstance(node, (ast.For, ast.comprehension)):
                self._aliases.update((a, b) for a in names_in(node.target) for b in names_in(node.iter))

    def written(self, effects: tuple[set[str], set[str], set[str]]) -> set[str]:
        """Every name whose value code with these effects could change, through any calls."""
        bound, changed, pending = map(set, effects)
        seen = set()
        while pending:
            name = pending.pop()
            seen.add(name)
            for more_bound, more_changed, called in self._effects.get(name, ()):
                bound |= more_bound
                changed |= more_changed
                pending |= called - seen
        aliases = self._aliases | set(self._arguments(seen))
        while True:
            reached = {second for first, second in aliases if first in changed} - changed
            if not reached:
                return (bound | changed) - {""}
            changed |= reached

    def counts(self, loop: Loop) -> bool:
        """Whether the loop may end on a count, a length or the time, whatever the values do."""
        names = set().union(*map(names_in, loop.exit_tests))
        # A flag may stand between the counter and the loop's test.
        for node in ast.walk(loop.scope):
            if isinstance(node, ast.If) and any(_sets(part, names) for part in node.body):
                names = names | _limited(node.test)
            elif isinstance(node, ast.Assign) and _sets(node, names):
                names = names | _limited(node.value)
        return bool(
            names & (self._counters | {"time", "input"}) or any(map(_compares_a_length, loop.exit_tests))
        )

    @staticmethod
    def exit_lines(loop: Loop) -> tuple[list[int], list[int]]:
        """The lines of the tests that end a loop, and those that set the variables which these test."""
        names = set().union(*map(names_in, loop.exit_tests))
        feeding = []
        for node in ast.walk(loop.scope):
            if (isinstance(node, ast.If) and any(_sets(part, names) for part in node.body)) or (
                isinstance(node, ast.stmt) and _sets(node, names)
            ):
                feeding.append(node.lineno)
        return [test.lineno for test in loop.exit_tests], feeding + loop.breaks

    def _arguments(self, functions: set[str]) -> Iterable[tuple[str, str]]:
        for name, args, keywords in self._calls:
            for function in self._functions.get(name, ()) if name in functions else ():
                parameters = [arg.arg for arg in function.args.args if arg.arg not in ("self", "cls")]
                yield from zip(parameters, args)
                yield from keywords.items()


class Loop:
    """The facts about one `for` or `while` that the recorder needs."""

    def __init__(self, node: ast.For | ast.While, is_outermost: bool = False) -> None:
        self.site = 0
        self.is_while = isinstance(node, ast.While)
        parts: list[ast.AST] = [node.test, *node.body] if isinstance(node, ast.While) else [*node.body]
        self.effects = _effects(parts)
        self.exit_tests = [node.test] if isinstance(node, ast.While) else []
        self.exit_tests += [test for part in node.body for test in _guards(part, (ast.Break, ast.Return))]
        self.carried = _carried(node.body)
        self.exit_sites: list[int] = []
        self.scope: ast.AST = node  # the function or module that it is in
        inside = [part for top in parts for part in ast.walk(top)]
        self.appended = {name_of(part.value) for part in inside if getattr(part, "attr", "") == "append"}  # type: ignore[attr-defined]
        self.breaks = [part.lineno for part in inside if isinstance(part, ast.Break)]
        self.does_work = any(isinstance(part, _WORK) for part in inside)
        if isinstance(node, ast.While):
            self.only_counts = self.could_sweep = self.is_open_ended = self.is_numbered = True
            self.is_bounded = False  # until `Flow.counts` has seen the whole program
        else:
            self.only_counts = not names_in(node.target) & _computed_with(inside)
            source = name_of(node.iter.func) if isinstance(node.iter, ast.Call) else ""
            self.is_numbered = not _COUNTING.isdisjoint(names_in(node.iter))
            self.could_sweep = self.only_counts or (self.does_work and (self.is_numbered or is_outermost))
            self.is_open_ended = source not in ("enumerate", "zip", "items", "values")  # it walks no table
            self.is_bounded = source != "count"


def _carried(body: list[ast.stmt]) -> list[str]:
    """Variables that each iteration takes from the one before, except counters, in the order of their updates."""
    taken: set[str] = set()
    updated: dict[str, bool | None] = {}  # True for a list that keeps the history
    for statement in body:
        nodes = list(ast.walk(statement))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        appended = [name_of(node.value) for node in nodes if getattr(node, "attr", "") == "append"]  # type: ignore[attr-defined]
        loads = [name.id for name in names if isinstance(name.ctx, ast.Load)]
        taken |= {name for name in loads if name not in updated and loads.count(name) > appended.count(name)}
        taken |= {name_of(node.value) for node in nodes if isinstance(node, ast.Subscript)} - {
            name for name in updated if updated[name] is None
        }
        taken -= set().union(*map(_counted, nodes))
        updated.update(dict.fromkeys(name.id for name in names if isinstance(name.ctx, ast.Store)))
        updated.update(dict.fromkeys(appended, True))
    return [name for name in updated if name in taken]


def _guards(node: ast.AST, kinds: tuple[type, ...]) -> list[ast.expr]:
    """The tests around statements of these kinds."""
    ifs = [part for part in ast.walk(node) if isinstance(part, ast.If)]
    return [
        part.test for part in ifs if any(isinstance(inner, kinds) for inner in (*part.body, *part.orelse))
    ]


def _sets(node: ast.stmt, names: set[str]) -> bool:
    targets = (
        node.targets
        if isinstance(node, ast.Assign)
        else [node.target]
        if isinstance(node, ast.AugAssign)
        else []
    )
    return any(name_of(part) in names for target in targets for part in getattr(target, "elts", [target]))


def _computed_with(nodes: list[ast.AST]) -> set[str]:
    """Names used as a state or an action is: in an index, in arithmetic, or as an argument."""
    shown: set[int] = set()
    for node in nodes:
        is_call = isinstance(node, ast.Call) and name_of(node.func) in _SHOWING
        if is_call or isinstance(node, (ast.JoinedStr, ast.Compare, ast.Return)):
            shown.update(map(id, ast.walk(node)))
        elif isinstance(node, ast.Call) and name_of(node.func) == "append":
            shown.add(id(node))  # a log may keep the number of the sweep as it is
    names: set[str] = set()
    for node in nodes:
        if id(node) not in shown and isinstance(
            node, (ast.Subscript, ast.BinOp, ast.Call, ast.Attribute, ast.For)
        ):
            names |= names_in(node.iter if isinstance(node, ast.For) else node)
        elif isinstance(node, ast.Assign) and any(
            isinstance(side, (ast.Tuple, ast.List)) for side in (node.targets[0], node.value)
        ):
            names |= names_in(node.value)
    return names


def _counted(node: ast.AST) -> set[str]:
    """The name in `n += 1` or `n = n + 1`."""
    if isinstance(node, ast.AugAssign) and isinstance(node.value, ast.Constant):
        return {name_of(node.target)}
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.BinOp):
        sides = node.value.left, node.value.right
        if any(isinstance(side, ast.Constant) for side in sides):
            return {name_of(node.targets[0])} & set(map(name_of, sides))
    return set()


def _compares_a_length(test: ast.AST) -> bool:
    sides = [part.left for part in ast.walk(test) if isinstance(part, ast.Compare)]
    return any(isinstance(side, ast.Call) and name_of(side.func) == "len" for side in sides)


def _limited(node: ast.AST) -> set[str]:
    """The variables that are compared as they are."""
    comparisons = [part for part in ast.walk(node) if isinstance(part, ast.Compare)]
    sides = [side for part in comparisons for side in (part.left, *part.comparators)]
    return {name_of(side) for side in sides if isinstance(side, (ast.Name, ast.Attribute))}
