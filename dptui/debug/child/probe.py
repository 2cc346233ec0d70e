"""A light watch on a trial, which runs at nearly full speed: only the numbers that a few statements store.

It tells which trials are worth judging, and proves nothing.
"""

from __future__ import annotations

import ast
import bisect
import copy
import math
from typing import Any, Callable, Iterator

MAX_VALUES = 4_000_000
FIRST_CHECKPOINT = 2048

_HOOK, _SWEEP_HOOK = "_dptui_probe", "_dptui_sweep"


class Probe:
    """`sieve.py` describes the options."""

    def __init__(self, options: dict[str, Any], stop: Callable[[str], None]) -> None:
        self._options, self._stop = options, stop
        self._values: list[float] = []
        self._others: list[float] = []
        self._checkpoint = FIRST_CHECKPOINT
        self._start: list[float] = options.get("start") or []
        self._starts_otherwise = False
        self._sweep_starts: list[int] = []

    def names(self) -> dict[str, Any]:
        return {_HOOK: self._note, _SWEEP_HOOK: lambda: self._sweep_starts.append(len(self._values))}

    def instrument(self, tree: ast.Module, file: str) -> ast.Module:
        self._rewrite(tree.body, file)
        return tree

    def _rewrite(self, block: list[Any], file: str) -> None:
        tables, others = self._options["tables"], self._options["others"]
        for at, node in reversed(list(enumerate(block))):
            for name in ("body", "orelse", "handlers", "finalbody"):
                self._rewrite(getattr(node, name, []), file)
            if isinstance(node, (ast.For, ast.While)) and (file, node.lineno) == self._options.get("loop"):
                node.body.insert(0, ast.parse(f"{_SWEEP_HOOK}()").body[0])
            for stored in stored_by(node):
                name = variable_of(stored)
                if name in tables or name in others:
                    block.insert(at + 1, ast.copy_location(ast.Expr(_noted(stored, name in tables)), node))

    def _note(self, value: Any, is_table: bool) -> None:
        values = self._values if is_table else self._others
        if isinstance(value, float):
            values.append(float(value))
        else:
            values.extend(_numbers(value))
        if self._start and len(self._values) >= len(self._start):
            self._starts_otherwise = any(
                old != new and old == old for old, new in zip(self._start, self._values)
            )
            self._start = []
            if self._starts_otherwise:
                self._stop("enough")
        if len(values) > self._checkpoint:
            self._checkpoint = len(values) * 5 // 4
            if len(values) > MAX_VALUES or (is_table and self._is_hopeless()):
                self._stop("endless")

    def _is_hopeless(self) -> bool:
        # The median, since a table may hold a large number for "no action".
        latest = sorted(map(abs, self._values[-FIRST_CHECKPOINT // 8 :]))
        if self._options["largest"] < latest[len(latest) // 2] and self._is_moving():
            return True
        return len(self._values) > self._options["repeats_after"] and not self._is_moving()

    def _is_moving(self) -> bool:
        """Whether the latest numbers hold any that those before them don't."""
        window = len(self._values) // 8 + 1
        return not set(self._values[-window:]) <= set(self._values[-3 * window : -window])

    def result(self) -> dict[str, Any]:
        if self._starts_otherwise:
            return {"starts_otherwise": True}
        latest = sorted(each for each in set(self._values[-self._options["tail"] :]) if math.isfinite(each))
        gaps = [_gap(latest, each) for each in self._options["goal"]] if self._values else []
        found = {
            "starts_otherwise": False,
            "digest": hash(tuple(each if each == each else 0.5 for each in self._values + self._others)),
            "is_moving": self._is_moving(),
            "error": sum(gaps) / len(gaps) if gaps else 0.0,
        }
        if "loop" in self._options:
            ends = self._sweep_starts[1:]
            found["count"] = len(self._values)
            found["start"] = self._values[: ends[0] if ends else None]
        return found


def stored_by(node: ast.AST) -> list[ast.expr]:
    """What to read after a statement, to see what it stored."""
    if isinstance(node, (ast.Assign, ast.AugAssign)):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return [each for target in targets for each in getattr(target, "elts", [target])]
    function = getattr(getattr(node, "value", None), "func", None)
    if isinstance(node, ast.Expr) and isinstance(function, ast.Attribute) and function.attr == "append":
        last = ast.Subscript(function.value, ast.parse("x[-1]", mode="eval").body.slice, ast.Load())  # type: ignore[attr-defined]
        return [ast.copy_location(last, node)]
    return []


def variable_of(node: ast.AST) -> str:
    """The last name before any index: "values" for self.values[s][a]."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def _noted(target: Any, is_table: bool) -> ast.expr:
    value = copy.copy(target)
    value.ctx = ast.Load()
    parts = [ast.Name(_HOOK, ast.Load()), ast.Constant(is_table)]
    function, flag = (ast.copy_location(part, value) for part in parts)
    return ast.copy_location(ast.Call(function, [value, flag], []), value)


def _numbers(value: Any) -> Iterator[float]:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, (int, float)):
        yield float(value)
    elif isinstance(value, str):
        yield float(hash(value) % 2**32)  # an action's name, which only the digest needs
    elif isinstance(value, (list, tuple, dict)):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _numbers(each)


def _gap(ordered: list[float], number: float) -> float:
    at = bisect.bisect(ordered, number)
    return min((abs(each - number) for each in ordered[max(at - 1, 0) : at + 1]), default=math.inf)
