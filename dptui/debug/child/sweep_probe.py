"""Puts chosen values in the program's table before each of a few sweeps, and notes what the sweep makes of them.

Options: "file" and "lines" say where the loop may be, and "table" and "keys" which table it fills. "skipped" runs of
the loop are left alone. "starts" holds the values for each sweep, by position. With "has_rounds", each run of the loop
is ended after one sweep, so that policy iteration improves its policy from those values.
"""

from __future__ import annotations

import ast
import sys
from array import array
from typing import Any, Callable

from .tables import Path, Tables
from .tape import Tape

_HOOK = "_dptui_sweeps"


class SweepProbe:
    def __init__(self, options: dict[str, Any], stop: Callable[[str], None]) -> None:
        self._options, self._stop = options, stop
        self._path, self._tables = Path.named(options["table"]), Tables(Tape())
        self._runs = 0
        self._before: list[float] | None = None
        self._sweeps: list[bytes] = []
        self.has_left = False

    def names(self) -> dict[str, Any]:
        return {_HOOK: self}

    def instrument(self, tree: ast.Module, file: str) -> ast.Module:
        if file == self._options["file"]:
            self._rewrite(tree.body)
        return tree

    def _rewrite(self, block: list[Any]) -> None:
        for at, node in enumerate(block):
            if isinstance(node, (ast.For, ast.While)) and node.lineno in self._options["lines"]:
                block[at] = _watched(node)
            else:
                for name in ("body", "orelse", "handlers", "finalbody"):
                    self._rewrite(getattr(node, name, []))

    def __enter__(self) -> None:
        self._runs += 1
        self.has_left = False

    def leaves(self) -> bool:
        """Called before each turn of the loop."""
        if self._runs <= self._options["skipped"]:
            return False
        frame = sys._getframe(1)
        table = self._path.find(frame)
        self.has_left = self._before is not None and self._options["has_rounds"]
        self._end_sweep(table)
        if not self.has_left and self._read(table):
            self._tables.overwrite(table, self._path.field, self._options["starts"][len(self._sweeps)])
            # Whole numbers cut them off, and separate variables keep their own.
            self._before = self._read(self._path.find(frame))
        return self.has_left

    def __exit__(self, kind: Any, *error: Any) -> None:
        if kind is None and self._runs > self._options["skipped"]:
            self._end_sweep(self._path.find(sys._getframe(1)))
            if not (self._sweeps and self._options["has_rounds"]):
                self._stop("enough")

    def _end_sweep(self, table: Any) -> None:
        before, self._before = self._before, None
        if before:
            after = self._read(table)
            if after:
                self._sweeps.append(array("d", before + after).tobytes())
            if not after or len(self._sweeps) == len(self._options["starts"]):
                self._stop("enough")

    def _read(self, table: Any) -> list[float] | None:
        """None if it is not the table that the unedited program has."""
        keys, values = self._tables.read(table, self._path.field) or ([], [])
        wanted = self._options["keys"]
        ends = [self._tables.plain_key(key) for key in keys[:2] + keys[-1:]]
        return values if len(keys) == len(wanted) and ends == [*wanted[:2], wanted[-1]] else None

    def result(self) -> tuple[bytes, ...]:
        """For each sweep, the values before it and then those after it."""
        return tuple(self._sweeps)


def _watched(loop: ast.For | ast.While) -> ast.stmt:
    wrapper: Any = ast.parse(f"with {_HOOK}:\n if not {_HOOK}.leaves(): pass\n else: break").body[0]
    turn = wrapper.body[0]
    wrapper.body = [loop]
    # A loop that ends by returning has to return when it is made to end, too.
    returns = [node for node in _statements(loop.body) if isinstance(node, ast.Return)]
    if returns:
        ending: Any = ast.parse(f"if {_HOOK}.has_left: pass").body[0]
        ending.body = returns[-1:]
        wrapper.body.append(ending)
    if isinstance(loop, ast.For):
        loop.body.insert(0, turn)
    else:  # its test may call the sweep
        loop.test = ast.copy_location(ast.BoolOp(ast.And(), [turn.test, loop.test]), loop.test)
    return wrapper  # type: ignore[no-any-return]


def _statements(block: list[Any]) -> list[Any]:
    """Those of a block and of its `if` statements."""
    inner = [_statements(node.body + node.orelse) for node in block if isinstance(node, ast.If)]
    return sum(inner, list(block))
