"""Counts the search's work, so that it ends at the same point on any machine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf

Watcher = Callable[[str, float | None], None]

REPORT_EVERY = 10_000  # units of work; one is about a microsecond


class Spent(Exception):
    """The current stage has used its allowance."""


class Cancelled(Exception):
    """The watcher asked to stop."""


class Effort:
    def __init__(self, watch: Watcher | None, scale: float = 1.0, total: float | None = None) -> None:
        self.scale, self.used = scale, 0.0
        self.unfinished: list[str] = []  # the stages that were cut short
        self._watch, self._total = watch, total
        self.doing, self._limit, self._due = "", inf, 0.0

    def spend(self, work: float) -> None:
        self.used += work
        if self._watch and self.used >= self._due:
            self._due = self.used + REPORT_EVERY
            share = self._total and min(self.used / (self._total * self.scale), 0.99)
            try:
                self._watch(f"Trying {self.doing}", share)
            except Exception as error:
                raise Cancelled from error
        if self.used > self._limit:
            raise Spent

    @contextmanager
    def stage(self, what: str, allowance: float, complete: bool = True) -> Iterator[None]:
        """Leaves the block early once it has used its allowance. A stage that is not `complete` expects to."""
        self.doing, self._limit = what, self.used + allowance * self.scale
        try:
            yield
        except Spent:
            if complete and what not in self.unfinished:
                self.unfinished.append(what)
        finally:
            self._limit = inf
