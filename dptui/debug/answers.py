"""Judges a program by what it ends with, where its sweeps could not be followed.

`why` reads the print-out. It also knows a changed gamma or an unfinished run, which must not be called mistakes.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dptui.debug.blame import Flaw, favouring, off_lines
from dptui.debug.failures import feeding_scores
from dptui.debug.findings import Fault
from dptui.debug.layouts import layouts
from dptui.debug.recording import Recording
from dptui.debug.reference import Reference
from dptui.debug.runs import Group
from dptui.engine.arrays import Floats, largest
from dptui.errors import InputError

if TYPE_CHECKING:
    from dptui.diagnose.why import Diagnosis

CLOSE_ENOUGH = 2e-3  # the error of a right answer, as a share of the largest value
FEWEST_SWEEPS = 2  # values that settle as soon as this solve no problem
DOUBTFUL_FIT = 0.8  # a table that fits the model less well may hold something other than values

_LIKELY_SITES = {"arithmetic": 1, "compare": 1, "table": 0.95, "number": 0.85}
_OPTIMIZING = {"max", "amax", "argmax", "maximum", "linprog"}
_SAMPLING = {"random", "default_rng", "sample"}  # names that a program which learns from episodes uses


class Answer:
    """Of a run that finished. `may_search` allows the slow search for a cause of a wrong print-out."""

    def __init__(self, recording: Recording, output: str, reference: Reference, may_search: bool) -> None:
        self._recording, self._output, self._reference = recording, output, reference
        self._may_search = may_search

    @cached_property
    def _answers(self) -> tuple[Floats, ...]:
        """The values that the scenario asks for, and then those of the other usual question."""
        reference = self._reference
        if reference.plan.horizon:
            values = reference.held
            for _ in range(reference.plan.horizon):
                values = reference.backed_up(reference.q(values), None)
            return (values,)
        both = reference.optimum, reference.exact(reference.given_policy)
        return both if reference.plan.method.optimizes else both[::-1]

    @cached_property
    def _tolerance(self) -> float:
        return CLOSE_ENOUGH * largest(self._answers[0][self._reference.matters])

    @cached_property
    def is_held(self) -> bool:
        """Whether some variable ends up holding the scenario's values."""
        reference = self._reference
        for table in self._recording.final:
            for _, states in layouts(table.keys, reference):
                used = (states >= 0) & reference.matters[states]
                gaps = (
                    np.abs(table.sweeps[0].after - answer[states])[used].max() for answer in self._answers
                )
                if any(gap <= self._tolerance for gap in gaps):
                    return True
        return False

    @cached_property
    def is_right(self) -> bool:
        """Whether it has the right values, and prints nothing wrong."""
        from dptui.diagnose.why import is_right

        if not is_right(self._reference.scenario, self._output):
            return False
        return self.is_held or (self._diagnosis is not None and self._diagnosis.values is not None)

    @cached_property
    def _diagnosis(self) -> "Diagnosis | None":
        from dptui.diagnose.why import why

        try:
            return why(self._reference.scenario, self._output)
        except InputError:
            return None

    @property
    def _is_on_purpose(self) -> bool:
        """Whether the print-out answers another problem. A maximum that misses a move can look like some policy."""
        diagnosis = self._diagnosis if self._may_search else None
        if diagnosis is None or diagnosis.verdict != "different-problem":
            return False
        is_a_policy = any("solver.policy" in each.set for each in diagnosis.explanations[:1])
        return not (is_a_policy and self._recording.uses(_OPTIMIZING))

    def flaw(self) -> Flaw | None:
        """A printed value that is certainly wrong."""
        recording, reference = self._recording, self._reference
        if not self._may_search or recording.uses(_SAMPLING):
            return None
        diagnosis = self._diagnosis
        if (
            diagnosis is None
            or diagnosis.values is None
            or diagnosis.verdict == "unfinished"
            or self._is_on_purpose
        ):
            return None
        has_its_gamma = reference.gamma == 1 or recording.has_literal(reference.gamma)
        if diagnosis.verdict == "unknown" and not has_its_gamma:
            return None
        right = self._answers[0]
        gaps = np.where(
            diagnosis.differs & reference.matters, np.nan_to_num(np.abs(diagnosis.values - right)), 0
        )
        if gaps.max() <= self._tolerance:
            return None
        state = int(gaps.argmax())
        fault = Fault(
            "backup", "wrong-answer", state, yours=float(diagnosis.values[state]), right=float(right[state])
        )
        printing = {line for each in recording.prints for line in each.lines}
        # Only what prints is near the print-out, so the kind of a site says more than its distance.
        slice_scores = {site: score**0.2 for site, score in feeding_scores(recording, printing).items()}
        showing = (site for site, each in enumerate(recording.sites) if each.place in printing)
        scores = off_lines(favouring(slice_scores, recording, _LIKELY_SITES, 0.7), showing, recording, 0.7)
        return Flaw(fault, scores, progress=(-float(gaps.sum()),))

    def without_bystanders(self, groups: Sequence[Group]) -> list[Group]:
        """Drops the runs that look wrong only because their table does not hold the values.

        It may hold the terms of a series, say. That shows when the program's answer is right all the same.
        """
        if not groups or not all(map(self._is_doubtful, groups)):
            return list(groups)
        # Changed numbers can be fitted only to arithmetic that was followed.
        tables = [checked.replay.table for group in groups for checked in group.checks]
        could_differ = all(not table.reads and len(table.sweeps) > FEWEST_SWEEPS for table in tables)
        return [] if self.is_right or (could_differ and self._is_on_purpose) else list(groups)

    def _is_doubtful(self, group: Group) -> bool:
        last = group.checks[-1]
        if group.parameters or not any(checked.first_wrong for checked in group.checks):
            return False
        if last.replay.reference.size != self._reference.size:
            return False
        is_far = min(map(last.distance, self._answers)) > self._tolerance
        return is_far and (
            not last.loop.is_certain or last.replay.alignment.fit < DOUBTFUL_FIT or self.is_held
        )
