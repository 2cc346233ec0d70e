"""Recognises a maximum that was taken in two steps: the q were compared, and then the best was looked up.

That covers `q[argmax(q)]`, `max(pairs)[0]`, `sorted(q)[-1]` and `q(s, best_action)`.
"""

from __future__ import annotations

import bisect
from typing import Iterable, Iterator

from .forms import Forms, NotLinear, Option, Options, scaled
from .nodes import CELL, CONSTANT, LAZY, SUM, Node

Rivals = Iterable["tuple[int, int, list[Node]]"]  # when they were compared, at which site, and the q


class _Group:
    """Numbers that were compared with each other, at once or in pairs."""

    def __init__(self, time: int, sites: int) -> None:
        self.time, self.sites = time, sites
        self.members: dict[int, Node] = {}  # by the id of the node that computed each


def selections(nodes: dict[int, Node], rivals: Rivals, forms: Forms) -> dict[int, Options]:
    """The options of each cell whose node is one of the q that were compared.

    There are none unless every such cell took an end of its range, as a sweep that follows a policy does not.
    """
    groups = _grouped(rivals)
    found = {}
    for cell, group in _paired(nodes, groups):
        node = nodes[cell]
        scores = list(group.members.values())
        try:
            own = forms.of(node)
            options = [scaled(option, 1, group.sites) for score in scores for option in forms.of(score)]
        except NotLinear:
            continue
        if len(own) == 1 and any(_is_alike(own[0], option) for option in options):
            values = [score.value for score in scores]
            if node.value not in (min(values), max(values)):
                return {}
            found[cell] = options
    return found if 2 * len(found) >= len(nodes) else {}


def _paired(nodes: dict[int, Node], groups: dict[int, _Group]) -> Iterator[tuple[int, _Group]]:
    """Each cell with the q that were compared for it.

    Its own q may be among them. Or they were compared just before, or all in the same order in an earlier pass.
    """
    latest = sorted({id(group): group for group in groups.values()}.values(), key=lambda group: group.time)
    times, previous = [group.time for group in latest], 0
    for place, (time, cell) in enumerate(sorted((node.time, cell) for cell, node in nodes.items())):
        recent, previous = latest[bisect.bisect(times, previous) : bisect.bisect(times, time)], time
        if group := groups.get(id(_source(nodes[cell]))):
            yield cell, group
        elif len(recent) == 1:
            yield cell, recent[0]
        elif len(latest) == len(nodes):
            yield cell, latest[place]


def _grouped(rivals: Rivals) -> dict[int, _Group]:
    groups: dict[int, _Group] = {}
    for time, sites, scores in rivals:
        sources = [_source(score) for score in scores]
        if any(source.value != score.value for source, score in zip(sources, scores)):
            return {}  # they were rounded first, so the one chosen need not be the very best
        if any(source.kind in (CELL, CONSTANT) for source in sources):
            continue
        group = next((groups[id(source)] for source in sources if id(source) in groups), _Group(time, sites))
        group.time = time
        for source, score in zip(sources, scores):
            group.members.setdefault(id(source), score)
            groups[id(source)] = group
    return groups


def _source(node: Node) -> Node:
    """The node that computed a number, before it was passed along."""
    while True:
        if node.kind == LAZY:
            node.expand()
        if node.kind != SUM or len(node.args) != 1 or node.args[0][0] != 1:
            return node
        node = node.args[0][1]


def _is_alike(one: Option, other: Option) -> bool:
    return one[0] == other[0] and one[2].keys() == other[2].keys()
