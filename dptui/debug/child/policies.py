"""Finds the containers that hold a policy: those filled from a comparison of actions by their values."""

from __future__ import annotations

from typing import Any

from . import tables
from .forms import MAX_EXPANDED, Forms, NotLinear, plain, sites_behind
from .nodes import clock, node_of
from .tables import Tables
from .tape import Tape

_DECIDING = {"argmax", "argmin"}  # in an index, which is evaluated after the value
MAX_POLICIES = 8
SAMPLED_COMPARISONS = 40


class Policies:
    def __init__(self, tape: Tape, reader: Tables) -> None:
        self._tape, self._tables = tape, reader
        self._decided: set[str] = set()  # variables whose value came from such a comparison
        self._sites: dict[str, int] = {}  # those that are containers, and where each is filled
        self._latest: dict[str, Any] = {}

    def note(self, facts: tuple[Any, ...], decisions: int, value: Any, holder: Any) -> None:
        """`value` goes to some variables, or into `holder`. `decisions` is the count before it was computed."""
        site, targets, sources, tests, _ = facts
        tape = self._tape
        if not (tape.decisions or holder is not None):
            return
        is_decided = (
            tape.decisions != decisions
            or (holder is not None and not _DECIDING.isdisjoint(sources))
            or not self._decided.isdisjoint(sources)
            or not tape.deciding.isdisjoint(tests)
        )
        if not is_decided or tape.is_live(value):
            if holder is None:
                self._decided.difference_update(targets)
            return
        tape.decisions += 1
        is_unpacked = len(targets) > 1 and type(value) is tuple and len(value) == len(targets)
        for name, part in zip(targets, value if is_unpacked else [value] * len(targets)):
            container = part if holder is None else holder
            if tape.is_live(part) or tables.holds_a_result(tables.first_cell(container)):
                continue
            self._decided.add(name)
            if tables.is_container(container) and not isinstance(container, tuple):
                self._sites[name] = self._sites.get(name, 0) | tape.bits[site]
                self._latest.pop(name, None)
                self._latest[name] = container

    def refresh(self, frame: Any) -> None:
        """Variables may have been bound again while the program was not being followed."""
        for path in tables.paths(frame, set(self._sites)):
            if not path.field:
                self._latest[path.names[-1]] = path.find(frame)

    def take_comparisons(self, marks: object, cells: int) -> tuple[int, list[Any]]:
        """The sites behind the q that were compared since a run ended, and each set of them in terms of its table."""
        compared, self._tape.compared = self._tape.compared, []
        sites, sets, last_test = 0, [], 0  # type: ignore[var-annotated]
        started = next(clock)
        for _, behind, scores in compared[:SAMPLED_COMPARISONS]:
            if next(clock) - started > MAX_EXPANDED / 10:
                break
            sites |= behind | sites_behind(node_of(scores[0]), 0, {})
        forms = Forms(marks, 0, {})
        for test, _, scores in compared if marks else ():
            try:
                options = plain(
                    [option for score in scores for option in forms.of(node_of(score))], range(cells)
                )
            except (NotLinear, RecursionError, IndexError):
                return sites, []
            if test and test == last_test and len(options) > len(sets[-1]):
                sets.pop()  # a running best has gained a rival
            sets.append(options)
            last_test = test
        return sites, sets

    def take(self) -> list[dict[str, Any]]:
        """Those filled since the last call, as they are now."""
        latest, self._latest = list(self._latest.items())[-MAX_POLICIES:], {}
        found = [(name, self._tables.labels(container)) for name, container in latest]
        return [{"name": name, "sites": self._sites[name], "cells": cells} for name, cells in found if cells]
