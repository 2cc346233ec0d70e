"""Rewrites expressions to call the tape.

Each becomes `traced if tape.on else original`, so that following can stop and resume at any moment.
"""

from __future__ import annotations

import ast
from typing import Any, Callable

from .flow import name_of

TAPE, RECORDER = "_dptui_tape", "_dptui_recorder"
FILE = "_dptui_file"  # a global that marks each of the learner's modules

OPERATORS = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv"},
    **{ast.Mod: "mod", ast.Pow: "pow", ast.MatMult: "matmul"},
}
ORDERS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_COMPARISONS = {**ORDERS, ast.Eq: "eq", ast.NotEq: "ne", ast.In: "in", ast.NotIn: "not in"}
_Index: Any = getattr(ast, "Index", None)  # wraps a subscript's key before Python 3.9


def _name(name: str) -> ast.Name:
    return ast.Name(name, ast.Load())


def hook(name: str, *args: Any, of: str = TAPE) -> ast.Call:
    values = [arg if isinstance(arg, ast.expr) else ast.Constant(arg) for arg in args]
    return ast.Call(ast.Attribute(_name(of), name, ast.Load()), values, [])


def on_tape(attribute: str) -> ast.Attribute:
    return ast.Attribute(_name(TAPE), attribute, ast.Load())


def rebuilt(node: Any, change: Callable[[Any], Any], **fields: Any) -> Any:
    """A copy of `node` with `change` applied to each child, except for the fields given."""
    for field, value in ast.iter_fields(node):
        if field in fields:
            continue
        if isinstance(value, list):
            fields[field] = [change(item) if isinstance(item, ast.AST) else item for item in value]
        else:
            fields[field] = change(value) if isinstance(value, ast.AST) else value
    return ast.copy_location(type(node)(**fields), node)


def same(node: Any) -> Any:
    return node


def loaded(target: Any) -> Any:
    return rebuilt(target, same, ctx=ast.Load())


def is_simple(node: ast.AST) -> bool:
    """Whether evaluating it twice is harmless."""
    return not any(
        isinstance(part, (ast.Call, ast.NamedExpr, ast.Await, ast.Yield)) for part in ast.walk(node)
    )


def is_written_out(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        return name_of(node.func) in ("set", "list", "range", "dict", "frozenset", "array")
    if isinstance(node, ast.Constant):
        return isinstance(node.value, str) and len(node.value) > 1
    return isinstance(node, (ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp))


class ExpressionRewriter:
    """`site(node, kind, value)` numbers a place in the program."""

    def __init__(self, site: Callable[..., int]) -> None:
        self._site = site
        self._contests: dict[
            int, tuple[Any, ...]
        ] = {}  # by a comparison's id: the last arguments of `contest`
        self._winners: dict[
            int, int
        ] = {}  # by the id of an assignment that follows one: the comparison's site

    def _key(self, node: Any) -> Any:
        key = node.slice.value if type(node.slice) is _Index else node.slice
        if isinstance(key, ast.expr) and not any(isinstance(part, ast.Slice) for part in ast.walk(key)):
            return self._index(key)
        return ast.Subscript(on_tape("keys"), self._index(node.slice), ast.Load())

    def _index(self, key: Any) -> Any:
        return rebuilt(key, self._traced) if isinstance(key, ast.Tuple) else self._traced(key)

    def _either(self, node: Any, traced: Any = None) -> Any:
        return ast.copy_location(
            ast.IfExp(on_tape("on"), traced or self._traced(node), self._plain(node)), node
        )

    def _plain(self, node: Any) -> Any:
        """The original, except that type() sees through traced numbers, and a lambda may be followed later."""
        if isinstance(node, ast.Lambda):
            return rebuilt(node, same, body=self._either(node.body))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "type" and len(node.args) == 1:
            return rebuilt(node, self._plain, func=on_tape("type_of"))
        return (
            rebuilt(node, self._plain)
            if node._fields and not isinstance(node, (ast.Name, ast.Constant))
            else node
        )

    def _traced(self, node: Any) -> Any:
        method = getattr(self, f"_trace_{type(node).__name__.lower()}", None)
        traced = method(node) if method else None
        if traced is None:
            traced = rebuilt(node, self._traced) if node._fields and not isinstance(node, ast.Name) else node
        if id(node) in self._winners:
            traced = hook("winner", self._winners[id(node)], traced)
        return traced if traced is node else ast.copy_location(traced, node)

    def _trace_list(self, node: Any) -> Any:
        """A row of a map gets a site of its own, since it may be on a line of its own."""
        if not isinstance(node.ctx, ast.Load):
            return None
        return rebuilt(node, same, elts=list(map(self._row, node.elts)))

    def _trace_dict(self, node: Any) -> Any:
        return rebuilt(node, self._traced, values=list(map(self._row, node.values)))

    def _row(self, node: Any) -> Any:
        is_names = isinstance(node, ast.Tuple) and all(isinstance(part, ast.Constant) for part in node.elts)
        if is_names or is_written_out(node):
            return hook("made", self._site(node, "table"), self._traced(node))
        return self._traced(node)

    _trace_lambda = _trace_joinedstr = _plain

    def _trace_constant(self, node: Any) -> Any:
        if type(node.value) not in (int, float):
            return node
        return hook("number", self._site(node, "number", node.value), node)

    def _trace_unaryop(self, node: Any) -> Any:
        if not isinstance(node.op, ast.USub):
            return None
        if isinstance(node.operand, ast.Constant) and type(node.operand.value) in (int, float):
            return hook("number", self._site(node, "number", -node.operand.value), node)  # type: ignore[operator]
        return hook("negative", self._site(node, "arithmetic"), self._traced(node.operand))

    def _trace_binop(self, node: Any) -> Any:
        name = OPERATORS.get(type(node.op))
        sides = (node.left, node.right)
        return name and hook(
            "binary",
            self._site(node, "remainder" if name == "mod" else "arithmetic"),
            name,
            *map(self._traced, sides),
        )

    def _trace_compare(self, node: Any) -> Any:
        name = _COMPARISONS.get(type(node.ops[0]))
        if len(node.ops) > 1:
            return hook("branch", self._site(node, "compare"), rebuilt(node, self._traced))
        if name is None:
            return None
        args = self._site(node, "compare"), name, self._traced(node.left), self._traced(node.comparators[0])
        if id(node) in self._contests:
            return hook("contest", *args, *self._contests[id(node)])
        return hook("compare", *args)

    def _trace_ifexp(self, node: Any) -> Any:
        test, is_choice = node.test, False
        if isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]) in ORDERS:
            sides = {ast.dump(test.left), ast.dump(test.comparators[0])}
            is_choice = sides == {ast.dump(node.body), ast.dump(node.orelse)}
        if is_choice:
            self._contests[id(test)] = (ast.dump(node.orelse) == ast.dump(test.left),)
        value = rebuilt(node, self._traced, test=hook("branch", self._site(test, "test"), self._traced(test)))
        return hook("winner", self._site(test, "compare"), value) if is_choice else self._passed(node, value)

    def _trace_tuple(self, node: Any) -> Any:
        """An outcome such as (next, reward) owes its numbers to the tests on the way to it."""
        return self._passed(node, rebuilt(node, self._traced)) if isinstance(node.ctx, ast.Load) else None

    def _trace_listcomp(self, node: Any) -> Any:
        return rebuilt(node, self._traced, elt=self._passed(node, self._traced(node.elt)))

    def _trace_dictcomp(self, node: Any) -> Any:
        return rebuilt(node, self._traced, value=self._passed(node, self._traced(node.value)))

    def _passed(self, node: Any, value: Any) -> Any:
        return hook("assign", self._site(node, "assign"), value)

    def _trace_subscript(self, node: Any) -> Any:
        if not isinstance(node.ctx, ast.Load):
            return node
        return hook("read", self._site(node, "read"), self._traced(node.value), self._key(node))

    def _trace_attribute(self, node: Any) -> Any:
        is_inverse = node.attr == "I" and isinstance(node.ctx, ast.Load)
        return hook("inverse", self._site(node, "call"), self._traced(node.value)) if is_inverse else None

    def _trace_call(self, node: Any) -> Any:
        name = getattr(node.func, "id", "")
        if name == "type" and len(node.args) == 1:
            return self._plain(node)
        kind = {"print": "print", "display": "print", "range": "loop"}.get(name, "call")
        return rebuilt(
            node, self._traced, func=hook("callee", self._site(node, kind), self._traced(node.func))
        )

    def _trace_comprehension(self, node: Any) -> Any:
        if node.is_async:
            return node
        source = hook("each", self._site(node.iter, "loop"), self._traced(node.iter))
        tests: list[ast.expr] = [
            hook("branch", self._site(test, "test"), self._traced(test)) for test in node.ifs
        ]
        return ast.comprehension(node.target, source, tests, 0)
