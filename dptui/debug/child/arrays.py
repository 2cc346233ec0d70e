"""Follows numbers through NumPy arrays.

An array cannot hold traced numbers, so it has a shadow: an array of ids with the same layout. A positive id stands for
a node, a negative one for the sites behind a constant, and 0 for nothing known. It uses the learner's own NumPy.
"""

from __future__ import annotations

import bisect
import functools
import operator
import weakref
from typing import Any, Callable

from . import nodes
from .nodes import CHOICE, LAZY, OPAQUE, PRODUCT, SUM, Node, as_node, box, origin_of

MAX_ELEMENTS = 2_000_000
MAX_PASSED_ON = 300  # distinct origins in one array
MAX_MERGED = 50_000  # ids of constants that are combined one by one
_ID_BYTES = 8
_SCALARS = "float64 float32 float16 int64 int32 int16 int8"


class Arrays:
    def __init__(self, numpy: Any, site: Callable[[], int]) -> None:
        self.np, self._site = numpy, site
        self._shadows: dict[int, tuple[Any, Any]] = {}
        self._nodes: dict[int, Node] = {}
        self._constants: list[int] = [0]
        self._constant_ids: dict[int, int] = {0: 0}
        self._starts: list[int] = []
        self._blocks: list[
            tuple[Any, int, int, int, Any]
        ] = []  # values, sites, site, time, how to expand an element
        self._next = 1
        for name in _SCALARS.split():
            if getattr(numpy, name) not in nodes.BOX_OF:
                nodes.register(getattr(numpy, name))

    def is_numeric(self, array: Any) -> bool:
        return (
            isinstance(array, self.np.ndarray)
            and array.dtype.kind in "fiub"
            and 0 < array.size <= MAX_ELEMENTS
        )

    def shadow(self, array: Any, create: bool = False) -> Any:
        """The ids of an array. A view's shadow is the same view of its owner's."""
        if array.base is None and (entry := self._shadows.get(id(array))) and array.flags.c_contiguous:
            return entry[0].reshape(array.shape)
        owner = array
        while isinstance(owner.base, self.np.ndarray):
            owner = owner.base
        entry = self._shadows.get(id(owner))
        if entry is None:
            if not (create and self.is_numeric(owner) and owner.flags.owndata):
                return None
            key = id(owner)
            ids = self.np.zeros(owner.size, self.np.int64)
            entry = self._shadows[key] = ids, weakref.ref(owner, lambda _: self._shadows.pop(key, None))
        size = owner.itemsize
        if array.itemsize != size or not array.size:
            return None
        offset = 0 if array is owner else _address(array) - _address(owner)
        strides = [stride // size * _ID_BYTES for stride in array.strides]
        return self.np.ndarray(array.shape, self.np.int64, entry[0], offset // size * _ID_BYTES, strides)

    def id_of(self, origin: Node | int) -> int:
        if isinstance(origin, Node):
            self._nodes[self._next] = origin
            self._next += 1
            return self._next - 1
        if origin not in self._constant_ids:
            self._constant_ids[origin] = -len(self._constants)
            self._constants.append(origin)
        return self._constant_ids[origin]

    def origin(self, number: int, value: Any) -> Node | int:
        """What an id stands for, unless code that was not followed has since changed the element."""
        if number <= 0:
            return self._constants[-number]
        node = self._nodes.get(number)
        if node is None:
            block = bisect.bisect_right(self._starts, number) - 1
            values, sites, site, time, expand = self._blocks[block]
            index = number - self._starts[block]
            node = self._nodes[number] = Node(LAZY, values.item(index), sites, (expand, index))
            node.site, node.time = site, time
        return node if node.value == value or value != value else 0

    def node(self, number: int, value: Any) -> Node:
        return as_node(self.origin(number, value), value)

    def known(self, numbers: Any) -> Any:
        """Ids that have been kept as floats. Any other number among them stands for nothing."""
        np, numbers = self.np, self.np.asarray(numbers, float)
        is_id = (numbers == np.round(numbers)) & (-len(self._constants) < numbers) & (numbers < self._next)
        return np.where(is_id, numbers, 0).astype(np.int64)

    def dense(self, value: Any) -> Any:
        """A sparse matrix or a pandas object as an array."""
        if hasattr(value, "toarray"):
            return value.toarray() if value.shape[0] * value.shape[-1] <= MAX_ELEMENTS else None
        return value.to_numpy() if hasattr(value, "to_numpy") else value

    def ids(self, value: Any) -> Any:
        """The ids of an array, a number, or nested lists of them."""
        np = self.np
        if isinstance(value, np.ndarray):
            shadow = self.shadow(value)
            return np.broadcast_to(np.int64(0), value.shape) if shadow is None else shadow
        if hasattr(value, "to_numpy"):
            return self.ids(value.to_numpy())
        if isinstance(value, (list, tuple)):
            return np.array([self.ids(item) for item in value], np.int64)
        return np.int64(self.id_of(origin_of(value)))

    def is_live(self, value: Any) -> bool:
        shadow = self.shadow(value)
        return shadow is not None and bool(shadow.max() > 0)

    def sites(self, ids: Any) -> int:
        """The sites behind the constants among these ids."""
        sites, ids = 0, self.np.asarray(ids)
        for number in set(ids[ids < 0].tolist()):
            sites |= self._constants[-number]
        return sites

    def passed_on(self, ids: Any, sites: int) -> Any:
        """The same ids, with more sites behind the constants among them."""
        ids = self.np.array(ids)
        constants, places = self.np.unique(ids[ids <= 0], return_inverse=True)
        if len(constants) <= MAX_PASSED_ON:
            renamed = [self.id_of(self._constants[-number] | sites) for number in constants.tolist()]
            ids[ids <= 0] = self.np.array(renamed, ids.dtype)[places]
        return ids

    def with_ids(self, result: Any, ids: Any) -> Any:
        if not isinstance(result, self.np.ndarray):
            return box(result, self.origin(int(self.np.ravel(ids)[0]), result))
        shadow = self.shadow(result, create=True)
        if shadow is not None:
            shadow[...] = ids
        return result

    def computed(self, result: Any, sites: int, expand: Callable[[int], tuple[int, Any]]) -> Any:
        """Give each element of `result` a node whose kind and args will be `expand(index)`."""
        values, start = self.np.array(result), self._next
        self._starts.append(start)
        self._blocks.append((values, sites, self._site(), next(nodes.clock), expand))
        self._next += values.size
        return self.with_ids(result, self.np.arange(start, self._next).reshape(values.shape))

    def operand(self, value: Any) -> tuple[Any, Any]:
        """Ids and values, safe from later changes."""
        return self.np.array(self.ids(value)), self.np.array(value)

    def derived(self, result: Any, sites: int, operands: list[Any], expand: Any) -> Any:
        """As `computed`, if any operand depends on a table."""
        if any(ids.max() > 0 for ids, _ in operands):
            return self.computed(result, sites, expand)
        for ids, _ in operands:
            sites |= self.sites(ids)
        return self.with_ids(result, self.id_of(sites))

    def merged(self, result: Any, sites: int, rows: Any) -> Any:
        """Each element of a result of constants owes itself to the ids in one row."""
        if rows.size > MAX_MERGED:
            return self.with_ids(result, self.id_of(sites | self.sites(rows)))
        known: dict[frozenset[int], int] = {}
        ids = []
        for row in map(frozenset, rows.tolist()):
            if row not in known:
                behind = (self._constants[-number] for number in row)
                known[row] = self.id_of(functools.reduce(operator.or_, behind, sites))
            ids.append(known[row])
        return self.with_ids(result, self.np.reshape(ids, self.np.shape(result)))

    def elementwise(self, result: Any, sites: int, name: str, operands: list[Any]) -> Any:
        np, shape = self.np, self.np.shape(result)
        views = [
            [part if part.shape == shape else np.broadcast_to(part, shape) for part in each]
            for each in operands
        ]
        if not any(ids.max() > 0 for ids, _ in operands):
            if all(ids.min() == ids.max() for ids, _ in operands):
                return self.derived(result, sites, operands, None)
            return self.merged(result, sites, np.stack([ids.ravel() for ids, _ in views], axis=1))

        def expand(index: int) -> tuple[int, Any]:
            parts = [self.node(ids.item(index), values.item(index)) for ids, values in views]
            if len(parts) == 2:
                return nodes.combined(name, *parts)
            weight = {"neg": -1, "same": 1}.get(name)
            return (OPAQUE, parts) if weight is None else (SUM, ((weight, parts[0]),))

        result = self.computed(result, sites, expand)
        if name == "mul" and shape and (shadow := self.shadow(result)) is not None:
            for (ids, values), (_, whole) in zip(views, operands):
                if whole.any():  # most of a dense model's chances are 0, and those products need no nodes
                    shadow[(ids <= 0) & (values == 0)] = 0
        return result

    def gathered(self, result: Any, sites: int, ids: Any, key: Any) -> Any:
        """array[key], where each element owes its place to one entry of `key`, such as a table of successors."""
        places, values = self.np.array(self.ids(key)), self.np.array(result)
        if ids.max() <= 0:
            return self.merged(
                result, sites, self.np.stack([ids.ravel(), places.clip(None, 0).ravel()], axis=1)
            )

        def expand(index: int) -> tuple[int, Any]:
            read, place = self.node(ids.item(index), values.item(index)), min(places.item(index), 0)
            return SUM, ((1, Node(SUM, read.value, self._constants[-place], ((1, read),))),)

        return self.computed(result, sites, expand)

    def reduced(self, result: Any, sites: int, how: str, array: Any, axis: Any) -> Any:
        """`how` is "sum", "mean", "choice" or "opaque"."""
        np, operand = self.np, self.operand(array)
        axes = list(range(operand[1].ndim)) if axis is None else np.ravel(axis).tolist()
        last = range(-len(axes), 0)
        ids, values = (np.moveaxis(part, axes, last).reshape(np.size(result), -1) for part in operand)
        if ids.max() <= 0:
            return self.merged(result, sites, np.where(values != 0, ids, 0) if how == "sum" else ids)
        return self.computed(result, sites, lambda index: self.reduction(how, ids[index], values[index]))

    def reduction(self, how: str, ids: Any, values: Any) -> tuple[int, Any]:
        """The kind and args of the node for the sum, mean or best of some elements."""
        pairs = zip(ids.tolist(), values.tolist())
        if how in ("sum", "mean"):
            weight = 1 if how == "sum" else 1 / len(ids)
            return SUM, [(weight, self.node(number, value)) for number, value in pairs if number or value]
        parts = [self.node(number, value) for number, value in pairs if value == value]  # NaN is "no action"
        return CHOICE if how == "choice" else OPAQUE, parts

    def grouped(self, result: Any, sites: int, how: str, array: Any, groups: Any) -> Any:
        """Element i of the result reduces the elements of `array` whose group is i."""
        ids, values = (part.ravel() for part in self.operand(array))
        order = self.np.argsort(groups, kind="stable")
        starts = self.np.searchsorted(groups[order], range(self.np.size(result) + 1))

        def expand(index: int) -> tuple[int, Any]:
            members = order[starts[index] : starts[index + 1]]
            return self.reduction(how, ids[members], values[members])

        return self.derived(result, sites, [(ids, values)], expand)

    def contracted(self, result: Any, sites: int, inputs: list[str], output: str, arrays: list[Any]) -> Any:
        """A sum of products, with the axes named as for einsum."""
        np, operands = self.np, [self.operand(array) for array in arrays]
        letters = output + "".join(sorted(set("".join(inputs)) - set(output)))
        parts = []
        for names, operand in zip(inputs, operands):
            order = sorted(range(len(names)), key=lambda axis: letters.index(names[axis]))
            spread = tuple(slice(None) if letter in names else None for letter in letters)
            parts += [part.transpose(order)[spread] for part in operand]
        parts = np.broadcast_arrays(*parts)
        if parts[0].size <= MAX_MERGED and not any(ids.max() > 0 for ids, _ in operands):
            counts = np.logical_and.reduce([values != 0 for values in parts[1::2]])
            rows = [np.where(counts, ids, 0).reshape(np.size(result), -1) for ids in parts[::2]]
            return self.merged(result, sites, np.hstack(rows))

        def expand(index: int) -> tuple[int, Any]:
            place = np.unravel_index(index, parts[0].shape[: len(output)]) if output else ()
            rows = [part[place].ravel() for part in parts]
            factors = list(zip(rows[::2], rows[1::2]))
            needed = np.logical_and.reduce([(ids > 0) | (values != 0) for ids, values in factors])
            terms = []
            for term in np.flatnonzero(needed).tolist():
                product, *others = (self.node(ids.item(term), values.item(term)) for ids, values in factors)
                for other in others:
                    product = Node(PRODUCT, product.value * other.value, 0, (product, other))
                terms.append((1, product))
            return SUM, terms

        return self.derived(result, sites, operands, expand)

    def multiplied(self, result: Any, sites: int, left: Any, right: Any, is_dot: bool) -> Any:
        """left @ right, or np.dot(left, right), which differs above two dimensions."""
        m, n = self.np.ndim(left), self.np.ndim(right)
        if not (m and n):
            return self.elementwise(result, sites, "mul", [self.operand(left), self.operand(right)])
        left_stack = "abcd"[6 - m :] if m > 2 else ""
        right_stack = ("efgh" if is_dot else "abcd")[6 - n :] if n > 2 else ""
        row, column = "i" if m > 1 else "", "k" if n > 1 else ""
        stack = max(left_stack, right_stack, key=len)
        output = left_stack + row + right_stack + column if is_dot else stack + row + column
        inputs = [f"{left_stack}{row}j", f"{right_stack}j{column}"]
        return self.contracted(result, sites, inputs, output, [left, right])

    def items(self, array: Any) -> list[Any]:
        """What iterating over an array gives, with its numbers traced."""
        shadow = self.shadow(array) if array.ndim == 1 else None
        if shadow is None:
            return list(array)
        return [box(value, self.origin(number, value)) for number, value in zip(shadow.tolist(), array)]

    def store(self, array: Any, key: Any, value: Any, sites: int) -> None:
        """Note that array[key] = value has just happened. The array may have rounded it."""
        shadow = self.shadow(array, create=True)
        if shadow is None:
            return
        stored = array[key]
        if isinstance(stored, self.np.ndarray):
            source = self.operand(value)
            while source[1].ndim > stored.ndim:
                source = source[0][0], source[1][0]
            shadow[key] = self.ids(self.elementwise(self.np.array(stored), sites, "same", [source]))
        else:
            origin = origin_of(value)
            if isinstance(value, self.np.ndarray):
                origin = self.origin(self.ids(value).item(), value.item())
            shadow[key] = self.id_of(nodes.passed_on(origin, stored, sites, self._site()))


def _address(array: Any) -> int:
    return int(array.__array_interface__["data"][0])
