"""Checks that a loop of right backups stopped when it should."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from dptui.debug.backups import Checked
from dptui.debug.blame import Flaw, Scores, favouring, flat, merged, off_lines, that_ran
from dptui.debug.findings import Fault, Kind
from dptui.debug.recording import Recording
from dptui.debug.records import Test
from dptui.engine.arrays import Floats, largest

# Errors, as shares of the largest value.
INVISIBLE = 2e-5
ENOUGH_SWEEPS = 5e-3  # for a fixed number of them
TOO_LOOSE = 0.02
USUAL_THRESHOLD = 1.001e-3  # one up to this is never called loose
CHOSEN_THRESHOLD = 0.1001  # one up to this may be a choice, and a larger one is a slip
SETTLED_FOR_LONG = 1000  # sweeps
LEAST_SWEEPS = 20
RETURN_WITHIN = 6  # lines
UNSEEN_THRESHOLD = 1e-3  # assumed of a test that could not be followed, such as allclose

# Measures of a sweep's change that are in use and can be smaller than the largest change.
_WEAKER_MEASURES: tuple[Callable[[Floats, Floats], float], ...] = (
    lambda change, values: float(np.ptp(change)),
    lambda change, values: float(np.abs(change).mean()),
    lambda change, values: float(np.square(change).sum()),
    lambda change, values: float(np.square(change).mean()),
    lambda change, values: float(np.square(change).mean() ** 0.5),
    lambda change, values: largest(change) / (largest(values) or 1),
)


def check_stop(recording: Recording, checked: Checked) -> Flaw | None:
    loop, reference, count = checked.loop, checked.replay.reference, checked.replay.table.sweeps[-1].number
    if _is_not_kept(checked):
        scores = favouring(flat(loop.ran, 1), recording, {"assign": 0.8, "table": 0.8, "store": 0.9}, 0.5)
        fault = Fault("loop", "not-kept", sweep=2)
        return Flaw(fault, merged(scores, dict.fromkeys(recording.exit_sites(loop.site)[0], 1.0)))
    if loop.ending == "endless" or (loop.ending == "cut" and _has_settled(checked)):
        return _flaw(recording, checked, "never-stops", _last_measured(checked), checked.last_change)
    if loop.ending in ("solved", "cut", "crashed"):
        return None
    if (horizon := reference.plan.horizon) is not None:
        is_right = count == horizon or (count < horizon and not largest(checked.residuals))
        return None if is_right else _flaw(recording, checked, "wrong-horizon", count, horizon)
    scale, residual = largest(checked.values) or reference.model.scale, largest(checked.residuals)
    if (
        _measures_one_cell(checked)
        and residual > 2 * checked.loop.tests[0].threshold
        and not is_counted(recording, checked)
    ):
        return _flaw(recording, checked, "stops-early", None, max(checked.last_change, residual))
    if settled := _settled_unnoticed(recording, checked):
        return _flaw(recording, checked, "test-ignored", count, settled)
    if residual <= 1e-9 * scale or checked.error <= INVISIBLE * scale:
        return None
    if is_counted(recording, checked):
        return (
            None
            if checked.error <= ENOUGH_SWEEPS * scale
            else too_few_sweeps(recording, checked, checked.error)
        )
    test = _test(checked)
    threshold = test.threshold if test else UNSEEN_THRESHOLD * max(scale, 1)
    if residual > 1.01 * threshold and not _passes_a_weaker_measure(checked, threshold):
        return _flaw(
            recording, checked, "stops-early", _last_measured(checked), max(checked.last_change, residual)
        )
    if threshold > USUAL_THRESHOLD and checked.error > TOO_LOOSE * scale and loop.tests:
        flaw = _flaw(recording, checked, "loose-threshold", threshold, checked.error)
        return replace(flaw, verdict="unfinished" if threshold <= CHOSEN_THRESHOLD else "mistake")
    return None


def _settled_unnoticed(recording: Recording, checked: Checked) -> int | None:
    """The sweep after which the loop's own test should long have ended it, if it ran to its limit instead."""
    exits = recording.exit_sites(checked.loop.site)[0]
    thresholds = [test.threshold for test in checked.loop.tests if test.site in exits]
    if not thresholds or not is_counted(recording, checked):
        return None
    sweeps = checked.replay.table.sweeps
    totals = [np.abs(np.nan_to_num(sweep.after - sweep.before)).sum() for sweep in sweeps]
    # A program may ask for a least number of sweeps too, or test only now and then.
    is_late = totals[len(totals) // 2] < min(thresholds) / 1000 and len(sweeps) > 2 * LEAST_SWEEPS
    return (
        next(s.number for s, total in zip(sweeps, totals, strict=True) if total < min(thresholds))
        if is_late
        else None
    )


def _is_not_kept(checked: Checked) -> bool:
    """Every sweep gives what the first gave, although that is no fixed point."""
    _, *later = checked.replay.table.sweeps
    is_still = bool(later) and not any(sweep.changed.any() for sweep in later)
    return (
        is_still
        and not checked.loop.is_certain
        and largest(checked.residuals) > 1e-6 * largest(checked.values)
    )


def is_counted(recording: Recording, checked: Checked) -> bool:
    """Whether the loop ended because it had made a set number of sweeps."""
    loop, count = checked.loop, checked.replay.table.sweeps[-1].number
    if not loop.is_while:
        return loop.ending == "ran-out"
    is_named = any(recording.has_literal(count + offset) for offset in (0, 1, -1))
    return loop.counts and is_named and (not loop.tests or count > 4)


def too_few_sweeps(recording: Recording, checked: Checked, error: float) -> Flaw:
    """So few sweeps may be just what the exercise asks for."""
    count = checked.replay.table.sweeps[-1].number
    scores = stop_scores(recording, checked, "few-sweeps")
    fault = Fault("stop", "few-sweeps", yours=count, right=error, sweep=count)
    return Flaw(fault, scores, "unfinished", hints=(1000, 10_000))


def _measures_one_cell(checked: Checked) -> bool:
    """Whether the one test is of some cell's change that is not the largest."""
    tests = [test for test in checked.loop.tests if test.measured is not None]
    changes = [np.abs(np.nan_to_num(sweep.after - sweep.before)) for sweep in checked.replay.table.followed]
    if len({test.site for test in checked.loop.tests}) != 1 or not tests or not changes:
        return False
    is_one = [any(np.isclose(change, test.measured or 0).any() for change in changes) for test in tests]
    is_largest = [any(np.isclose(change.max(), test.measured or 0) for change in changes) for test in tests]
    return all(is_one) and not all(is_largest)


def _has_settled(checked: Checked) -> bool:
    thresholds = [test.threshold for test in checked.loop.tests]
    table = checked.replay.table
    if not checked.loop.is_while or len(table.sweeps) < 3:
        return False
    change = largest(np.nan_to_num(table.sweeps[-2].after - table.sweeps[-2].before))
    is_long = table.sweeps[-1].number > SETTLED_FOR_LONG
    return (is_long or not checked.loop.counts) and change < min(thresholds, default=1e-10) / 1000


def _test(checked: Checked) -> Test | None:
    tests = checked.loop.tests[::-1]
    return max(tests, key=lambda test: (test.measured is not None, test.threshold), default=None)


def _last_measured(checked: Checked) -> float | None:
    test = _test(checked)
    is_last = test is not None and test.sweep >= checked.replay.table.sweeps[-1].number
    return test.measured if test and is_last else None


def _passes_a_weaker_measure(checked: Checked, threshold: float) -> bool:
    sweeps, site = checked.replay.table.sweeps, getattr(_test(checked), "site", None)
    measured = [test.measured for test in checked.loop.tests if test.site == site and test.measured]
    changes = [
        (np.nan_to_num(sweep.after - sweep.before), np.nan_to_num(sweep.after))
        for sweep in (*sweeps[:3], sweeps[-1])
    ]
    for measure in _WEAKER_MEASURES if measured and len(sweeps) > 1 else ():
        early = [measure(*change) for change in changes[:-1]]
        if all(np.isclose(early, number).any() for number in measured) and measure(*changes[-1]) <= threshold:
            return checked.error <= TOO_LOOSE * largest(checked.values)
    return False


def _flaw(recording: Recording, checked: Checked, kind: Kind, yours: float | None, right: float) -> Flaw:
    fault = Fault("stop", kind, yours=yours, right=right, sweep=checked.replay.table.sweeps[-1].number)
    hints = {"loose-threshold": (1e-6,), "wrong-horizon": (right,)}.get(kind, ())
    return Flaw(
        fault, stop_scores(recording, checked, kind), hints=hints, progress=(-min(checked.error, 1e300),)
    )


def stop_scores(recording: Recording, checked: Checked, kind: Kind) -> Scores:
    """The lines that ran in the loop without feeding a backup, and most of all those that measure the change."""
    loop, test = checked.loop, _test(checked)
    tests, feeding = recording.exit_sites(loop.site)
    scores = merged(
        flat(loop.ran, 0.55), {loop.site: 0.6}, dict.fromkeys(feeding, 0.75), dict.fromkeys(tests, 0.78)
    )
    count = checked.replay.table.sweeps[-1].number
    if kind in ("few-sweeps", "wrong-horizon"):
        limits = {
            n: 1.0
            for n, site in enumerate(recording.sites)
            if site.number in (count - 1, count, count + 1) and count > 2
        }
        scores = merged(
            scores,
            {loop.site: 0.95},
            {site: 0.97 for site in limits if site in flat(loop.ran | loop.head, 1)},
        )
    elif test and kind == "loose-threshold":
        scores = merged(scores, flat(test.threshold_sites, 0.9, only_data=True), {test.site: 1.0})
    elif test:
        is_measured_well = _measures_well(checked, test)
        measuring = favouring(
            flat(test.measured_sites, 1, only_data=True), recording, {"arithmetic": 1, "call": 1}, 0.9
        )
        if test.measured == 0:  # as between two names for one table
            is_sure = checked.replay.table.is_in_place
            scores = merged(scores, flat(that_ran(recording.aliases, loop.ran), 1.1 if is_sure else 0.85))
        if is_measured_well and kind == "stops-early" and loop.ending == "left":
            scores = merged(scores, dict.fromkeys(_returns_inside(recording, checked, test), 1.08))
        weight = 0.7 if is_measured_well else 1.0
        scores = merged(
            scores,
            {site: score * weight for site, score in measuring.items()},
            {test.site: 1.0 if is_measured_well else 0.8},
            flat(test.threshold_sites, 0.6, only_data=True),
        )
    return off_lines(scores, flat(backup_sites(checked), 1, only_data=True), recording, 0.45)


def _returns_inside(recording: Recording, checked: Checked, test: Test) -> list[int]:
    """A return just after the test may have been indented into the loop."""
    file, line = recording.sites[test.site].place
    ran, is_unmet = flat(checked.loop.ran, 1), (_last_measured(checked) or 0) > test.threshold
    returns = {number: site for number, site in enumerate(recording.sites) if site.kind == "return"}
    return [
        number
        for number, site in returns.items()
        if site.file == file and 0 < site.line - line <= RETURN_WITHIN and (is_unmet or number in ran)
    ]


def _measures_well(checked: Checked, test: Test) -> bool:
    """Whether the number tested is the change of the sweep just made."""
    changes = [
        np.abs(np.nan_to_num(s.after - s.before))
        for s in checked.replay.table.sweeps
        if test.sweep - 1 <= s.number <= test.sweep
    ]
    sizes = [size for change in changes for size in (change.max(), change.sum(), np.linalg.norm(change))]
    return (
        test.measured is not None
        and bool(np.isclose(sizes, test.measured).any())
        and len(checked.replay.table.sweeps) < 2
    ) or (test.measured is not None and bool(np.isclose(sizes[-3:], test.measured).any()))


def backup_sites(checked: Checked) -> int:
    sites = 0
    for form in checked.replay.table.forms.values():
        sites |= form.sites
    for _, read in checked.replay.table.reads:
        sites |= read.sites
    return sites
