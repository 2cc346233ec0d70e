"""Turns the arithmetic behind a cell into the subject's terms: a choice among `reward + Σ weight·V(next)`.

An option is (constant, sites behind it, terms). Terms map (cells, is fresh) to (weight, sites). There are several cells
where the best of them was taken, as in max Q(s′, ·). A fresh cell was written earlier in the same sweep.
"""

from __future__ import annotations

from typing import Any, Dict, List, Sequence, Tuple

from .nodes import BITS_PER_SITE, CELL, CHOICE, CONSTANT, LAZY, OPAQUE, PRODUCT, QUOTIENT, SUM, Node, clock

Option = Tuple[float, int, Dict[Tuple[Tuple[int, ...], bool], Tuple[float, int]]]
Options = List[Option]

MAX_WORK = 400_000  # nodes visited for one sweep
MAX_EXPANDED = 100_000  # nodes made for one sweep, as array operations are written out
MAX_DEPTH = 150


class NotLinear(Exception):
    """The arithmetic is not a choice among weighted sums, or is too long to follow."""


def plain(options: Options, moved: Sequence[int]) -> list[Any]:
    """As recorded. Cells are numbered as at the end of the sweep, although a dict may have grown."""
    return [
        (
            constant,
            sites,
            [
                (cells if fresh else tuple(moved[c] for c in cells), fresh, *term)
                for (cells, fresh), term in terms.items()
            ],
        )
        for constant, sites, terms in options
    ]


class Forms:
    """`written` maps the id of each node that the sweep left in the table to its cell."""

    def __init__(self, marks: object, started: int, written: dict[int, int]) -> None:
        self._marks, self._started, self._written = marks, started, written
        self._known: dict[int, Options] = {}  # by a node's id
        self._work, self._created = 0, next(clock)
        self.zeroed = False  # whether a value of the table was multiplied by 0
        self.chose = False  # whether a maximum or the like was taken

    @property
    def is_exhausted(self) -> bool:
        return self._work > MAX_WORK or next(clock) - self._created > MAX_EXPANDED

    def of(self, node: Node) -> Options:
        if self.is_exhausted:
            raise NotLinear
        return self._expanded(node, 0)

    def _options(self, node: Node, depth: int) -> Options:
        key = id(node)
        if key in self._written:
            return [(0.0, 0, {((self._written[key],), True): (1.0, 0)})]
        if node.kind == CONSTANT:
            return [(float(node.value), node.sites, {})]
        if key not in self._known:
            self._known[key] = self._expanded(node, depth + 1)
        return self._known[key]

    def _expanded(self, node: Node, depth: int) -> Options:
        self._work += 1
        if depth > MAX_DEPTH or self._work > MAX_WORK:
            raise NotLinear
        if node.kind == LAZY:
            node.expand()
        if node.kind == CELL:
            marks, index, before = node.args
            if marks is self._marks:
                return [(0.0, 0, {((index,), False): (1.0, 0)})]
            return self._options(before, depth)
        if node.kind == CONSTANT or node.time < self._started:
            return [(float(node.value), node.sites, {})]
        if node.kind == SUM:
            return self._sum(node, depth)
        if node.kind == CHOICE:
            return self._choice(node, depth)
        parts = [self._options(part, depth) for part in node.args]
        varying = [part for part in parts if any(terms for _, _, terms in part)]
        if not varying and (parts or node.kind != OPAQUE):
            return [(float(node.value), node.sites | _sites_of(parts), {})]
        if len(varying) == 1 and node.kind in (PRODUCT, QUOTIENT):
            fixed = 1 if parts[0] is varying[0] else 0
            factor, sites = float(node.args[fixed].value), node.sites | _sites_of([parts[fixed]])
            if node.kind == PRODUCT:
                self.zeroed |= not factor
                return [scaled(option, factor, sites) for option in varying[0]]
            if fixed and factor:
                return [scaled(option, 1 / factor, sites) for option in varying[0]]
        raise NotLinear

    def _is_inner(self, node: Node) -> bool:
        """Whether it is a step of this cell's own arithmetic. Works out a lazy node."""
        self._work += 1
        if self._work > MAX_WORK:
            raise NotLinear
        if node.kind == LAZY:
            node.expand()
        return node.time >= self._started and id(node) not in self._written

    def _sum(self, node: Node, depth: int) -> Options:
        """Adds up sums and multiples without recursion, since a chain of `total += ...` can be long."""
        constant, sites = 0.0, 0
        terms: dict[Any, Any] = {}
        choices: Options | None = None
        pending = [(weight, part, node.sites, _own(node)) for weight, part in reversed(node.args)]
        while pending:
            weight, part, above, own = pending.pop()
            if part.kind == CONSTANT:
                constant += weight * float(part.value)
                sites |= part.sites | above if part.sites or part.value else 0
                continue
            if self._is_inner(part):
                if part.kind == SUM:
                    above, own = above | part.sites, own | _own(part)
                    for inner, child in reversed(part.args):
                        pending.append((weight * inner, child, above, own))
                    continue
                if part.kind == PRODUCT and CONSTANT in (part.args[0].kind, part.args[1].kind):
                    factor, child = part.args if part.args[0].kind == CONSTANT else part.args[::-1]
                    behind = part.sites | factor.sites
                    if factor.value:
                        pending.append((weight * float(factor.value), child, above | behind, own | behind))
                    else:
                        self.zeroed = True
                    continue
            options = self._options(part, depth)
            if len(options) == 1:
                constant, sites = _add(constant, sites, terms, options[0], weight, above)
            elif choices is None:
                choices = [scaled(option, weight, own) for option in options]
            else:
                raise NotLinear
        if choices is None:
            return [(constant, sites, terms)]
        shared = constant, sites, terms
        return [(*_add(own, behind, reads, shared), reads) for own, behind, reads in choices]

    def _choice(self, node: Node, depth: int) -> Options:
        self.chose = True
        options = self._rivals(node, depth)
        # A running best that starts from a constant that lost is still just the best of some cells.
        contenders = [option for option in options if option[2] or option[0] == node.value]
        reads = [
            next(iter(terms.items())) for constant, _, terms in contenders if len(terms) == 1 and not constant
        ]
        if len(reads) < max(len(contenders), 2) or any(weight != 1 for _, (weight, _) in reads):
            return options
        cells, sites = tuple(cell for (group, _), _ in reads for cell in group), 0
        for _, (_, behind) in reads:
            sites |= behind
        return [(0.0, 0, {(cells, any(fresh for (_, fresh), _ in reads)): (1.0, sites)})]

    def _rivals(self, choice: Node, depth: int) -> Options:
        """The options of a choice. A running best is a chain of choices, which is unrolled without recursion."""
        options: Options = []
        pending = [(part, choice.sites) for part in reversed(choice.args)]
        while pending:
            part, above = pending.pop()
            inner, own = part, above
            while self._is_inner(inner) and inner.kind == SUM and len(inner.args) == 1 == inner.args[0][0]:
                inner, own = inner.args[0][1], own | _own(inner)
            if inner.kind == CHOICE and self._is_inner(inner):
                pending += [(child, own | inner.sites) for child in reversed(inner.args)]
            else:
                options += [scaled(option, 1, above) for option in self._options(part, depth)]
        return options


def _own(node: Node) -> int:
    """The tests on the way to one option of a running best have no bearing on the others."""
    return 1 << BITS_PER_SITE * node.site if node.site else node.sites


def _sites_of(parts: list[Options]) -> int:
    sites = 0
    for options in parts:
        for _, behind, _ in options:
            sites |= behind
    return sites


def scaled(option: Option, factor: float, sites: int) -> Option:
    constant, behind, terms = option
    terms = {key: (weight * factor, own | sites) for key, (weight, own) in terms.items()}
    return constant * factor if factor else 0.0, behind | sites if behind or constant else 0, terms


def _add(
    constant: float, sites: int, terms: dict[Any, Any], option: Option, factor: float = 1, above: int = 0
) -> tuple[float, int]:
    """Adds a multiple of the option's terms to `terms`, and returns the new constant and its sites."""
    for key, (weight, own) in option[2].items():
        if weight:
            earlier = terms.get(key, (0.0, 0))
            terms[key] = earlier[0] + factor * weight, earlier[1] | own | above
    return constant + factor * option[0], sites | option[1] | above if option[0] or option[1] else sites


def sites_behind(node: Node, started: int, written: dict[int, int], most: int = MAX_WORK) -> int:
    """The sites that computed a number from the table's cells, such as the change in a sweep."""
    sites, pending = 0, [node]
    seen: set[int] = set()
    while pending and len(seen) < most:
        part = pending.pop()
        if id(part) not in seen and id(part) not in written:
            seen.add(id(part))
            sites |= part.sites
            if part.time >= started or part is node:
                pending += part.children()
    return sites
