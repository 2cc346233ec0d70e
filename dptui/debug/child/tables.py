"""Finds the containers of numbers that a frame can reach, and reads and marks their cells."""

from __future__ import annotations

import contextlib
import enum
import itertools
import numbers
import types
from array import ArrayType
from collections import deque
from typing import Any, Iterator, NamedTuple

from .execute import is_library
from .expressions import FILE
from .frames import is_frame
from .nodes import (
    BOX_OF,
    CELL,
    Marks,
    Node,
    as_node,
    box,
    is_computed,
    nearest_sites,
    node_of,
    origin_of,
    unbox,
)
from .tape import Tape
from .variables import SEPARATOR, Variables, assign, lookup

MAX_CELLS = 60_000
MAX_NESTING = 4
MAX_ATTRIBUTE_DEPTH = 3
NAN = float("nan")

_FIELD = "[…]."
_LATEST = "[-1]"
_SEQUENCES = (list, tuple, deque, ArrayType)


class Path(NamedTuple):
    """How to reach a table from a frame."""

    names: tuple[str, ...]  # a variable, then attributes
    field: str = ""  # the attribute that holds the number, where each cell is an object

    @classmethod
    def named(cls, label: str) -> Path:
        names, _, field = label.partition(_FIELD)
        return cls(tuple(names.replace(_LATEST, f".{_LATEST}").split(".")), field)

    @property
    def is_of_variables(self) -> bool:
        return SEPARATOR in self.names[0]

    @property
    def is_latest(self) -> bool:
        return self.names[-1] == _LATEST

    def label(self) -> str:
        return ".".join(self.names).replace(f".{_LATEST}", _LATEST) + (
            _FIELD + self.field if self.field else ""
        )

    def find(self, frame: types.FrameType) -> Any:
        first = self.names[0]
        value = Variables(frame, first.split(SEPARATOR)) if self.is_of_variables else lookup(frame, first)
        for name in self.names[1:]:
            value = value[-1] if name == _LATEST and _is_history(value) else _attributes(value).get(name)
        return value

    def latest(self) -> Path:
        """To the last of a list of tables."""
        return Path((*self.names, _LATEST))

    def put(self, frame: types.FrameType, table: Any) -> None:
        if len(self.names) == 1:
            assign(frame, self.names[0], table)
        else:
            with contextlib.suppress(AttributeError, TypeError):
                object.__setattr__(Path(self.names[:-1]).find(frame), self.names[-1], table)


def _attributes(value: Any) -> dict[str, Any]:
    """The attributes of the learner's own objects, classes and modules, and what their closures hold."""
    if isinstance(value, types.ModuleType):
        return {} if is_library(getattr(value, "__file__", None) or enum.__file__) else vars(value)
    if isinstance(value, types.FunctionType) and FILE in value.__globals__:
        with contextlib.suppress(ValueError):  # a cell is still empty
            cells = zip(value.__code__.co_freevars, value.__closure__ or ())
            return {name: cell.cell_contents for name, cell in cells}
    if isinstance(value, (types.FunctionType, enum.Enum, numbers.Number)) or hasattr(
        type(value), "__array__"
    ):
        return {}
    if isinstance(value, type):
        return dict(vars(value))
    slots = getattr(type(value), "__slots__", None)
    if slots and not isinstance(value, tuple):
        return {name: getattr(value, name, None) for name in slots}
    found = getattr(value, "__dict__", None)
    return found if type(found) is dict else {}


def is_container(value: Any) -> bool:
    return isinstance(value, (dict, *_SEQUENCES)) or (
        hasattr(type(value), "__array__") and len(getattr(value, "shape", ())) > 0
    )


def _is_history(value: Any) -> bool:
    """Whether it could be a list of the tables so far."""
    return isinstance(value, (list, deque)) and len(value) > 0 and is_container(value[-1])


def paths(frame: types.FrameType, names: set[str]) -> list[Path]:
    """Containers that go by one of these names, and those of objects that have such an attribute."""
    found: list[Path] = []
    seen: set[int] = set()
    level: list[tuple[tuple[str, ...], Any]] = [
        ((name,), value) for name, value in {**frame.f_globals, **frame.f_locals}.items()
    ]
    for _ in range(MAX_ATTRIBUTE_DEPTH + 1):
        deeper = []
        seen.update(id(value) for _, value in level if is_container(value))
        for route, value in level:
            if route[-1].startswith(("__", "_dptui")):
                continue
            if is_container(value):
                fields = _attributes(first_cell(value))
                found += [Path(route, field) for field in fields if _as_written(field) in names]
                if _as_written(route[-1]) in names and not fields:
                    found.append(Path(route))
            elif id(value) not in seen:
                seen.add(id(value))
                parts = _attributes(value)
                if isinstance(value, types.FunctionType):
                    parts = {name: part for name, part in parts.items() if id(part) not in seen}
                elif route[-1] in names and _is_frozen(value):
                    names = names | set(parts)  # it is replaced as a whole
                deeper += [((*route, name), part) for name, part in parts.items()]
        level = deeper
    return found


def _as_written(attribute: str) -> str:
    """Python stores `self.__values` as `_Grid__values`."""
    return attribute[attribute.find("__") :] if attribute.startswith("_") and "__" in attribute else attribute


def _is_frozen(value: Any) -> bool:
    return bool(getattr(getattr(type(value), "__dataclass_params__", None), "frozen", False))


def first_cell(value: Any) -> Any:
    for _ in range(MAX_NESTING):
        if isinstance(value, dict):
            value = list(itertools.islice(value.values(), 8))
        elif getattr(getattr(value, "dtype", None), "kind", "") == "O":
            value = list(_as_array(value).flat[:8])
        if not isinstance(value, (list, tuple)):
            break
        value = next((item for item in value if item is not None), None)
    return value


def _as_array(value: Any) -> Any:
    """A NumPy array for a NumPy array, a tensor or a data frame."""
    if hasattr(value, "detach"):
        return value.detach().cpu().numpy()
    if not hasattr(value, "to_numpy"):
        return value
    if value.ndim == 2 and len(set(value.dtypes)) > 1:  # to_numpy would make a copy, of objects
        return {name: column.to_numpy() for name, column in value.items()}
    return value.to_numpy()


def _slots(value: Any, field: str, key: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Any, Any, Any]]:
    """Each cell's key, holder, place in the holder and content. A numeric array counts as one."""
    if len(key) > MAX_NESTING:
        raise ValueError
    if isinstance(value, dict):
        items: Any = value.items()
    elif isinstance(value, _SEQUENCES) or value.dtype.kind not in "fiub":
        items = enumerate(value)
    else:
        yield key, None, None, value
        return
    for place, item in items:
        holder, inner_key, inner_field = value, (*key, place), field
        if field and not is_container(item):
            holder, place, item, inner_field = item, field, _attributes(item).get(field), ""
        if type(item) not in BOX_OF and is_container(item):
            yield from _slots(_as_array(item), inner_field, inner_key)
        else:
            yield inner_key, holder, place, item


def _labelled(frame: Any, keys: list[Any]) -> list[Any]:
    """The labels of a pandas object, in place of positions."""
    if frame.ndim == 2 and len(set(frame.dtypes)) > 1:
        return [(frame.index[row], column) for column, row in keys]
    return list(itertools.product(*frame.axes))


def holds_a_result(value: Any) -> bool:
    """Whether it is a number that was computed from a watched table."""
    origin = origin_of(value)
    return isinstance(origin, Node) and is_computed(origin)


def _put(holder: Any, place: Any, value: Any) -> None:
    if is_container(holder):
        holder[place] = value
    else:
        object.__setattr__(holder, place, value)


class Tables:
    def __init__(self, tape: Tape) -> None:
        self._tape = tape
        self._indexes: dict[tuple[int, ...], list[tuple[int, ...]]] = {}
        self._objects: dict[int, tuple[int, Any]] = {}

    def _keys(self, shape: tuple[int, ...]) -> list[tuple[int, ...]]:
        if shape not in self._indexes:
            self._indexes[shape] = list(itertools.product(*map(range, shape)))
        return self._indexes[shape]

    def read(self, table: Any, field: str = "") -> tuple[list[Any], list[float]] | None:
        """The keys and numbers of a table, with NaN for a placeholder such as None. None if it is no table."""
        keys: list[Any] = []
        values: list[float] = []
        try:
            if not field and (found := self._read_plain(table)):
                return found
            for key, holder, _, item in _slots(_as_array(table), field, ()):
                if holder is None and item is not None:
                    if item.size > MAX_CELLS or item.dtype.kind == "b":
                        return None
                    inner = self._keys(item.shape)
                    keys = keys + [key + index for index in inner] if key else inner
                    values += (
                        item.astype(float).ravel().tolist()
                        if type(item).__name__ != "matrix"
                        else item.A1.tolist()
                    )
                else:
                    keys.append(key)
                    is_number = type(item) in BOX_OF or (
                        not isinstance(item, bool) and isinstance(item, numbers.Real)
                    )
                    values.append(float(item) if is_number else NAN)
                if len(keys) > MAX_CELLS:
                    return None
        except (AttributeError, TypeError, ValueError, OverflowError):
            return None
        return _labelled(table, keys) if is_frame(table) else keys, values

    def _read_plain(self, table: Any) -> tuple[list[Any], list[float]] | None:
        """The usual lists and dicts of numbers, quickly, since a table is read after every sweep."""
        if type(table) not in (list, dict) or not 0 < len(table) <= MAX_CELLS:
            return None
        items = table
        shape: tuple[int, ...] = (len(table),)
        if type(table) is dict:
            items = table.values()
        elif set(map(type, table)) == {list} and len(set(map(len, table))) == 1:
            items, shape = list(itertools.chain.from_iterable(table)), (len(table), len(table[0]))
        if len(items) > MAX_CELLS or not BOX_OF.keys() >= set(map(type, items)):
            return None
        return list(zip(table)) if type(table) is dict else self._keys(shape), list(map(float, items))

    def origins(self, table: Any, field: str) -> list[Any]:
        """The origin of each cell, in the order of `read`."""
        found: list[Any] = []
        for _, holder, _, item in _slots(_as_array(table), field, ()):
            if holder is None and item is not None:
                self._tape.find_numpy()
                arrays = self._tape.arrays
                found += map(arrays.origin, arrays.ids(item).flatten().tolist(), item.flat)
            else:
                found.append(origin_of(item))
        return found

    def mark(self, path: Path, frame: types.FrameType) -> Marks:
        """Make each cell the leaf of whatever is computed from it. Returns what those leaves have in common."""
        marks = Marks()
        self._relabel(path, frame, marks)
        return marks

    def unmark(self, path: Path, frame: types.FrameType) -> None:
        """Make each cell a constant again, with the sites that stored it."""
        self._relabel(path, frame, None)

    def _relabel(self, path: Path, frame: types.FrameType, marks: Marks | None) -> None:
        table = _as_array(path.find(frame))
        marked = self._marked(table, path.field, marks, [0])
        if marked is not table:
            path.put(frame, marked)

    def _marked(self, value: Any, field: str, marks: Marks | None, count: list[int]) -> Any:
        """Changes a container in place, but rebuilds a tuple. `count` holds the number of cells so far."""
        if field and is_container(inner := _attributes(value).get(field)):
            self._marked(inner, "", marks, count)
            return value
        if not is_container(value):
            count[0] += 1
            number = _attributes(value).get(field) if field else value
            if type(number) not in BOX_OF:
                return value
            old = node_of(number)
            number = box(
                number, Node(CELL, number, 0, (marks, count[0] - 1, old)) if marks else nearest_sites(old)
            )
            if field:
                _put(value, field, number)
            return value if field else number
        if isinstance(value, tuple):
            parts = [self._marked(item, field, marks, count) for item in value]
            is_position = len(value) == 2 and all(isinstance(item, int) for item in value)
            is_same = all(new is old for new, old in zip(parts, value))
            return value if is_position or is_same else tuple.__new__(type(value), parts)
        table = _as_array(value)
        if not isinstance(table, (dict, *_SEQUENCES)) and table.dtype.kind in "fiub":
            self._mark_array(table, marks, count[0])
            count[0] += table.size
            return value
        for place, item in list(table.items() if isinstance(table, dict) else enumerate(table)):
            if (marked := self._marked(item, field, marks, count)) is not item:
                table[place] = marked
        return value

    def overwrite(self, table: Any, field: str, values: dict[int, float]) -> None:
        """`values` is by position, in the order of `read`."""
        index = 0
        for _, holder, place, item in list(_slots(_as_array(table), field, ())) if values else ():
            if holder is None and item is not None:
                for offset in range(item.size):
                    item.flat[offset] = values.get(index + offset, item.flat[offset])
                index += item.size
                continue
            if index in values and not isinstance(holder, tuple):
                _put(holder, place, values[index])
            index += 1

    def _mark_array(self, array: Any, marks: Marks | None, first: int) -> None:
        if not self._tape.is_array(array):
            return
        arrays = self._tape.arrays
        ids, values = arrays.operand(array)
        if marks is None:
            for index in arrays.np.flatnonzero(ids > 0).tolist():
                ids.flat[index] = arrays.id_of(
                    nearest_sites(arrays.node(ids.item(index), values.item(index)))
                )
            arrays.with_ids(array, ids)
            return

        def expand(index: int) -> tuple[int, Any]:
            value = values.item(index)
            return CELL, (marks, first + index, as_node(arrays.origin(ids.item(index), value), value))

        arrays.computed(array, 0, expand)

    def labels(self, policy: Any) -> list[tuple[Any, Any]] | None:
        """The keys and contents of a container that may hold anything, as plain data."""
        cells: list[tuple[Any, Any]] = []
        try:
            for key, holder, _, item in _slots(_as_array(policy), "", ()):
                if holder is None and item is not None:
                    cells += zip((key + index for index in self._keys(item.shape)), map(_item, item.flat))
                elif holds_a_result(item):
                    return None
                else:
                    cells.append((key, item))
                if len(cells) > MAX_CELLS:
                    return None
        except (AttributeError, TypeError, ValueError):
            return None
        keys = [key for key, _ in cells]
        keys = _labelled(policy, keys) if is_frame(policy) else keys
        return [(self.plain_key(key), self._plain(item)) for key, (_, item) in zip(keys, cells)]

    def plain_key(self, key: Any) -> tuple[Any, ...]:
        """A key as one flat tuple of numbers and strings."""
        plain = self._plain(key)
        return tuple(flattened(plain)) if isinstance(plain, tuple) else (plain,)

    def _plain(self, value: Any) -> Any:
        if isinstance(value, enum.Enum):
            return value.name
        value = _item(unbox(value))
        if isinstance(value, complex):  # a position on a grid
            return tuple(int(part) if part.is_integer() else part for part in (value.real, value.imag))
        if isinstance(value, (tuple, set, frozenset)):
            return tuple(map(self._plain, value))
        if value is None or type(value) in (int, float, str, bool):
            return value
        parts = [unbox(part) for part in _attributes(value).values()]
        position = [part for part in parts if type(part) is int][:2] or [
            part for part in parts if type(part) is str
        ][:1]
        return tuple(position) or self._objects.setdefault(id(value), (len(self._objects), value))[0]


def _item(value: Any) -> Any:
    return value.item() if type(value).__module__ == "numpy" and not value.shape else value


def flattened(parts: tuple[Any, ...]) -> Iterator[Any]:
    for part in parts:
        yield from flattened(part) if isinstance(part, tuple) else (part,)
