"""Notes what kind of value each expression has and which names each line can see, to guide the edits."""

from __future__ import annotations

import ast
import numbers
import sys
import types
from typing import Any

from .execute import is_library
from .marks import marks_of

_SAMPLED_EVALUATIONS = frozenset((1, 2, 9, 50))
MARKS_EVERY = 8  # lines; a map may be filled in some time after it is made
_HOOK = "_dptui_survey"
_WATCHED = (
    ast.Name,
    ast.Attribute,
    ast.Subscript,
    ast.Call,
    ast.BinOp,
    ast.Compare,
    ast.ListComp,
    ast.DictComp,
)


class Survey:
    def __init__(self, options: Any, stop: Any) -> None:
        self._spans: list[tuple[str, tuple[int, int, int, int]]] = []
        self._counts: list[int] = []
        self._kinds: dict[str, dict[tuple[int, int, int, int], str]] = {}
        self._scopes: dict[str, dict[int, dict[str, tuple[str, Any]]]] = {}
        self._marks: dict[str, dict[str, Any]] = {}
        self._seen: set[Any] = set()

    def names(self) -> dict[str, Any]:
        return {_HOOK: self._note}

    def instrument(self, tree: ast.Module, file: str) -> ast.Module:
        self._kinds[file], self._scopes[file], self._marks[file] = {}, {}, {}
        self._rewrite(tree, file)
        return ast.fix_missing_locations(tree)

    def result(self) -> dict[str, Any]:
        return {"kinds": self._kinds, "scopes": self._scopes, "marks": self._marks}

    def _rewrite(self, node: ast.AST, file: str) -> Any:
        for name, child in ast.iter_fields(node):
            if name in ("annotation", "returns", "pattern"):
                continue
            if isinstance(child, list):
                child[:] = [
                    self._rewrite(each, file) if isinstance(each, ast.AST) else each for each in child
                ]
            elif isinstance(child, ast.AST):
                setattr(node, name, self._rewrite(child, file))
        if isinstance(node, (ast.Assign, ast.AugAssign, ast.Return)) and node.value is not None:
            node.value = self._watched(node.value, file)  # so that even `x = 0` shows its line's names
        elif isinstance(node, _WATCHED) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return self._watched(node, file)
        return node

    def _watched(self, node: ast.expr, file: str) -> ast.expr:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == _HOOK:
            return node
        self._spans.append(
            (file, (node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0))
        )
        self._counts.append(0)
        call = ast.Call(ast.Name(_HOOK, ast.Load()), [ast.Constant(len(self._spans) - 1), node], [])
        return ast.copy_location(call, node)

    def _note(self, index: int, value: Any) -> Any:
        count = self._counts[index] = self._counts[index] + 1
        if count in _SAMPLED_EVALUATIONS:
            file, span = self._spans[index]
            if self._kinds[file].get(span) != "float":  # a sum starts as an int
                self._kinds[file][span] = kind_of(value)
            frame = sys._getframe(1)
            if (frame.f_code, span[0], count) not in self._seen:
                self._seen.add((frame.f_code, span[0], count))
                self._note_scope(file, span[0], _visible({**frame.f_globals, **_locals(frame)}))
        return value

    def _note_scope(self, file: str, line: int, variables: dict[str, Any]) -> None:
        scope = self._scopes[file].setdefault(line, {})
        for name, value in variables.items():
            kind = kind_of(value)
            scope[name] = kind, float(value) if kind in ("int", "float") else None
            if (file, name, line // MARKS_EVERY) not in self._seen:
                self._seen.add((file, name, line // MARKS_EVERY))
                marks = marks_of(value)
                if marks:
                    self._marks[file][name] = marks


def _locals(frame: types.FrameType) -> dict[str, Any]:
    """Python 3.13.0 crashes on reading a variable that a closure shares and a comprehension has set aside."""
    code, variables = frame.f_code, frame.f_locals
    unsafe = set(code.co_cellvars) & set(code.co_varnames[code.co_argcount :])
    if sys.version_info[:3] != (3, 13, 0) or not unsafe:
        return variables
    names = (*code.co_varnames, *code.co_cellvars, *code.co_freevars)
    return {name: variables[name] for name in names if name not in unsafe and name in variables}


def _visible(variables: dict[str, Any]) -> dict[str, Any]:
    """The learner's own objects add their attributes."""
    found = {}
    for name, value in variables.items():
        if name.isidentifier() and not name.startswith("__"):
            found[name] = value
            for attribute, inner in _attributes(value).items():
                found[f"{name}.{attribute}"] = inner
                found.update({f"{name}.{attribute}.{key}": each for key, each in _attributes(inner).items()})
    return found


def _attributes(value: Any) -> dict[str, Any]:
    owner = value if isinstance(value, type) else type(value)
    module = value if isinstance(value, types.ModuleType) else sys.modules.get(owner.__module__)
    path = getattr(module, "__dict__", {}).get("__file__")
    if (not path or is_library(path)) and owner.__name__ != "Namespace":
        return {}
    attributes = {**vars(owner), **getattr(value, "__dict__", {})}
    return {name: each for name, each in attributes.items() if not name.startswith("__")}


def kind_of(value: Any) -> str:
    """Such as "int", "tuple", "array2", or "list2" for a list of lists."""
    name = type(value).__name__
    if name in ("bool", "bool_"):
        return "bool"
    if isinstance(value, numbers.Real):
        return "int" if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63 else "float"
    if name in ("ndarray", "matrix"):
        return f"array{value.ndim}"
    for container in (list, dict):
        if isinstance(value, container):
            first = next(iter(value.values() if isinstance(value, dict) else value), None)
            return container.__name__ + ("2" if isinstance(first, (list, dict)) else "1")
    if isinstance(value, (str, tuple, set, frozenset, range, types.ModuleType)) or value is None:
        return "tuple" if isinstance(value, tuple) else name
    return "function" if callable(value) else "object"
