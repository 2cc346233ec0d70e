"""A light watch on a whole run of a trial: the table after each sweep, and what a few statements store.

It tells which trials are worth judging, and proves nothing. Options:

- "file", "lines" and "table": where the loop of sweeps may be, and its table. With no lines, the table is read
  wherever it is assigned, as after a linear solve.
- "others": variables whose values only tell trials apart.
- "goal": the right last values, by position.
- "first": the table after the first sweep. A trial that has another is ended there.
- "repeats_after" and "largest": a trial is ended if its table repeats after so many sweeps, or grows so large.
"""

from __future__ import annotations

import ast
import copy
import math
import sys
from array import array
from typing import Any, Callable, Iterator

from .tables import Path, Tables
from .tape import Tape

MAX_VALUES = 500_000  # of the other variables
REPEATS = 12  # sweeps in a row that give a table seen before

_HOOK = "_dptui_probe"


class Probe:
    def __init__(self, options: dict[str, Any], stop: Callable[[str], None]) -> None:
        self._options, self._stop = options, stop
        self._path, self._tables = Path.named(options["table"]), Tables(Tape())
        self._hashes: list[int] = []  # of the table, sweep by sweep
        self._seen: set[int] = set()
        self._repeats = 0
        self._others: list[float] = []
        self._error = math.inf
        self._starts_otherwise = False

    def names(self) -> dict[str, Any]:
        return {_HOOK: self}

    def instrument(self, tree: ast.Module, file: str) -> ast.Module:
        self._rewrite(tree.body, self._options["lines"] if file == self._options["file"] else ())
        return tree

    def _rewrite(self, block: list[Any], lines: Any) -> None:
        solution = "" if self._options["lines"] else self._path.names[-1]
        for at, node in reversed(list(enumerate(block))):
            for name in ("body", "orelse", "handlers", "finalbody"):
                self._rewrite(getattr(node, name, []), lines)
            if isinstance(node, (ast.For, ast.While)) and node.lineno in lines:
                wrapper: Any = ast.parse(f"with {_HOOK}: {_HOOK}.turn()").body[0]
                node.body.insert(0, wrapper.body.pop())
                wrapper.body.append(node)
                block[at] = wrapper
            for stored in stored_by(node):
                if solution and variable_of(stored) == solution:
                    block.insert(at + 1, _noted("solved", stored))
                elif variable_of(stored) in self._options["others"]:
                    block.insert(at + 1, _noted("note", stored))

    def __enter__(self) -> None:
        pass

    def turn(self) -> None:
        values = self._read(sys._getframe(1))
        self._add(values)
        if len(self._hashes) == 2 and self._options.get("first", self._hashes[1]) != self._hashes[1]:
            self._starts_otherwise = True
            self._stop("enough")
        if self._repeats > REPEATS and len(self._hashes) > self._options["repeats_after"]:
            self._stop("endless")
        # The median, since a table may hold a large number for "no action".
        is_due = values and not self._repeats and len(self._hashes) % REPEATS == 0
        if is_due and sorted(map(abs, values))[len(values) // 2] > self._options["largest"]:
            self._stop("endless")

    def __exit__(self, *error: Any) -> None:
        self._end(self._read(sys._getframe(1)))

    def solved(self, table: Any) -> None:
        self._end(list(_numbers(table)))

    def note(self, value: Any) -> None:
        if getattr(value, "size", 0) > MAX_VALUES:
            self._stop("endless")
        self._others.extend(_numbers(value))
        if len(self._others) > MAX_VALUES:
            self._stop("endless")

    def _read(self, frame: Any) -> list[float]:
        return (self._tables.read(self._path.find(frame), self._path.field) or ([], []))[1]

    def _add(self, values: list[float]) -> None:
        key = hash(array("d", values).tobytes())
        self._repeats = self._repeats + 1 if values and key in self._seen else 0
        self._seen.add(key)
        self._hashes.append(key)

    def _end(self, values: list[float]) -> None:
        """Of several runs, the one at fault may not be the last."""
        self._add(values)
        goal = self._options["goal"]
        wanted = sorted(filter(math.isfinite, goal))
        # A wrong program may have been read in the wrong layout, so the right numbers count in any order.
        errors = [self._error, _distance(sorted(filter(math.isfinite, values)), wanted)]
        if len(values) == len(goal):
            errors.append(
                sum(abs(v - right) for v, right in zip(values, goal) if right == right) / (len(wanted) or 1)
            )
        self._error = min(errors)

    def result(self) -> dict[str, Any]:
        return {
            "starts_otherwise": self._starts_otherwise,
            "digest": hash((*self._hashes, array("d", self._others).tobytes())),
            "is_moving": self._repeats < REPEATS,
            "error": self._error,
            "sweeps": len(self._hashes),
            "first": self._hashes[1] if len(self._hashes) > 2 else None,
        }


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


def _noted(method: str, target: Any) -> ast.stmt:
    value = copy.copy(target)
    value.ctx = ast.Load()
    statement: Any = ast.parse(f"{_HOOK}.{method}()").body[0]
    statement.value.args = [value]
    return statement  # type: ignore[no-any-return]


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


def _distance(values: list[float], wanted: list[float]) -> float:
    """The mean gap when each wanted number is paired with a value of its own. Both lists are sorted."""
    spare, at, total = len(values) - len(wanted), 0, 0.0
    if spare < 0:
        return math.inf
    for count, number in enumerate(wanted):
        while at - count < spare and abs(values[at + 1] - number) <= abs(values[at] - number) > 1e-6:
            at += 1
        total += abs(values[at] - number)
        at += 1
    return total / (len(wanted) or 1)
