"""Starting values for further runs of a program that has passed, to see whether it passed by luck."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from dptui.debug.backups import Checked
from dptui.debug.findings import Caution, Findings
from dptui.debug.recording import Recording
from dptui.debug.runner import Run
from dptui.debug.runs import Group, Grouper
from dptui.debug.stopping import check_stop, is_counted
from dptui.engine.arrays import Floats, Ints, largest

OVERSHOOT = 0.3  # of the way from the start to the answer
Options = dict[str, Any]  # for the recorder


def nearer_start(group: Group, answer: Floats | None) -> Options:
    """Random values between 0 and the answer, from which a right program converges no more slowly."""
    checked = group.checks[0]
    cells = _free_cells(checked)
    if answer is None or group.rounds or group.method.improves or not len(cells):
        return {}
    if np.array_equal(answer[cells], answer[cells].round()):
        return {}  # whole numbers may be kept as such
    return _options(checked, cells, answer[cells] * np.random.default_rng(0).uniform(0.2, 0.9, len(cells)))


def with_caution(findings: Findings, rerun: Callable[[Options], Run]) -> Findings:
    """A stopping test with no abs, or of one state only, is often enough from 0. Other starts show it up."""
    if findings.fault or findings.reason or not findings.runs:
        return findings
    recording, groups, setting, _ = findings.details
    checked = groups[0].checks[0]
    if not checked.loop.tests or is_counted(recording, checked):
        return findings
    with np.errstate(all="ignore"):
        for caution, options in _testing_starts(checked):
            run = rerun(options)
            if run.recording is None or run.ending != "finished":
                continue
            again = Recording(run.recording)
            for group in Grouper(again, checked.replay.reference, None, False, setting.mirrors).groups()[:1]:
                first = group.checks[0]
                flaw = None if first.first_wrong else check_stop(again, first)
                if flaw and flaw.fault.kind == "stops-early":
                    line = recording.sites[checked.loop.tests[-1].site].place
                    return replace(findings, caution=Caution(caution, line))
    return findings


def _testing_starts(checked: Checked) -> Iterator[tuple[Any, Options]]:
    replay, cells = checked.replay, _free_cells(checked)
    first, last = replay.table.sweeps[0].before[cells], replay.table.sweeps[-1].after[cells]
    if len(cells) < 2 or replay.reference.plan.horizon or not largest(last - first):
        return
    has_risen = (last - first).sum() > 0
    step = OVERSHOOT * largest(last - first)
    if np.array_equal(last, last.round()):
        step = np.ceil(step) + 1  # whole numbers may be kept as such
    step = step if has_risen else -step
    yield "only-rises" if has_risen else "only-falls", _options(checked, cells, last + step)
    # The states that are written early start as far short of the answer, and the others at it.
    yield "one-state", _options(checked, cells, last - step * (np.arange(len(cells)) < len(cells) / 3))


def _free_cells(checked: Checked) -> Ints:
    """Those whose starting values may be anything."""
    replay, table = checked.replay, checked.replay.table
    cells = np.flatnonzero(replay.is_checked & replay.reference.open[replay.alignment.states])
    is_fixed = (
        table.is_staged or checked.loop.ending == "solved" or np.isnan(table.sweeps[0].before[cells]).any()
    )
    return cells[:0] if is_fixed else cells


def _options(checked: Checked, cells: Ints, values: Floats) -> Options:
    start = dict(zip(cells.tolist(), values.tolist(), strict=True))
    return {"start": (checked.loop.site, checked.replay.table.name, start)}
