"""Follows numbers through pandas.

A column of floats is a NumPy array, and so has a shadow. Most of pandas only moves numbers about. For those calls
the same call on a twin, which holds ids in place of the floats, shows where each number went.
"""

from __future__ import annotations

import contextlib
import sys
from typing import TYPE_CHECKING, Any

from .nodes import box

if TYPE_CHECKING:
    from .tape import Tape

CALLERS = {"apply", "map"}  # they may call a function for each element

_OPERATORS = {"add": "add", "sub": "sub", "mul": "mul", "multiply": "mul", "div": "truediv"}
_REDUCTIONS = {"sum": "sum", "mean": "mean", "max": "choice", "min": "choice"}
_MOVES = {
    *("Series", "DataFrame", "astype", "assign", "concat", "copy", "drop", "dropna", "fillna", "get", "join"),
    *("map", "merge", "pivot", "reindex", "rename", "reset_index", "set_index", "sort_index", "stack"),
    *("to_dict", "to_frame", "to_list", "to_numpy", "tolist", "transpose", "unstack"),
}


def is_frame(value: Any) -> bool:
    """Whether it is a Series, a DataFrame, or an indexer or grouping of one."""
    return type(value).__module__.startswith("pandas") and (
        hasattr(type(value), "iloc") or hasattr(value, "obj")
    )


def columns(frame: Any) -> list[Any]:
    """Views of its columns."""
    return [frame.to_numpy()] if frame.ndim == 1 else [column.to_numpy() for _, column in frame.items()]


def _twin(tape: Tape, value: Any) -> Any:
    arrays, pandas = tape.arrays, sys.modules["pandas"]
    if type(value) is dict:
        return {key: _twin(tape, item) for key, item in value.items()}
    if type(value) is list:
        return [_twin(tape, item) for item in value]
    if isinstance(value, float) or (tape.is_array(value) and value.dtype.kind == "f"):
        return arrays.ids(value).astype(float)
    if not is_frame(value):
        return value
    parts = [_twin(tape, column) for column in columns(value)]
    if value.ndim == 1:
        return pandas.Series(parts[0], value.index, name=value.name)
    return pandas.DataFrame(dict(enumerate(parts)), value.index).set_axis(value.columns, axis=1)


def _like_twin(tape: Tape, result: Any, twin: Any) -> Any:
    """`result`, with the ids that are at the same places in `twin`."""
    arrays = tape.arrays
    if type(result) is dict:
        return {key: _like_twin(tape, item, twin[key]) for key, item in result.items()}
    if type(result) is list:
        return [_like_twin(tape, *pair) for pair in zip(result, twin)]
    if isinstance(result, float):
        return box(result, arrays.origin(int(twin), result))
    for column, ids in zip(columns(result), columns(twin)) if is_frame(result) else [(result, twin)]:
        if tape.is_array(column) and column.dtype.kind == "f":
            arrays.with_ids(column, arrays.known(ids))
    return result


def _operand(tape: Tape, value: Any, result: Any) -> tuple[Any, Any]:
    """Ids and values, in the order of the result's labels."""
    if not is_frame(value):
        return tape.arrays.operand(value)
    labels = result.axes[-value.ndim :]
    twin = _twin(tape, value.astype(float) if columns(value)[0].dtype.kind != "f" else value)
    if not all(axis.equals(wanted) for axis, wanted in zip(value.axes, labels)):
        value, twin = (part.reindex(**dict(zip(("index", "columns"), labels))) for part in (value, twin))
    return tape.arrays.known(twin.to_numpy()), value.to_numpy(float, copy=True)


def _with_ids(tape: Tape, result: Any, array: Any) -> Any:
    """Gives the result the ids of an array of the same shape."""
    if not is_frame(result):
        return box(result, tape.arrays.origin(tape.arrays.ids(array).item(), result))
    for column, ids in zip(columns(result), tape.arrays.ids(array).reshape(len(result), -1).T):
        tape.arrays.with_ids(column, ids)
    return result


def computed(tape: Tape, sites: int, name: str, result: Any, *sides: Any) -> Any:
    """The result of an arithmetic operator."""
    with contextlib.suppress(Exception):
        tape.find_numpy()
        operands = [_operand(tape, side, result) for side in sides]
        _with_ids(
            tape, result, tape.arrays.elementwise(result.to_numpy(float, copy=True), sites, name, operands)
        )
    return result


def read(tape: Tape, container: Any, key: Any, value: Any) -> Any:
    """container[key], where the container may be an indexer such as `frame.loc`."""
    if hasattr(container, "ngroup"):
        return value
    frame = _indexed(container)
    if frame is container and frame.ndim == 2 and isinstance(key, str):
        return value  # a view of a column
    twin = _twin(tape, frame)
    return _like_twin(tape, value, (twin if frame is container else getattr(twin, container.name))[key])


def store(tape: Tape, sites: int, container: Any, key: Any, value: Any) -> None:
    """Note that container[key] = value has just happened. Pandas may have copied the columns for it."""
    frame = _indexed(container)
    twin = _twin(tape, frame)
    if tape.is_number(value):
        value = tape.assign(tape.last_site, box(float(value), getattr(value, "origin", 0)))
    (twin if frame is container else getattr(twin, container.name))[key] = _twin(tape, value)
    _like_twin(tape, frame, twin)


def _indexed(container: Any) -> Any:
    return container if hasattr(type(container), "iloc") else container.obj


def called(tape: Tape, sites: int, function: Any, result: Any, args: Any, options: Any) -> Any:
    name, owner = function.__name__, getattr(function, "__self__", None)
    if name in ("idxmax", "idxmin", "argmax", "argmin"):
        tape.decisions += 1
    elif name in _OPERATORS:
        return computed(tape, sites, _OPERATORS[name], result, owner, args[0])
    elif name in _REDUCTIONS:
        return _reduced(tape, sites, _REDUCTIONS[name], owner, result, options.get("axis", (*args, 0)[0]))
    elif name == "dot":
        return _with_ids(
            tape, result, tape.multiplied(tape.arrays.np.array(result), sites, owner, args[0], True)
        )
    elif name in _MOVES and not any(map(callable, (*args, *options.values()))):
        if is_frame(owner):
            function = getattr(_twin(tape, owner), name)
        twin = function(*(_twin(tape, arg) for arg in args), **_twin(tape, options))
        return _like_twin(tape, result, twin)
    return result


def _reduced(tape: Tape, sites: int, how: str, owner: Any, result: Any, axis: Any) -> Any:
    arrays, values = tape.arrays, tape.arrays.np.array(result, float)
    if hasattr(owner, "ngroup"):
        arrays.grouped(values, sites, how, owner.obj.to_numpy(), owner.ngroup().to_numpy())
        return _with_ids(tape, result, values) if owner.obj.ndim == 1 else result
    ids, numbers = _operand(tape, owner, owner)
    if how == "sum":
        numbers = arrays.np.nan_to_num(numbers)
    arrays.reduced(values, sites, how, arrays.with_ids(numbers, ids), 1 if axis in (1, "columns") else 0)
    return _with_ids(tape, result, values)
