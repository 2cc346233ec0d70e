"""Hooks for tests and comparisons: of actions by their values, and of a change with a threshold."""

from __future__ import annotations

import math
import operator
from collections import deque
from typing import Any

from .control import Control
from .nodes import CHOICE, Node, box, clock, is_computed, node_of, origin_of, sites_in

MAX_COMPARED = 700  # sets of q that are kept after a run
MAX_RIVALS = 20_000

_ORDERS = ("lt", "le", "gt", "ge")
_TESTS = {
    **{name: getattr(operator, name) for name in (*_ORDERS, "eq", "ne")},
    "in": lambda item, container: item in container,
    "not in": lambda item, container: item not in container,
}


class Comparisons(Control):
    def __init__(self) -> None:
        super().__init__()
        self.compared: list[tuple[int, int, Any]] = []  # the test, the sites on the way, and the q
        self.rivals: deque[tuple[int, int, list[Node]]] = deque(maxlen=MAX_RIVALS)  # see selections.py
        self.tests: dict[int, tuple[Any, Any]] = {}  # by site: a number from the table, and its threshold
        self.exit_tests: set[int] = set()  # comparisons that can end a loop
        self.directions: list[tuple[str, int]] = []  # "min" or "max" of each such call on q, and its site
        self.choices = 0  # calls such as argmax on values of the table
        self.decisions = 0  # how many times actions have been compared by their values
        self.deciding: set[int] = set()  # tests that did so
        self.consulted: dict[int, tuple[int, int]] = {}  # by test: the sites that are always behind each side
        self.ordering: Any = None  # the mask from the last `<` or the like between arrays of values
        self._filled = self._filled_at = 0  # sites that stored into the container last read, and that read
        self._contestants: dict[int, tuple[Any, Any]] = {}

    def branch(self, site: int, value: Any) -> bool:
        if type(value) is not bool and self.is_number(value) and not self.is_live(value):
            self._consult(site, sites_in(value), 0)  # as in `if walls[cell]:`
        is_true = bool(value)
        self.control |= self.bits[site] << (1 if is_true else 2)
        return is_true

    def _consult(self, site: int, left: int, right: int) -> None:
        data = self.all_data
        self.control |= ((left | right) & data) << 1
        # An entry that was never stored owes as much to the lines that missed it.
        if self._filled and self._filled_at & (left | right):
            left |= self._filled
        old_left, old_right = self.consulted.get(site) or (data, data)
        self.consulted[site] = old_left & left, old_right & right

    def compare(self, site: int, name: str, left: Any, right: Any) -> Any:
        result = _TESTS[name](left, right)
        self.control |= self.bits[site] << 1
        self._consult(site, sites_in(left) | self.maker(left), sites_in(right) | self.maker(right))
        left_is_live, right_is_live = self.is_live(left), self.is_live(right)
        if left_is_live and right_is_live:
            is_whole = self.is_array(left) and self.is_array(right) and left.shape == right.shape
            if not (is_whole and name == "eq"):
                self.decide((left, right), site)
            if name in _ORDERS:
                self.note_rivals((left, right))
        elif left_is_live or right_is_live:
            if name in _ORDERS:
                self._against_a_constant(site, *((left, right) if left_is_live else (right, left)))
        elif site in self.exit_tests:
            small = [side for side in (left, right) if isinstance(side, float) and 0 < side < 1]
            if small:
                self.tests[site] = None, min(small)
        if (left_is_live or right_is_live) and name in _ORDERS:
            self.ordering = result
        return result

    def _against_a_constant(self, site: int, measured: Any, constant: Any) -> None:
        if self.is_number(constant) and 0 < constant < math.inf:
            self.tests[site] = measured, constant
        elif self.is_number(constant) and self.is_number(measured) and is_computed(measured.origin):
            self.decide((measured,), site)  # against a best so far that is still its starting constant

    def contest(self, site: int, name: str, left: Any, right: Any, best_is_left: bool, *bare: Any) -> Any:
        """The test in `if q > best: best = q`. `bare` has the best, and perhaps the q, without a tolerance."""
        sides = (left, right) if best_is_left else (right, left)
        self._contestants[site] = rivals = (*bare, *sides[len(bare) :])
        self._enter(site)
        self.decide(rivals, site)
        return _TESTS[name](left, right)

    def is_contested(self, site: int) -> bool:
        return site in self._contestants

    def winner(self, site: int, value: Any) -> Any:
        """The running best after that test, as a choice between the two that it compared."""
        rivals = self._contestants.pop(site, ())
        if not (self.any_live(rivals) and all(map(self.is_number, (value, *rivals))) and value in rivals):
            return value
        return box(value, Node(CHOICE, value, self.bits[site], [node_of(rival) for rival in rivals]))

    def note_rivals(self, scores: Any) -> None:
        """One of these numbers may be looked up next, as the best of them."""
        nodes = [origin for origin in map(origin_of, scores) if type(origin) is Node]
        if len(nodes) > 1:
            self.rivals.append((next(clock), self.bits[self.last_site], nodes))

    def decide(self, scores: Any, site: int = 0, by: str = "") -> None:
        """These numbers are being compared. `site` is the test that does it, if it is one, and `by` the function."""
        if not self.any_live(scores):
            return
        self.decisions += 1
        self.deciding.add(site)
        if not site:
            self.choices += 1
            self.note_rivals(scores)
        if by[-3:] in ("min", "max") and all(
            type(origin_of(q)) is Node and is_computed(q.origin) for q in scores
        ):
            self.directions.append((by[-3:], self.last_site))
        if len(self.compared) < MAX_COMPARED and all(map(self.is_number, scores)):
            self.compared.append((site, self.bits[site or self.last_site] | self.control, scores))
