"""The ways that a table's entries can be matched with states."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dptui.diagnose.parse.tokens import Key, squeezed
from dptui.engine.arrays import Ints, Mask
from dptui.problems.problem import Kind, Problem

Place = tuple[str, int]  # a layout, and which numbering of it
Places = dict[Place, Ints]  # the state of each entry
SHORT_NAME = 2  # letters; longer names that the scenario lacks may be those of parameters
USUAL_LAYOUTS = ("as-is", "flipped", "transposed", "x-y")


class Layout(NamedTuple):
    does: str  # completes "Your code ..."
    turn: Callable[[Ints], Ints]
    arrows: str  # what ↑→↓← mean, if they were drawn for the table as printed


LAYOUTS = {
    "as-is": Layout("", lambda grid: grid, "↑→↓←"),
    "flipped": Layout("prints the bottom row first", lambda grid: grid[::-1], "↓→↑←"),
    "transposed": Layout("swaps rows and columns", lambda grid: grid.T, "←↓→↑"),
    "x-y": Layout("indexes cells by (x, y) from the bottom left", lambda grid: grid[::-1].T, "←↑→↓"),
    "mirrored": Layout("prints each row from right to left", lambda grid: grid[:, ::-1], "↑←↓→"),
    "reversed": Layout("prints the states from last to first", lambda grid: grid[::-1, ::-1], "↓←↑→"),
    "rotated": Layout("prints the grid turned a quarter left", lambda grid: grid.T[::-1], "→↓←↑"),
}


def _grids(problem: Problem) -> Iterator[tuple[str, Ints]]:
    states = np.arange(problem.size)
    if len(problem.shape) < 2:
        yield "as-is", states[None]
        return
    for name, layout in LAYOUTS.items():
        yield name, layout.turn(states.reshape(problem.shape))


@lru_cache(maxsize=1)
def _listings(problem: Problem) -> list[Mask]:
    """The sets of states that people print: all, or without walls, terminals, or an end of the list."""
    everything, acting = np.ones(problem.size, bool), problem.model.acting
    listings = [everything, ~problem.walls, acting]
    if problem.endings is not None:
        ending = np.isin(np.arange(problem.size), problem.endings.states)
        listings += [~ending & ~problem.walls, ~ending]
    return listings + [np.arange(problem.size) != end for end in (problem.size - 1, 0) if not acting[end]]


@lru_cache(maxsize=1)
def sizes_of(problem: Problem) -> set[int]:
    return {int(listed.sum()) for listed in _listings(problem)} - {0}


def _numbered(found: Iterator[tuple[str, Ints]]) -> Places:
    places: Places = {}
    seen: set[bytes] = set()
    for name, states in found:
        if states.tobytes() not in seen:
            seen.add(states.tobytes())
            places[name, sum(name == other for other, _ in places)] = states
    return places


def moves_of(problem: Problem) -> tuple[str, ...]:
    """The glyphs of the actions that programs list, which an exit is not among."""
    return tuple(glyph for glyph, name in zip(problem.glyphs, problem.actions, strict=True) if name != "exit")


def fewest_cells(problem: Problem) -> int:
    """That a whole table may have on one line, not to be taken for a row of the map."""
    row = problem.shape[1] if len(problem.shape) == 2 and problem.shape[0] > 1 else 0
    return min((size for size in sizes_of(problem) if size > row), default=problem.size)


@lru_cache(maxsize=1)
def open_states(problem: Problem) -> int:
    """How many states any policy shows an action for."""
    return min(int((problem.model.acting & (problem.kinds == Kind.PLAIN)).sum()), *sizes_of(problem))


@lru_cache(maxsize=1)
def _drawings(problem: Problem) -> list[Mask]:
    """The sets of cells that a drawn grid fills: also without any kinds of marked cell."""
    marked = [problem.kinds == kind for kind in (Kind.GOAL, Kind.FORBIDDEN, Kind.START)]
    hidden = [np.any(masks, axis=0) for count in (1, 2, 3) for masks in combinations(marked, count)]
    return [*_listings(problem), *(listed & ~mask for listed in _listings(problem) for mask in hidden)]


@lru_cache(maxsize=32)
def places_of_rows(widths: tuple[int, ...], problem: Problem, may_be_wrapped: bool = False) -> Places:
    """For a table without labels: a list, or rows as long as the map's. A wrapped list has other rows."""
    count, is_list = sum(widths), len(widths) < 2 or max(widths) == 1
    if is_list or may_be_wrapped:
        listings = [listed for listed in _listings(problem) if listed.sum() == count]
        listings = listings if is_list or len(problem.shape) < 2 or count == problem.size else []
        return _numbered((name, grid[one[grid]]) for name, grid in _grids(problem) for one in listings)
    listings = [listed for listed in _drawings(problem) if listed.sum() == count]
    fitting = (
        (name, grid[listed[grid]])
        for listed in listings[::-1]
        for name, grid in _grids(problem)
        if tuple(filter(None, listed[grid].sum(axis=1))) == widths
    )
    return _numbered(iter(dict(fitting).items()))  # the plainest set of cells, in each layout


def is_sample(count: int, problem: Problem) -> bool:
    return 2 * count - (count == 1) < min(sizes_of(problem), default=0)


@lru_cache(maxsize=8)
def places_of_keys(keys: tuple[Key, ...], problem: Problem) -> Places:
    if is_sample(len(keys), problem):
        # So few numbers could be right by chance in a layout that nobody uses for such labels.
        allowed = ("as-is", "transposed", "x-y") if len(keys[0]) == 2 else ("as-is",)
        return {
            place: states for place, states in _places_of_keys(keys, problem).items() if place[0] in allowed
        }
    return _places_of_keys(keys, problem)


def _places_of_keys(keys: Sequence[Key], problem: Problem) -> Places:
    if len(keys) > problem.size:
        return {}
    if all(isinstance(key, str) for key in keys):
        return _places_of_names(list(map(str, keys)), problem)
    if any(isinstance(key, str) or len(key) != len(keys[0]) for key in keys):
        return {}
    numbers = np.array(keys)
    if problem.picture == "table" and problem.names and {str(n) for n in numbers.flat} <= set(problem.names):
        return {("as-is", 0): np.array([problem.find(str(n)) for n in numbers[:, 0]])}
    # A capital or a count of cars is what it is; other labels may count from 0 or from 1.
    firsts = [0] if problem.picture in ("curve", "map") or numbers.min() == 0 else [1, 0]
    if numbers.shape[1] == 1 and numbers.max() < problem.size:
        firsts.reverse()

    def found() -> Iterator[tuple[str, Ints]]:
        for name, grid in _grids(problem):
            lists = [grid[listed[grid]] for listed in _listings(problem) if listed.sum() == len(keys)]
            for table in [grid] if numbers.shape[1] == 2 else [grid.ravel(), *lists]:
                for first in firsts:
                    if ((numbers - first) < table.shape).all():
                        yield name, table[tuple((numbers - first).T)]

    options = list(found()) if numbers.shape[1] <= len(problem.shape) else []
    # Labels that cover just the states that people list were not meant to be shifted onto others.
    usual = {np.flatnonzero(listed).tobytes() for listed in _listings(problem)}
    return _numbered(iter([one for one in options if np.sort(one[1]).tobytes() in usual] or options))


def _places_of_names(typed: Sequence[str], problem: Problem) -> Places:
    """A name may be shortened, as FB is. Names that the scenario lacks take the other states in order."""
    states = {name: state for state, name in enumerate(problem.labels())}
    found = [states.get(name, -1) for name in typed]
    for at, name in enumerate(typed):
        if found[at] < 0 and problem.names:
            alike = [state for own, state in states.items() if state not in found and _is_alike(name, own)]
            found[at] = alike[0] if len(alike) == 1 else -1
    unnamed = [at for at, state in enumerate(found) if state < 0]
    for listed in _listings(problem) if unnamed else ():
        rest = [state for state in np.flatnonzero(listed) if state not in found]
        if len(rest) == len(unnamed) and (len(unnamed) < len(typed) or max(map(len, typed)) <= SHORT_NAME):
            states_found = np.array(found)
            states_found[unnamed] = rest
            return {("as-is", 0): states_found}
    return {} if unnamed else {("as-is", 0): np.array(found)}


def _is_alike(typed: str, name: str) -> bool:
    short, long = sorted((squeezed(typed).casefold(), squeezed(name).casefold()), key=len)
    return (len(short) > 2 and short in long) or re.match(
        ".*?".join(map(re.escape, short[:12])), long
    ) is not None
