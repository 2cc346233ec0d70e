"""The ways in which a program's keys could stand for a problem's states, plainest first."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from dptui.debug.records import Key
from dptui.debug.reference import Reference
from dptui.engine.arrays import Ints

MAX_PERMUTED_STATES = 5

Layout = tuple[str, Ints]  # its name, and the state of each key; -1 for none


def layouts(keys: Sequence[Key], reference: Reference) -> Iterator[Layout]:
    """`keys` are distinct. Some may be padding, and some states may have none."""
    seen = set()
    needed = np.count_nonzero(reference.open & reference.matters)
    for name, states in _candidates(keys, reference):
        states = np.where((states >= 0) & (states < reference.size), states, -1)
        covered = np.count_nonzero(reference.open[states[states >= 0]])
        if states.tobytes() not in seen and covered >= 0.6 * needed and covered >= len(keys) / 5:
            seen.add(states.tobytes())
            yield name, states


def _candidates(keys: Sequence[Key], reference: Reference) -> Iterator[Layout]:
    problem = reference.problem
    if problem.names is not None:
        numbers = {_simplified(name): state for state, name in enumerate(problem.names)}
        named = np.array([_named(_simplified(",".join(map(str, key))), numbers) for key in keys])
        if len(left := np.setdiff1d(np.arange(reference.size), named)) == 1 == np.count_nonzero(named < 0):
            named[named < 0] = left  # one state goes by another name
        yield "as-is", named
        if (named >= 0).all() and all(isinstance(key[0], str) for key in keys):
            return
    width = max(map(len, keys), key=[len(key) for key in keys[:50]].count)
    is_whole = np.array([len(key) == width and all(map(_is_whole, key)) for key in keys])
    if is_whole.mean() > 0.5:
        indexes = np.array(
            [key if whole else (0,) * width for key, whole in zip(keys, is_whole, strict=True)], int
        )
        indexes = indexes[:, [axis for axis in range(width) if np.ptp(indexes[is_whole, axis])] or [0]]
        for name, states in _numbered(indexes, reference):
            yield name, np.where(is_whole, states, -1)
    yield from _flat(np.arange(len(keys)), reference)
    if (
        len(keys) <= (MAX_PERMUTED_STATES if width == 1 else reference.size)
        and reference.size <= MAX_PERMUTED_STATES
        and problem.names is not None
    ):
        padded = [*range(reference.size), *[-1] * (len(keys) - reference.size)]
        for order in itertools.permutations(padded, len(keys)):
            yield "reordered", np.array(order)


def _simplified(name: str) -> str:
    return "".join(name.casefold().split()).strip("()")


def _named(key: str, numbers: dict[str, int]) -> int:
    """The state of this name, or else the only one whose name is a word of it, as in "v_high"."""
    words = [numbers[word] for word in key.split("_") if word in numbers]
    return numbers.get(key, words[0] if len(words) == 1 else -1)


def _is_whole(part: Any) -> bool:
    return isinstance(part, int | float) and abs(part) < 1e9 and part == int(part)


def _numbered(indexes: Ints, reference: Reference) -> Iterator[Layout]:
    if indexes.shape[1] == 1:
        yield from _flat(indexes[:, 0], reference)
        return
    if indexes.shape[1] == 2:
        for name, grid in _grids(reference):
            yield from ((name, states) for states in _on_grid(indexes, grid))
    lowest = indexes.min(axis=0)
    shape = indexes.max(axis=0) - lowest + 1
    if len(reference.problem.shape) == 1 and np.prod(shape) == reference.size:
        yield "as-is", np.ravel_multi_index(tuple((indexes - lowest).T), tuple(shape))


def _grids(reference: Reference) -> Iterator[tuple[str, Ints]]:
    """The states as they would sit in a two-dimensional array."""
    shape = reference.problem.shape
    if len(shape) != 2:
        side = round(reference.size**0.5)
        if side * side != reference.size:
            return
        shape = side, side
    grid = np.arange(reference.size).reshape(shape)
    yield from (("as-is", grid), ("transposed", grid.T), ("x-y", grid[::-1].T), ("flipped", grid[::-1]))


def _on_grid(indexes: Ints, grid: Ints) -> Iterator[Ints]:
    """Counted from 0, from 1 or inside a border, or from wherever the keys begin."""
    extra = indexes.max(axis=0) + 1 - grid.shape
    if (extra > 4).any() and not indexes.min():
        return
    is_exact = (np.ptp(indexes, axis=0) + 1 == grid.shape).all()
    for offset in [indexes.min(axis=0)] if is_exact else [(0, 0), (1, 1), indexes.min(axis=0)]:
        rows, columns = (indexes - offset).T
        inside = (rows >= 0) & (rows < grid.shape[0]) & (columns >= 0) & (columns < grid.shape[1])
        yield np.where(inside, grid[rows * inside, columns * inside], -1)


def _flat(numbers: Ints, reference: Reference) -> Iterator[Layout]:
    """States numbered in a row, perhaps from 1, and perhaps leaving out the walls or the ends."""
    orders = [(name, grid.ravel()) for name, grid in _grids(reference)] or [
        ("as-is", np.arange(reference.size))
    ]
    subsets = (np.ones(reference.size, bool), ~reference.problem.walls, ~reference.ends, reference.open)
    for name, order in orders:
        for kept in subsets:
            states = order[kept[order]]
            is_exact = len(numbers) == len(states) == np.ptp(numbers) + 1
            for offset in dict.fromkeys((int(numbers.min()),) if is_exact else (0, 1, int(numbers.min()))):
                places = numbers - offset
                inside = (places >= 0) & (places < len(states))
                is_whole = kept is subsets[0] or abs(len(numbers) - len(states)) <= offset
                if len(states) and is_whole and np.count_nonzero(~inside) <= max(2, len(states) // 4):
                    yield name, np.where(inside, states[places * inside], -1)
