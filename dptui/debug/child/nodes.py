"""Numbers that remember where they came from.

A traced number is an instance of a subclass of its own type, so it passes through lists, calls and libraries unchanged.
Its `origin` is a `Node` if it depends on a watched table, and otherwise just the set of sites that produced it.
A site is one expression or statement of the program. A set of sites is an int with three bits for each.
"""

from __future__ import annotations

import itertools
from decimal import Decimal
from fractions import Fraction
from typing import Any

BITS_PER_SITE = 3
# The site made the number; it ran on the way; it was a test that came out false, or a read at a negative index.
DATA, RAN, FAILED = 1, 2, 4

# What a node's `args` hold.
CONSTANT = 0  # nothing
CELL = 1  # (marks, index, the node that the cell held before)
SUM = 2  # [(weight, node), ...]
PRODUCT = 3  # (node, node)
QUOTIENT = 4  # (node, node)
CHOICE = 5  # [node, ...], of which the value is one
OPAQUE = 6  # [node, ...], combined in some way that is not linear, or not known
LAZY = 7  # (function, index); function(index) gives the real kind and args

MAX_NEAREST_NODES = 40

clock = itertools.count(1)


class Marks:
    """What the leaves of one table have in common, from one moment on."""

    is_read = False


class Node:
    __slots__ = ("args", "kind", "site", "sites", "time", "value")

    def __init__(self, kind: int, value: Any, sites: int, args: Any = ()) -> None:
        self.kind, self.value, self.sites, self.args = kind, value, sites, args
        self.time = next(clock)
        self.site = 0  # of the assignment that made it, if one did

    def expand(self) -> None:
        """An element of an array operation is worked out only if a backup needs it."""
        function, index = self.args
        self.kind, self.args = function(index)

    def children(self) -> list[Node]:
        if self.kind == LAZY:
            self.expand()
        if self.kind == SUM:
            return [node for _, node in self.args]
        return [] if self.kind == CELL else list(self.args)


BOX_OF: dict[type, Any] = {}  # for plain and traced types alike
PLAIN_OF: dict[type, Any] = {}  # for traced types


def register(plain: type) -> None:
    members = {
        "__module__": plain.__module__,
        "__copy__": lambda self: self,
        "__deepcopy__": lambda self, memo: self,
        "__reduce_ex__": lambda self, protocol: (plain, (plain(self),)),
        "origin": 0,
    }
    traced = type(plain.__name__, (plain,), members)
    BOX_OF[plain] = BOX_OF[traced] = traced
    PLAIN_OF[traced] = plain


for _plain in (int, float, Fraction, Decimal):
    register(_plain)


def box(value: Any, origin: Node | int) -> Any:
    """`value` with this origin. Anything but a number comes back as it is."""
    traced = BOX_OF.get(type(value))
    if traced is None:
        return value
    number = traced(value)
    number.origin = origin
    return number


def unbox(value: Any) -> Any:
    plain = PLAIN_OF.get(type(value))
    return value if plain is None else plain(value)


def origin_of(value: Any) -> Any:
    return value.origin if type(value) in PLAIN_OF else 0


def as_node(origin: Node | int, value: Any) -> Node:
    return origin if isinstance(origin, Node) else Node(CONSTANT, value, origin)


def node_of(value: Any) -> Node:
    return as_node(origin_of(value), value)


def passed_on(origin: Node | int, value: Any, sites: int, site: int = 0) -> Node | int:
    """The origin of the same number after it has passed through more sites."""
    if not isinstance(origin, Node):
        return origin | sites
    node = Node(SUM, value, sites, ((1, origin),))
    node.site = site
    return node


def sites_in(value: Any) -> int:
    """The sites behind a number or a tuple of them, such as an index."""
    if type(value) in PLAIN_OF:
        origin = value.origin
        if type(origin) is int:
            return origin
        return int(origin.sites) if isinstance(value, float) else nearest_sites(origin)
    if type(value) is slice:
        value = value.start, value.stop, value.step
    sites = 0
    if isinstance(value, tuple) or (type(value) is list and len(value) < 100):
        for item in value:
            sites |= sites_in(item)
    return sites


def nearest_sites(node: Node) -> int:
    """The sites behind a constant that has a node, because its container was marked in vain."""
    sites, pending = 0, [node]
    for part in itertools.islice(pending, MAX_NEAREST_NODES):
        sites |= part.sites
        children = part.children()
        pending += [part.args[2]] if part.kind == CELL else children
    return sites


def is_computed(node: Node) -> bool:
    """Whether it is more than a cell of the table, passed along."""
    while node.kind == SUM and len(node.args) == 1:
        node = node.args[0][1]
    return node.kind not in (CONSTANT, CELL, LAZY) or (node.kind == LAZY and bool(node.sites))


def combined(operator: str, left: Node, right: Node) -> tuple[int, Any]:
    """The kind and args of the node for `left operator right`."""
    if operator == "add":
        return SUM, ((1, left), (1, right))
    if operator == "sub":
        return SUM, ((1, left), (-1, right))
    kinds = {"mul": PRODUCT, "truediv": QUOTIENT, "floordiv": QUOTIENT, "choice": CHOICE}
    return kinds.get(operator, OPAQUE), (left, right)
