"""Puts chosen values in the program's table before each of a few sweeps, and notes what the sweep makes of them.

Options: "file" and "lines" say where the loop may be, and "table" and "keys" which table it fills. "skipped" runs of
the loop are left alone. "starts" holds the values for each sweep, by position.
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
        names, _, field = options["table"].partition("[…].")
        self._path, self._tables = Path(tuple(names.split(".")), field), Tables(Tape())
        self._runs = 0
        self._before: list[float] | None = None
        self._sweeps: list[bytes] = []

    def names(self) -> dict[str, Any]:
        return {_HOOK: self}

    def instrument(self, tree: ast.Module, file: str) -> ast.Module:
        if file == self._options["file"]:
            self._rewrite(tree.body)
        return tree

    def _rewrite(self, block: list[Any]) -> None:
        for at, node in enumerate(block):
            if isinstance(node, (ast.For, ast.While)) and node.lineno in self._options["lines"]:
                block[at] = wrapper = ast.parse(f"with {_HOOK}: {_HOOK}.turn()").body[0]
                body: list[Any] = wrapper.body  # type: ignore[attr-defined]
                turn = body.pop()
                if isinstance(node, ast.For):
                    node.body.insert(0, turn)
                else:  # its test may call the sweep
                    node.test = ast.copy_location(ast.BoolOp(ast.Or(), [turn.value, node.test]), node.test)
                body.append(node)
            else:
                for name in ("body", "orelse", "handlers", "finalbody"):
                    self._rewrite(getattr(node, name, []))

    def __enter__(self) -> None:
        self._runs += 1

    def turn(self) -> None:
        if self._runs > self._options["skipped"]:
            table = self._path.find(sys._getframe(1))
            self._end_sweep(table, is_last=False)
            if self._read(table):
                self._tables.overwrite(table, self._path.field, self._options["starts"][len(self._sweeps)])
                self._before = self._read(table)  # a table of whole numbers has changed them

    def __exit__(self, kind: Any, *error: Any) -> None:
        if kind is None and self._runs > self._options["skipped"]:
            self._end_sweep(self._path.find(sys._getframe(1)), is_last=True)

    def _end_sweep(self, table: Any, is_last: bool) -> None:
        after = self._read(table) if self._before else None
        if self._before and after:
            self._sweeps.append(array("d", self._before + after).tobytes())
        if is_last or (self._before and not after) or len(self._sweeps) == len(self._options["starts"]):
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
