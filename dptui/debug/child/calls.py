"""Follows numbers through calls of built-in and NumPy functions.

Each rule gets the call's real result, and returns it with its origin attached. None of them changes a value.
"""

from __future__ import annotations

import contextlib
import copy
import functools
import itertools
from typing import TYPE_CHECKING, Any

from . import frames
from .comparisons import MAX_COMPARED
from .nodes import (
    BITS_PER_SITE,
    CHOICE,
    OPAQUE,
    SUM,
    Node,
    box,
    combined,
    node_of,
    origin_of,
    passed_on,
    sites_in,
)

if TYPE_CHECKING:
    from .tape import Tape

_OPERATORS = {
    **{"add": "add", "subtract": "sub", "multiply": "mul", "divide": "truediv", "true_divide": "truediv"},
    "sub": "sub",
    "mul": "mul",
    "truediv": "truediv",
    **dict.fromkeys(("maximum", "minimum", "fmax", "fmin"), "choice"),
}
_REDUCTIONS = {
    **dict.fromkeys(("sum", "nansum"), "sum"),
    **dict.fromkeys(("mean", "nanmean", "average", "fmean"), "mean"),
    **dict.fromkeys(("max", "amax", "nanmax", "min", "amin", "nanmin"), "choice"),
}
_SAME = {"round", "around", "round_", "rint", "astype", "nan_to_num", "float64", "float32"}
_COPIES = {"array", "asarray", "asanyarray", "ascontiguousarray", "copy", "deepcopy", "matrix", "asmatrix"}
# These only move elements, so the same call on the ids moves the ids.
_MOVES = {
    *("reshape", "ravel", "flatten", "transpose", "squeeze", "swapaxes", "moveaxis", "expand_dims", "roll"),
    *("flip", "flipud", "fliplr", "take", "take_along_axis", "tile", "repeat", "item", "diag", "delete"),
    *("rot90", "broadcast_to", "atleast_1d", "atleast_2d", "diagonal", "resize"),
}
_JOINS = {"stack", "vstack", "hstack", "dstack", "column_stack", "concatenate", "row_stack"}
_DECISIONS = {"argmax", "argmin", "nanargmax", "nanargmin", "argsort", "isclose", "index"}
_NUMBERS = {"float", "int", "item", "floor", "ceil", "trunc"}
_SORTS = {"sort", "nlargest", "nsmallest"}
_CALLERS = {"apply_along_axis", "vectorize", "fromiter"}  # they collect numbers one by one
SOLVERS = {"solve", "spsolve", "lstsq"}
INVERTERS = {"inv", "pinv", "lu_factor", "splu"}


def builtin(tape: Tape, sites: int, function: Any, /, *args: Any, **options: Any) -> Any:
    """max, min, sum and the functions that iterate, which must see an array's numbers traced."""
    name = function.__name__
    if name == "sorted" and len(args) == 1:
        return _sorted(tape, list(tape.items(args[0])), options)
    if name in ("max", "min", "sum") and args and (len(args) == 1 or name == "sum"):
        args = (list(tape.items(args[0])), *args[1:])
    elif name not in ("max", "min"):
        return function(*map(tape.items, args), **options)
    items = args[0] if len(args) == 1 or name == "sum" else args
    if name == "sum":
        return _sum(tape, sites, function(*args, **options), [*items, *args[1:]])
    key = options.get("key")
    if key is None:
        result = function(*args, **options)
        if isinstance(result, tuple):
            tape.last_site = _site_of(sites)
            tape.decide(_scores(tape, items))
        return _combined(CHOICE, result, sites if tape.any_live(items) else sites | tape.control, items)
    scores = [key(item) for item in tape.each(0, items)]
    tape.decisions += 1
    tape.last_site = _site_of(sites)
    tape.decide(scores, by=name)
    if scores and isinstance(scores[0], tuple):
        tape.note_rivals(_scores(tape, scores))
    if not scores:
        return function(*args, **options)
    return items[function(range(len(scores)), key=scores.__getitem__)]


def _scores(tape: Tape, items: Any) -> list[Any]:
    """The q among numbers, or among tuples such as (q, action)."""
    parts = (part for item in items for part in (item if isinstance(item, (tuple, list)) else (item,)))
    return [part for part in parts if tape.is_live(part)]


def _sorted(tape: Tape, items: list[Any], options: Any) -> list[Any]:
    key = options.pop("key", None)
    scores = items if key is None else [key(item) for item in items]
    tape.note_rivals(_scores(tape, scores))
    return [items[index] for index in sorted(range(len(items)), key=scores.__getitem__, **options)]


def applied(tape: Tape, site: int, function: Any, /, *args: Any, **options: Any) -> Any:
    """`map` or `reduce`, with a function such as `max` that must be followed too."""
    return function(tape.callee(site, args[0]), *map(tape.items, args[1:]), **options) if args else function()


def _site_of(bit: int) -> int:
    return bit.bit_length() // BITS_PER_SITE


def _sum(tape: Tape, sites: int, result: Any, items: list[Any]) -> Any:
    if tape.is_array(result):
        with contextlib.suppress(Exception):
            arrays = [item for item in items if tape.is_array(item)]
            return tape.arrays.reduced(result, sites, "sum", arrays, 0)
    return _combined(SUM, result, sites | tape.control, items)


def _combined(kind: int, result: Any, sites: int, items: Any) -> Any:
    if any(isinstance(origin_of(item), Node) for item in items):
        parts = [node_of(item) for item in items]
        return box(result, Node(kind, result, sites, [(1, part) for part in parts] if kind == SUM else parts))
    for item in items:
        sites |= sites_in(item)
    return box(result, sites)


def library(tape: Tape, sites: int, function: Any, /, *args: Any, **options: Any) -> Any:
    name, owner = _name(function), getattr(function, "__self__", None)
    if name in _CALLERS or (name in frames.CALLERS and frames.is_frame(owner)):
        return _collected(tape, sites, name, function, args, options)
    originals = args
    if "out" in options or name == "at":  # an operand is about to be overwritten
        originals = tuple(
            tape.arrays.with_ids(a.copy(), tape.arrays.ids(a)) if tape.is_array(a) else a for a in args
        )
    try:
        result = function(*args, **options)
    except Exception:
        tape.blame(sites | tape.control, owner, *args)
        raise
    tape.last_site = _site_of(sites)
    sites |= tape.control
    try:
        tape.find_numpy()
        if type(owner).__name__ == "ufunc":
            return _ufunc_method(
                tape, sites, function, args[0] if name == "at" else result, originals, options
            )
        if frames.is_frame(owner) or frames.is_frame(result):
            return frames.called(tape, sites, function, result, args, options)
        is_operand = (
            tape.is_array(owner) or origin_of(owner) or isinstance(owner, list) or hasattr(owner, "nnz")
        )
        return _followed(
            tape, sites, function, result, (owner, *originals) if is_operand else originals, options
        )
    except Exception:  # an unusual form of the call: the program goes on, with the origin unknown
        return result


def _name(function: Any) -> str:
    return "vectorize" if type(function).__name__ == "vectorize" else getattr(function, "__name__", "")


def _collected(tape: Tape, sites: int, name: str, function: Any, args: Any, options: Any) -> Any:
    """A call that builds an array from the numbers that a function or an iterator gives it."""
    numbers: list[Any] = []

    def noting(source: Any, /, *inputs: Any, **named: Any) -> Any:
        numbers.append(source(*inputs, **named))
        return numbers[-1]

    if name == "fromiter" and args:
        args = (map(functools.partial(noting, lambda number: number), args[0]), *args[1:])
    elif hasattr(function, "pyfunc"):
        function = copy.copy(function)
        function.pyfunc, function._ufunc = functools.partial(noting, function.pyfunc), {}
    elif name != "vectorize" and args and callable(args[0]):
        args = (functools.partial(noting, tape.callee(_site_of(sites), args[0])), *args[1:])
    result = function(*args, **options)
    with contextlib.suppress(Exception):
        tape.find_numpy()
        array = tape.arrays.dense(result)
        if not numbers and frames.is_frame(result):
            return frames.called(tape, sites | tape.control, function, result, args, options)
        if array.ravel().tolist() == numbers[-array.size :]:
            tape.arrays.with_ids(array, tape.arrays.ids(numbers[-array.size :]).reshape(array.shape))
    return result


def _ufunc_method(tape: Tape, sites: int, method: Any, result: Any, args: Any, options: Any) -> Any:
    """np.maximum.reduce, np.add.at and the like. For `at`, the result is the array that was changed."""
    arrays, np = tape.arrays, tape.arrays.np
    how = {"add": "sum", "choice": "choice"}[_OPERATORS[method.__self__.__name__]]
    if method.__name__ == "reduce":
        return arrays.reduced(
            result, sites, how, args[0], options.get("axis", args[1] if len(args) > 1 else 0)
        )
    if method.__name__ == "reduceat":
        groups = np.searchsorted(args[1], np.arange(len(args[0])), side="right") - 1
        return arrays.grouped(result, sites, how, args[0], groups) if np.ndim(args[0]) == 1 else result
    if method.__name__ != "at":
        return _unknown(tape, sites, method.__name__, result, args)
    cells = np.arange(result.size)
    groups = cells.reshape(result.shape)[args[1]]
    parts = zip(arrays.operand(args[0]), arrays.operand(args[2]))
    ids, values = (np.append(old, np.broadcast_to(new, groups.shape)) for old, new in parts)
    arrays.grouped(result, sites, how, arrays.with_ids(values, ids), np.append(cells, groups))
    return None


def _followed(tape: Tape, sites: int, function: Any, result: Any, args: Any, options: Any) -> Any:
    name = function.__name__
    if name in _DECISIONS:
        _decision(tape, name, args, options)
    elif name in _SORTS and not tape.is_array(args[0]):
        tape.note_rivals(_scores(tape, args[-1]))
    elif name == "lu_solve" or (name == "solve" and len(args) == 1):
        return tape.solved(sites, tape.inverses[-1][1], args[-1], result)
    elif name in SOLVERS:
        return tape.solved(sites, args[0], args[1], result)
    elif name in INVERTERS:
        tape.inverses.append((result, args[0], sites))
    if not (tape.is_array(result) or tape.is_number(result) or name in ("tolist", "fill", "copyto")):
        return result
    if name in ("get", "pop", "getattr", "next"):
        return box(result, passed_on(origin_of(result), result, sites | sites_in(args)))
    if (name in _SAME or name in _COPIES or name in _REDUCTIONS or name in _NUMBERS) and tape.is_number(
        args[0]
    ):
        if tape.is_array(result):
            return result
        return box(result, passed_on(origin_of(args[0]), result, sites))
    if name == "fsum":
        return _combined(SUM, result, sites, args[0] if isinstance(args[0], (list, tuple)) else ())
    if name in _OPERATORS and all(map(tape.is_number, args)) and tape.any_live(args):
        kind, parts = combined(_OPERATORS[name], *map(node_of, args))
        return box(result, Node(kind, result, sites, parts))
    if any(tape.is_array(value) or isinstance(value, (list, tuple)) for value in (result, *args)):
        return _array_call(tape, sites, name, function, result, args, options)
    return _combined(OPAQUE, result, sites, args)


def _decision(tape: Tape, name: str, args: Any, options: Any) -> None:
    scores = args[0]
    if "arg" in name:
        tape.decisions += 1  # the q may be from a sweep that was not followed
    if not tape.is_array(scores):
        tape.decide(scores if isinstance(scores, (list, tuple)) else args, by=name)
    elif tape.is_live(scores):
        axis = options.get("axis", args[1] if len(args) > 1 and name != "isclose" else None)
        rows = scores.reshape(1, -1) if axis is None else tape.arrays.np.moveaxis(scores, axis, -1)
        for index in itertools.islice(tape.arrays.np.ndindex(rows.shape[:-1]), MAX_COMPARED):
            tape.decide(tape.arrays.items(rows[index]), by=name)


def _array_call(
    tape: Tape, sites: int, name: str, function: Any, result: Any, args: Any, options: Any
) -> Any:
    arrays, np = tape.arrays, tape.arrays.np
    if name in _COPIES:
        return result if result is args[0] else arrays.with_ids(result, arrays.ids(args[0]))
    if name in _MOVES or name in _JOINS or name == "pad":
        return _moved(tape, name, function, result, args, options)
    if name in _REDUCTIONS and "weights" not in options:
        axis = options.get("axis", args[1] if len(args) > 1 else None)
        return arrays.reduced(result, sites, _REDUCTIONS[name], args[0], axis)
    if name in _OPERATORS:
        return arrays.elementwise(result, sites, _OPERATORS[name], [arrays.operand(arg) for arg in args[:2]])
    if name in _SAME or name in ("float", "abs", "absolute", "fabs", "square", "sqrt"):
        how = "same" if name in _SAME or name == "float" else "opaque"
        return arrays.elementwise(np.array(result) if np.ndim(args[0]) > np.ndim(result) else result, sites, how,
                                  [arrays.operand(args[0])])  # fmt: skip
    if name in ("vdot", "average"):
        weights = options.get("weights", args[-1])
        weights = weights if name == "vdot" else np.divide(weights, np.sum(weights))
        return arrays.multiplied(result, sites, args[0], weights, True) if np.ndim(args[0]) == 1 else result
    if name == "bincount":
        return arrays.grouped(result, sites, "sum", options.get("weights", args[-1]), np.asarray(args[0]))
    if name == "append":
        return arrays.with_ids(
            result, np.append(arrays.ids(args[0]), arrays.ids(args[1]), *args[2:], **options)
        )
    if name == "sort":
        _decision(tape, name, (args[0], options.get("axis", args[1] if len(args) > 1 else -1)), {})
        order = np.argsort(*args, **options)
        axis = options.get("axis", args[1] if len(args) > 1 else -1)
        return arrays.with_ids(result, np.take_along_axis(arrays.ids(args[0]), order, axis))
    if name in ("dot", "matmul"):
        return tape.multiplied(result, sites, args[0], args[1], name == "dot")
    if name in ("tensordot", "inner"):
        return _tensordot(
            arrays, sites, result, args, options.get("axes", (-1, -1) if name == "inner" else 2)
        )
    if name == "einsum":
        return arrays.contracted(result, sites, *_einsum_axes(args[0], map(np.ndim, args[1:])), args[1:])
    if name == "where" and len(args) == 3:
        ends = np.maximum(*args[1:]), np.minimum(*args[1:])
        if args[0] is tape.ordering and any(np.array_equal(result, end) for end in ends):
            return arrays.elementwise(result, sites, "choice", [arrays.operand(arg) for arg in args[1:]])
        ids = np.where(args[0], arrays.ids(args[1]), arrays.ids(args[2]))
        return arrays.with_ids(result, arrays.passed_on(ids, sites))
    if name == "tolist":
        return _listed(arrays, result, arrays.ids(args[0]).tolist())
    if name in ("fill", "copyto"):
        arrays.store(args[0], ..., args[1], sites)
        return result
    return _unknown(tape, sites, name, result, args)


def _einsum_axes(formula: str, dimensions: Any) -> tuple[list[str], str]:
    """The letters of each operand and of the result, with an ellipsis and an implicit result written out."""
    operands, arrow, output = formula.replace(" ", "").partition("->")
    inputs, longest = [], ""
    for letters, count in zip(operands.split(","), dimensions):
        extra = "0123456789"[10 - count + len(letters.replace("...", "")) :]
        inputs.append(letters.replace("...", extra))
        longest = max(longest, extra, key=len)
    if not arrow:
        output = "..." + "".join(
            sorted(each for each in operands if each.isalpha() and operands.count(each) == 1)
        )
    return inputs, output.replace("...", longest)


def _tensordot(arrays: Any, sites: int, result: Any, args: Any, axes: Any) -> Any:
    np, axes = arrays.np, args[2] if len(args) > 2 else axes
    left, right = list("abcdef"[: np.ndim(args[0])]), list("ghijkl"[: np.ndim(args[1])])
    pairs = (range(-axes, 0), range(axes)) if isinstance(axes, int) else map(np.ravel, axes)
    for first, second in zip(*pairs):
        right[second] = left[first]
    output = "".join(letter for letter in left + right if (letter in left) != (letter in right))
    return arrays.contracted(result, sites, ["".join(left), "".join(right)], output, args[:2])


def _moved(tape: Tape, name: str, function: Any, result: Any, args: Any, options: Any) -> Any:
    arrays = tape.arrays
    if tape.is_array(result) and tape.is_array(args[0]) and arrays.np.may_share_memory(result, args[0]):
        return result
    ids = [arrays.ids(part) for part in args[0]] if name in _JOINS else arrays.ids(args[0])
    if getattr(function, "__self__", None) is args[0]:
        return arrays.with_ids(result, getattr(ids, name)(*args[1:], **options))
    options = {key: value for key, value in options.items() if key != "constant_values"}
    return arrays.with_ids(result, function(ids, *args[1:], **options))


def _listed(arrays: Any, values: Any, ids: Any) -> Any:
    if isinstance(values, list):
        return [_listed(arrays, *pair) for pair in zip(values, ids)]
    return box(values, arrays.origin(ids, values))


def _unknown(tape: Tape, sites: int, name: str, result: Any, args: Any) -> Any:
    """Any other function. If it takes values of the table, the result depends on them in an unknown way."""
    arrays = tape.arrays
    uses_values = not (name.endswith("_like") or name in _DECISIONS or name in ("len", "size", "choice"))
    live = [arg for arg in args if uses_values and tape.is_live(arg)]
    if live:
        whole = node_of(arrays.reduced(0.0, sites, "opaque", live[0], None))
        return arrays.computed(result, sites, lambda _: (OPAQUE, [whole]))
    for arg in args:
        sites |= arrays.sites(arrays.ids(arg)) if tape.is_array(arg) else sites_in(arg)
    return arrays.with_ids(result, arrays.id_of(sites))
