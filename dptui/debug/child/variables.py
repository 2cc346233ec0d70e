"""A table that is kept in separate variables, such as `v_high` and `v_low`, or in one list of history for each."""

from __future__ import annotations

import ctypes
import sys
import types
from typing import Any, Sequence

from .nodes import BOX_OF

SEPARATOR = ", "  # between the names in such a table's label


def assign(frame: types.FrameType, name: str, value: Any) -> None:
    """Sets a variable of a running function or module, as a debugger does."""
    names = frame.f_locals
    (names if name in names else frame.f_globals)[name] = value
    if sys.version_info < (3, 13):  # f_locals was a copy until then
        ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(frame), ctypes.c_int(0))


def lookup(frame: types.FrameType, name: str) -> Any:
    return frame.f_locals.get(name, frame.f_globals.get(name))


class Variables(dict):  # type: ignore[type-arg]
    """By name, each number or the last entry of each list. Setting an item sets it in the program."""

    def __init__(self, frame: types.FrameType, names: Sequence[str]) -> None:
        values = {name: lookup(frame, name) for name in names}
        self._frame = frame
        self._lists = {name: value for name, value in values.items() if isinstance(value, list) and value}
        values.update({name: history[-1] for name, history in self._lists.items()})
        super().__init__((name, value) for name, value in values.items() if type(value) in BOX_OF)

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        if name in self._lists:
            self._lists[name][-1] = value
        else:
            assign(self._frame, name, value)
