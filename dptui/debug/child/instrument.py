"""Rewrites a program's statements to call the tape and the recorder."""

from __future__ import annotations

import ast
import itertools
from typing import Any, Callable, Iterator

from .expressions import (
    OPERATORS,
    ORDERS,
    RECORDER,
    ExpressionRewriter,
    hook,
    is_simple,
    is_written_out,
    loaded,
    on_tape,
    rebuilt,
    same,
)
from .flow import Loop, as_a_loop, name_of, names_in, recursive_functions

# A declaration may not follow a use, and a generator may outlive the sweep that started it.
_UNREPEATABLE = (ast.Global, ast.Nonlocal, ast.Yield, ast.YieldFrom)


def _shares(node: ast.AST) -> bool | None:
    """True if it is another name for a container, and None if it is a shallow copy."""
    is_slice = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
    is_copy = isinstance(node, ast.Call) and name_of(node.func) in ("copy", "list")
    return None if is_slice or is_copy else isinstance(node, (ast.Name, ast.Attribute))


def _root(node: Any) -> Any:
    while isinstance(node, ast.Subscript):
        node = node.value
    return node


def _must_come_first(node: ast.stmt) -> bool:
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or isinstance(node, (ast.Global, ast.Nonlocal))


def _is_ordering(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in ORDERS


def _assignments(block: list[Any]) -> Iterator[tuple[ast.Assign, Any, Any]]:
    """Each assignment, with each of its targets and the expression that goes there."""
    for statement in block:
        if isinstance(statement, ast.Assign):
            target, value = statement.targets[0], statement.value
            pairs = (
                zip(target.elts, getattr(value, "elts", ())) if hasattr(target, "elts") else [(target, value)]
            )
            yield from ((statement, part, source) for part, source in pairs if is_simple(part))


def _contest(test: Any, best: Any, rival: Any) -> tuple[Any, ...] | None:
    """Whether `best` is on the left, if the test compares it with its rival.

    A side may be dressed, as in `q > best + 1e-9` or `round(q, 5) > best`. Then the bare expressions follow.
    """
    for is_left, own, other in (
        (True, test.left, test.comparators[0]),
        (False, test.comparators[0], test.left),
    ):
        is_bare = ast.dump(own) == ast.dump(best)
        if _is_dressed(own, best) and is_simple(rival) and _is_dressed(other, rival):
            return is_left, best, rival
        if is_bare or (_is_dressed(own, best) and ast.dump(other) == ast.dump(rival)):
            return is_left, best
    return None


def _is_dressed(side: Any, core: Any) -> bool:
    """Whether it is `core`, perhaps rounded or with a tolerance added."""
    if isinstance(side, ast.Call) and name_of(side.func) == "round" and side.args:
        side = side.args[0]
    has_tolerance = isinstance(side, ast.BinOp) and isinstance(side.op, (ast.Add, ast.Sub))
    return ast.dump(core) in (ast.dump(side), has_tolerance and ast.dump(side.left))


class Rewriter(ExpressionRewriter):
    """`loop(facts)` numbers a loop that could sweep."""

    def __init__(self, module: ast.AST, site: Callable[..., int], loop: Callable[[Loop], int]) -> None:
        super().__init__(site)
        self.scope, self._loop = module, loop
        self._depth = 0  # of `for` loops, within the function
        self._recursive = recursive_functions(module)
        self._tests: list[int] = []  # the comparisons that the statement in hand depends on

    def block(self, statements: list[Any]) -> list[Any]:
        return [ast.copy_location(self._statement(statement), statement) for statement in statements]

    def _statement(self, node: Any) -> Any:
        method = getattr(self, f"_on_{type(node).__name__.lower()}", None)
        return method(node) if method else self._compound(node)

    def _compound(self, node: Any) -> Any:
        blocks = {
            name: self.block(getattr(node, name))
            for name in ("body", "orelse", "finalbody")
            if hasattr(node, name)
        }
        parts = {name: [self._compound(part) for part in getattr(node, name)]
                 for name in ("handlers", "cases") if hasattr(node, name)}  # fmt: skip
        return rebuilt(node, same, **blocks, **parts)

    def _on_functiondef(self, node: ast.FunctionDef) -> Any:
        outer = self.scope, self._tests, self._depth
        self.scope, self._tests, self._depth = node, [], 0
        args = rebuilt(node.args, same, defaults=[self._either(value) for value in node.args.defaults])
        count = len(list(itertools.takewhile(_must_come_first, node.body)))
        body = [*node.body[:count], *self._with_shortcut(node.body[count:], self.block(node.body[count:]))]
        if facts := as_a_loop(node):
            call = ast.withitem(hook("call", self._numbered(node, facts), of=RECORDER))
            body[count:] = [ast.copy_location(ast.With([call], body[count:]), node)]
        self.scope, self._tests, self._depth = outer
        return rebuilt(node, same, args=args, body=body)

    def _with_shortcut(self, original: list[Any], rewritten: list[Any]) -> list[Any]:
        """A sweep that is not followed runs the original statements, at full speed."""
        parts = (part for statement in original for part in ast.walk(statement))
        if not original or any(isinstance(part, _UNREPEATABLE) for part in parts):
            return rewritten
        choice = ast.If(on_tape("is_idle"), list(map(self._plain, original)), rewritten)
        return [ast.copy_location(choice, original[0])]

    def _on_expr(self, node: ast.Expr) -> Any:
        value = node.value
        if isinstance(value, ast.Constant):
            return node
        traced = self._traced(value)
        is_append = isinstance(value, ast.Call) and name_of(value.func) == "append"
        if is_append and isinstance(value.func, ast.Attribute) and is_simple(value.func):  # type: ignore[attr-defined]
            traced = self._noted(node, value, traced, [value.func.value])  # type: ignore[attr-defined]
        return ast.Expr(self._either(value, traced))

    def _on_return(self, node: ast.Return) -> Any:
        if node.value is None:
            return node
        traced = hook("assign", self._site(node, "return"), self._traced(node.value))
        value = self._either(node.value, self._noted(node, node.value, traced, []))
        if isinstance(self.scope, ast.FunctionDef) and self.scope.name in self._recursive:
            arguments = ast.Tuple([ast.Name(arg.arg, ast.Load()) for arg in self.scope.args.args], ast.Load())
            function = self._site(self.scope, "loop"), self.scope.name
            value = hook("returned", function, self._site(node, "return"), arguments, value, of=RECORDER)
        return ast.Return(value)

    def _on_break(self, node: ast.stmt) -> Any:
        """It gets a site so that it can be a suspect."""
        note = ast.Expr(
            self._either(ast.copy_location(ast.Constant(None), node), hook("jump", self._site(node, "jump")))
        )
        return ast.If(ast.Constant(True), [ast.copy_location(note, node), node], [])

    _on_continue = _on_pass = _on_break

    def _on_annassign(self, node: ast.AnnAssign) -> Any:
        return rebuilt(node, same, value=self._either(node.value)) if node.value else node

    def _on_assign(self, node: ast.Assign) -> Any:
        value = self._traced(node.value)
        if is_written_out(node.value):
            value = hook("made", self._site(node, "table"), value)
        if id(node) in self._winners:
            value = hook("winner", self._winners[id(node)], value)
        value = self._noted(node, node.value, hook("assign", self._site(node, "assign"), value), node.targets)
        traced = ast.Assign([self._target(target) for target in node.targets], value)
        return self._when_on(node, traced, rebuilt(node, self._plain))

    def _on_augassign(self, node: ast.AugAssign) -> Any:
        name, target = OPERATORS.get(type(node.op)), node.target
        if name is None or not (is_simple(target) or isinstance(target, ast.Subscript)):
            return node
        site, value = self._site(node, "update"), self._traced(node.value)
        traced: Any
        if isinstance(target, ast.Subscript):
            value = self._noted(node, node.value, value, [target])
            traced = ast.Expr(
                hook("update", site, self._traced(target.value), self._key(target), name, value)
            )
        else:
            traced = ast.Assign(
                [target], hook("assign", site, hook("in_place", site, name, loaded(target), value))
            )
        return self._when_on(node, traced, rebuilt(node, self._plain))

    def _when_on(self, node: Any, traced: Any, plain: Any = None) -> Any:
        return ast.copy_location(
            ast.If(on_tape("on"), [ast.copy_location(traced, node)], [plain] if plain else []), node
        )

    def _noted(self, node: Any, source: Any, value: Any, targets: list[Any]) -> Any:
        """Tell the recorder who receives `value`, so that it can find the policy."""
        parts = [part for target in targets for part in getattr(target, "elts", [target])]
        stored = [part for part in parts if isinstance(part, ast.Subscript) or isinstance(node, ast.Expr)]
        holder = _root(stored[0]) if stored else None
        if holder is not None and not is_simple(holder):
            return value
        names = names_in(source).union(*(names_in(getattr(part, "slice", ast.Pass())) for part in stored))
        facts = (
            self._site(node, "assign"),
            tuple(map(name_of, parts)),
            tuple(sorted(names)),
            tuple(self._tests),
            _shares(source),
        )
        return hook("note", facts, on_tape("decisions"), value, holder and loaded(holder), of=RECORDER)

    def _on_if(self, node: ast.If) -> Any:
        kept = self._running_best(node)
        test = self._either(node.test) if kept else self._test(node.test)
        count = len(self._tests)
        self._tests += [
            self._site(part, "compare") for part in ast.walk(node.test) if isinstance(part, ast.Compare)
        ]
        body, orelse = self.block(node.body), self.block(node.orelse)
        del self._tests[count:]
        return ast.If(test, body, kept + orelse)

    def _running_best(self, node: ast.If) -> list[Any]:
        """Recognise `if q > best: best = q`. Returns the statement that notes a q that lost."""
        for test in filter(_is_ordering, ast.walk(node.test)):
            for statement, target, source in _assignments(node.body):
                if contest := _contest(test, loaded(target), source):
                    site = self._site(test, "compare")
                    is_left, *rivals = contest
                    self._contests[id(test)] = is_left, *(rival and self._traced(rival) for rival in rivals)
                    self._winners[id(statement if source is statement.value else source)] = site
                    value = hook("winner", site, self._traced(loaded(target)))
                    lost = self._when_on(node, ast.Assign([self._target(target)], value))
                    lost.test = hook("is_contested", site)
                    return [lost]
        return []

    def _test(self, test: Any) -> Any:
        return self._either(test, hook("branch", self._site(test, "test"), self._traced(test)))

    def _on_for(self, node: ast.For) -> Any:
        source = self._either(node.iter, hook("each", self._site(node, "loop"), self._traced(node.iter)))
        self._depth += 1
        body = self.block(node.body)
        self._depth -= 1
        return self._watched(
            node, rebuilt(node, same, iter=source, body=body, orelse=self.block(node.orelse))
        )

    def _on_while(self, node: ast.While) -> Any:
        return self._watched(
            node, ast.While(self._test(node.test), self.block(node.body), self.block(node.orelse))
        )

    def _numbered(self, node: Any, facts: Loop) -> int:
        facts.scope = self.scope
        parts = (part for test in facts.exit_tests for part in ast.walk(test))
        facts.exit_sites = [self._site(part, "compare") for part in parts if isinstance(part, ast.Compare)]
        facts.site = self._site(node, "loop")
        return self._loop(facts)

    def _watched(self, node: Any, loop: Any) -> Any:
        facts = Loop(node, is_outermost=not self._depth)
        if not facts.could_sweep:
            return loop
        number = self._numbered(node, facts)
        name = f"_dptui_loop{number}"
        loop.body = self._with_shortcut(node.body, loop.body)
        if facts.is_while:
            loop.test = ast.BoolOp(ast.And(), [hook("tick", of=name), loop.test])
        else:
            loop.body.insert(0, ast.copy_location(ast.Expr(hook("tick", of=name)), node))
        loop.orelse.insert(0, ast.copy_location(ast.Expr(hook("run_out", of=name)), node))
        watch = ast.withitem(hook("watch", number, of=RECORDER), ast.Name(name, ast.Store()))
        return ast.With([watch], [ast.copy_location(loop, node)])

    def _target(self, node: Any) -> Any:
        if isinstance(node, ast.Subscript):
            container = hook("at", self._site(node, "store"), self._traced(node.value))
            return rebuilt(node, self._index, value=container)
        if isinstance(node, (ast.Tuple, ast.List)):
            return rebuilt(node, same, elts=[self._target(part) for part in node.elts])
        return node
