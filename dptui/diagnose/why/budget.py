"""Counts the search's work rather than its time, so that it ends at the same point on any machine."""

from collections.abc import Callable

Watcher = Callable[[str, float | None], None]

# One unit of work takes less than a microsecond.
WHOLE_SEARCH = 3_300_000
REPORT_EVERY = 10_000


class Cancelled(Exception):
    """The watcher asked to stop."""


class Budget:
    def __init__(self) -> None:
        self.used, self.doing = 0.0, "the scenario's own answer"
        self.cut_short: list[str] = []
        self.watch: Watcher | None = None
        self._next_report = 0.0

    def spend(self, work: float) -> None:
        self.used += work
        if self.watch and self.used >= self._next_report:
            self._next_report = self.used + REPORT_EVERY
            try:
                self.watch(f"Trying {self.doing}", min(self.used / WHOLE_SEARCH, 0.99))
            except Exception as error:
                self.watch = None  # so that the answer so far can still be written
                raise Cancelled from error
