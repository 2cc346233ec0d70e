"""What the rewritten program calls while its arithmetic is being followed."""

from __future__ import annotations

import contextlib
import functools
import operator
import types
from typing import Any, Callable, Iterator

from . import calls, frames
from .comparisons import Comparisons
from .control import MAX_MAKERS
from .expressions import FILE
from .nodes import (
    BOX_OF,
    CELL,
    FAILED,
    LAZY,
    PLAIN_OF,
    SUM,
    Node,
    as_node,
    box,
    combined,
    node_of,
    origin_of,
    passed_on,
    sites_in,
    unbox,
)

STEPS_IN_A_PRODUCT = 10  # of matrices
MAX_TUPLE_LENGTH = 8  # of an outcome, such as (chance, next state, reward)

_ITERATING = {id(function) for function in (max, min, sum, list, tuple, zip, enumerate, sorted)}
_CONVERTING = {id(function) for function in (float, int)}
_NEEDS_ITS_CALLER = {
    *["locals", "globals", "vars", "eval", "exec", "dir", "print", "isinstance", "_getframe", "open"]
}
_FOLLOWED_PACKAGES = ("numpy", "scipy", "pandas", "copy", "statistics", "heapq")


def _counts_from_the_end(key: Any) -> bool:
    """Whether an index is negative by calculation, and not by being written so."""
    if type(key) is tuple:
        return any(map(_counts_from_the_end, key))
    sites = sites_in(key) if type(key) in PLAIN_OF and key < 0 else 0
    return bool(sites & (sites - 1))


def _is_matrix(value: Any) -> bool:
    """Whether `*` is its matrix product, as for np.matrix and SciPy's sparse matrices."""
    return type(value).__name__.endswith("matrix")


def _array_of(container: Any) -> Any:
    """The array behind `array.flat`."""
    return container.base if type(container).__name__ == "flatiter" else container


def _passed_on(value: Any, origin: Node | int, sites: int) -> Any:
    """A number that has been read from a container."""
    if isinstance(origin, Node):
        if origin.kind == LAZY and not origin.sites:
            origin.expand()
        if origin.kind == CELL:
            origin.args[0].is_read = True
    return box(value, passed_on(origin, value, sites))


class _Keys:
    """keys[1:, 2] is the index as written."""

    def __getitem__(self, key: Any) -> Any:
        return key


class _Target:
    """Stands for the container in `container[key] = value`."""

    def __init__(self, tape: Tape, site: int, container: Any) -> None:
        self._tape, self._site, self._container = tape, site, container

    def __setitem__(self, key: Any, value: Any) -> None:
        self._tape.store(self._site, self._container, key, value)


class Tape(Comparisons):
    """Each hook does what the original code did, and attaches an origin to the result."""

    keys = _Keys()

    def __init__(self) -> None:
        super().__init__()
        self.bad_key = self.good_keys = (
            0  # sites behind what raised an error, and behind indexes that did not
        )
        self.bad_values: tuple[Any, ...] = ()
        self.lengths: dict[int, set[int]] = {}  # of the ranges made at each site
        self.inverses: list[tuple[Any, Any, int]] = []  # an inverse or its factors, the matrix, and the sites
        self.solved: Callable[[int, Any, Any, Any], Any] = lambda sites, matrix, vector, result: result
        self._stores: dict[int, tuple[int, Any]] = {}  # by a container's id: sites of the constants put in it

    @staticmethod
    def type_of(value: Any) -> Any:
        return PLAIN_OF.get(type(value), type(value))

    def blame(self, sites: int, *values: Any) -> None:
        """An operation on these values has raised an error."""
        self.bad_key, self.bad_values = sites | sites_in(tuple(filter(self.is_number, values))), values

    def jump(self, site: int) -> None:
        self.ran |= self.bits[site] << 1

    def number(self, site: int, value: Any) -> Any:
        number = BOX_OF[type(value)](value)
        number.origin = self.bits[site]
        return number

    def binary(self, site: int, name: str, left: Any, right: Any) -> Any:
        if type(left) not in BOX_OF or type(right) not in BOX_OF:
            return self._array_binary(site, name, name, left, right)
        try:
            result = getattr(operator, name)(left, right)
        except ArithmeticError:
            self.blame(self._enter(site), right)
            raise
        first, second = getattr(left, "origin", 0), getattr(right, "origin", 0)
        if type(first) is int and type(second) is int:
            return box(result, first | second | self.bits[site])
        kind, args = combined(name, as_node(first, left), as_node(second, right))
        return box(result, Node(kind, result, self.bits[site], args))

    def in_place(self, site: int, name: str, left: Any, right: Any) -> Any:
        if type(left) in BOX_OF:
            return self.binary(site, name, left, right)
        return self._array_binary(site, name, f"i{name.rstrip('_')}", left, right)

    def _array_binary(self, site: int, name: str, function: str, left: Any, right: Any) -> Any:
        sites, operands = self._enter(site), None
        is_product = name == "matmul" or (name == "mul" and _is_matrix(left) and not self.is_number(right))
        if (self.is_array(left) or self.is_array(right)) and not is_product:
            with contextlib.suppress(Exception):
                operands = [self.arrays.operand(left), self.arrays.operand(right)]
        try:
            result = getattr(operator, function)(unbox(left), unbox(right))
        except Exception:
            self.blame(sites, left, right)
            raise
        if frames.is_frame(result):
            return frames.computed(self, sites, name, result, left, right)
        if not (self.is_array(result) or self.is_number(result)):
            return result
        with contextlib.suppress(Exception):
            if is_product:
                return self.multiplied(result, sites, left, right, False)
            if operands:
                return self.arrays.elementwise(result, sites, name, operands)
        kind, args = combined(name, node_of(left), node_of(right))
        is_live = self.is_live(left) or self.is_live(right)
        return box(result, Node(kind, result, sites, args) if is_live else sites | sites_in((left, right)))

    def multiplied(self, result: Any, sites: int, left: Any, right: Any, is_dot: bool) -> Any:
        for inverse, matrix, inverted_at in self.inverses[-1:]:
            if left is inverse:
                return self.solved(sites | inverted_at, matrix, right, result)
            if right is inverse:
                return self.solved(sites | inverted_at, matrix.T, left, result)
        self.step(STEPS_IN_A_PRODUCT)
        return self.arrays.multiplied(
            result, sites, self.arrays.dense(left), self.arrays.dense(right), is_dot
        )

    def inverse(self, site: int, matrix: Any) -> Any:
        """matrix.I"""
        result = matrix.I
        if self.is_array(result):
            self.inverses.append((result, matrix, self._enter(site)))
        return result

    def negative(self, site: int, value: Any) -> Any:
        if self.is_array(value):
            return self.arrays.elementwise(-value, self.bits[site], "neg", [self.arrays.operand(value)])
        result, origin = -value, origin_of(value)
        if type(origin) is Node:
            return box(result, Node(SUM, result, self.bits[site], ((-1, origin),)))
        return box(result, origin | self.bits[site])

    def read(self, site: int, container: Any, key: Any) -> Any:
        sites = self._enter(site) | sites_in(key)
        try:
            value = container[key]
        except (LookupError, TypeError):
            self.blame(sites, container)
            raise
        self.good_keys |= sites
        if _counts_from_the_end(key) and self._is_table(container):
            sites |= self.bits[site] * FAILED
        if id(container) in self._makers and type(origin_of(value)) is int:
            sites |= self.maker(container)
        if id(container) in self._stores:
            self._filled, self._filled_at = self._stores[id(container)][0], self.bits[site]
        if not isinstance(container, (list, dict, tuple)):
            with contextlib.suppress(Exception):
                if self.is_array(array := _array_of(container)):
                    return self._read_array(sites, array, key, value, array is not container)
                if frames.is_frame(container):
                    value = frames.read(self, container, key, value)
        if type(value) in BOX_OF:
            return _passed_on(value, getattr(value, "origin", 0), sites)
        self.control |= sites | self.maker(
            value
        )  # whatever is taken from this row or tuple depends on the key
        return value

    def _is_table(self, container: Any) -> bool:
        """Whether it is a watched list or array, or a row of one."""
        while isinstance(container, list) and container:
            container = container[0]
        return self.is_live(container)

    def _read_array(self, sites: int, array: Any, key: Any, value: Any, is_flat: bool) -> Any:
        arrays = self.arrays
        shadow = arrays.shadow(array)
        ids = None if shadow is None else (shadow.flat if is_flat else shadow)[key]
        if not isinstance(value, self._array):
            return _passed_on(value, 0 if ids is None else arrays.origin(int(ids), value), sites)
        self.control |= sites
        if ids is None or arrays.np.may_share_memory(value, array):
            return value
        if self.is_array(key) and key.shape == value.shape:
            return arrays.gathered(value, sites, ids, key)
        for part in filter(self.is_array, key if isinstance(key, tuple) else (key,)):
            sites |= arrays.sites(arrays.ids(part))
        self.control |= sites
        return arrays.elementwise(value, sites, "same", [(arrays.np.array(ids), arrays.np.array(value))])

    def at(self, site: int, container: Any) -> _Target:
        return _Target(self, site, container)

    def store(self, site: int, container: Any, key: Any, value: Any) -> None:
        sites = self._enter(site)
        if self.is_number(value) and not self.is_live(value):
            if self._holds_a_mark(container, key):  # a node shows that the cell was written
                value = box(value, Node(SUM, value, 0, ((1, node_of(value)),)))
            elif len(self._stores) < MAX_MAKERS:
                earlier = self._stores.get(id(container), (0,))[0]
                self._stores[id(container)] = earlier | self.bits[site] | sites_in((value, key)), container
        is_plain = not (hasattr(type(container), "__array__") or frames.is_frame(container))
        try:
            container[key] = (
                box(value, passed_on(origin_of(value), value, sites, site)) if is_plain else unbox(value)
            )
        except Exception:
            self.blame(sites | sites_in(key), container, value)
            raise
        if not is_plain:
            with contextlib.suppress(Exception):
                if self.is_array(array := _array_of(container)):
                    place = key if array is container else self.arrays.np.unravel_index(key, array.shape)
                    self.arrays.store(array, place, value, sites | sites_in(key))
                elif frames.is_frame(container):
                    frames.store(self, sites, container, key, value)

    def _holds_a_mark(self, container: Any, key: Any) -> bool:
        with contextlib.suppress(Exception):
            if self.is_array(container):
                return bool(self.arrays.shadow(container)[key] > 0)
            return self.is_live(
                container.get(key) if isinstance(container, dict) else list.__getitem__(container, key)
            )
        return False

    def update(self, site: int, container: Any, key: Any, name: str, value: Any) -> None:
        """container[key] += value, for any operator."""
        self.store(site, container, key, self.in_place(site, name, self.read(site, container, key), value))

    def assign(self, site: int, value: Any) -> Any:
        """A value on its way to a variable, or out of a function."""
        sites = self._enter(site)
        if type(value) in BOX_OF:
            return box(value, passed_on(getattr(value, "origin", 0), value, sites, site))
        if type(value) is tuple and len(value) <= MAX_TUPLE_LENGTH:
            return tuple([box(item, passed_on(origin_of(item), item, sites)) for item in value])
        return value

    def callee(self, site: int, function: Any) -> Any:
        """What to call in place of `function`. The learner's own functions are already rewritten."""
        self._enter(site)
        bit, kind = self.bits[site], type(function)
        if id(function) in _ITERATING:
            return functools.partial(calls.builtin, self, bit, function)
        if function is range:
            return functools.partial(self._range, site)
        if kind is types.FunctionType and FILE in function.__globals__:
            return function
        package = getattr(function, "__module__", None) or kind.__module__
        if function is functools.reduce or function is map:
            return functools.partial(calls.applied, self, site, function)
        if kind is types.BuiltinFunctionType:
            is_followed = function.__name__ not in _NEEDS_ITS_CALLER
        else:
            is_followed = id(function) in _CONVERTING or str(package).partition(".")[0] in _FOLLOWED_PACKAGES
        return functools.partial(calls.library, self, bit, function) if is_followed else function

    def _range(self, site: int, *bounds: Any) -> range:
        self.control |= (sites_in(bounds) & self.all_data) << 1
        numbers = range(*bounds)
        self.lengths.setdefault(site, set()).add(len(numbers[:MAX_MAKERS]))
        return numbers

    def items(self, iterable: Any) -> Any:
        """What iterating gives, with the numbers of an array traced."""
        if frames.is_frame(iterable) and getattr(iterable, "ndim", 0) == 1 and iterable.dtype.kind == "f":
            iterable = iterable.to_numpy()
        return self.arrays.items(iterable) if self.is_array(iterable) and iterable.ndim == 1 else iterable

    def each(self, site: int, iterable: Any) -> Iterator[Any]:
        """Iterate, and forget at each step which sites the step before ran."""
        self._enter(site)
        self.control |= self.maker(iterable) << 1
        control = self.control
        if self.is_array(iterable) and iterable.ndim == 1:
            array = iterable
            iterable = (self.read(0, array, index) for index in range(len(array)))
        for item in iterable:
            self.step()
            yield item
            self.ran |= self.control
            self.control = control
