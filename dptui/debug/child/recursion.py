"""Reads a recursive function of a state and a number of steps, such as V(s, k), as a series of sweeps."""

from __future__ import annotations

import enum
from array import array
from typing import Any

from .forms import Forms, NotLinear
from .nodes import SUM, Node, box, node_of, unbox
from .tables import MAX_CELLS, NAN, Tables
from .tape import Tape

FOLLOWED_STAGES = 3

Key = Any  # the arguments that could name a state or a stage, as one flat tuple


class Recursion:
    def __init__(self, tape: Tape, reader: Tables) -> None:
        self._tape, self._tables = tape, reader
        self._values: dict[tuple[int, str], dict[Key, float]] = {}  # by the function's site and name
        self._nodes: dict[tuple[int, str], list[tuple[Key, Node]]] = {}  # of each call that was followed

    def returned(self, function: tuple[int, str], site: int, arguments: tuple[Any, ...], result: Any) -> Any:
        """Notes a call's value, which may come with its action. Returns the result, traced."""
        tape = self._tape
        key = tuple(each for each in arguments if isinstance(each, (int, str, tuple, enum.Enum)))
        parts = list(result) if type(result) is tuple else [result]
        places = [at for at, part in enumerate(parts) if tape.is_number(part)]
        values = self._values.setdefault(function, {})
        if len(key) < 2 or not places or len(values) > MAX_CELLS:
            return result
        place = next((at for at in places if tape.is_live(parts[at])), places[0])
        key, value = self._tables.plain_key(key), parts[place]
        values.setdefault(key, float(value))
        if not tape.on:
            return result
        tape.step()
        node = Node(SUM, unbox(value), tape.bits[site], ((1, node_of(value)),))
        node.site = site
        self._nodes.setdefault(function, []).append((key, node))
        parts[place] = box(value, node)
        return tuple(parts) if type(result) is tuple else parts[0]

    def table(self) -> tuple[int, dict[str, Any]] | None:
        """The function's site and its table. Where V and Q call each other, V has the fewer arguments."""
        for function in sorted(self._nodes, key=lambda function: min(map(len, self._values[function]))):
            if sweeps := _sweeps(self._values[function], _forms(self._nodes[function])):
                facts = {"stage_axis": None, "decides": False, "zeroes": False}
                return function[0], {"name": function[1], "sweeps": sweeps, **facts}
        return None


def _forms(calls: list[tuple[Key, Node]]) -> dict[Key, Any]:
    """Of the first call with each key: its node, whether it chose, and its options, which read other keys."""
    forms = Forms(None, 0, {id(node): key for key, node in calls})
    found: dict[Key, Any] = {}
    for key, node in calls:
        if key not in found:
            try:
                options = forms.of(node)
            except (NotLinear, RecursionError):
                continue
            found[key] = node, forms.chose, options
    return found


def _stage_axis(forms: dict[Key, Any]) -> tuple[int, int] | None:
    """The argument that differs by the same 1 or -1 from that of every value read, and that step."""
    links = [
        (key, source)
        for key, (*_, options) in forms.items()
        for *_, terms in options
        for sources, _ in terms
        for source in sources
        if source != key  # a memo is being read
    ]
    for axis in range(min((len(key) for link in links for key in link), default=0)):
        pairs = {(key[axis], source[axis]) for key, source in links}
        if all(type(part) is int for pair in pairs for part in pair):
            steps = {new - old for new, old in pairs}
            if steps in ({1}, {-1}):
                return axis, steps.pop()
    return None


def _sweeps(values: dict[Key, float], forms: dict[Key, Any]) -> list[dict[str, Any]]:
    found = _stage_axis(forms)
    if found is None:
        return []
    axis, step = found

    def state(key: Key) -> Key:
        return key[:axis] + key[axis + 1 :]

    stages: dict[int, list[Key]] = {}
    for key in values:
        stages.setdefault(key[axis], []).append(key)
    states = list(dict.fromkeys(map(state, values)))
    cells = {key: states.index(state(key)) for key in values}
    order = sorted(stages, reverse=step < 0)
    # The recursion may end at 0 steps left, or at 1, with the best reward.
    starts_at_zero = 2 * sum(map(bool, map(values.get, stages[order[0]]))) <= len(stages[order[0]])
    after = array("d", [NAN if starts_at_zero else 0.0] * len(states))
    sweeps = []
    for number, stage in enumerate(order, 0 if starts_at_zero else 1):
        before, after = after, after[:]
        for key in stages[stage]:
            after[cells[key]] = values[key]
        followed = [key for key in stages[stage] if key in forms and stage != order[0]]
        own = {cells[key]: _form(cells, *forms[key]) for key in followed if number <= FOLLOWED_STAGES}
        sides = {"before": before.tobytes(), "after": after.tobytes()}
        sweeps.append({"number": number, "keys": states, "forms": own or None, "is_whole": True, **sides})
    return sweeps[starts_at_zero:]


def _form(cells: dict[Key, int], node: Node, chose: bool, options: Any) -> tuple[Any, ...]:
    sums = [
        (constant, sites, [(tuple(map(cells.get, keys)), False, *term) for (keys, _), term in terms.items()])
        for constant, sites, terms in options
    ]
    return node.time, node.site, node.sites, chose, sums
