"""A unit test of the program's sweep: from random values, does each cell get the right backup?

Random values show a wrong term at once, where the program's own may hide it for many sweeps. The number of wrong
cells also says whether an edit has mended a part of what is wrong.
"""

from typing import Any, NamedTuple

import numpy as np

from dptui.debug.alignment import Replay
from dptui.debug.backups import Checked
from dptui.debug.patch import Patch
from dptui.debug.prover import Version
from dptui.debug.recording import Sweep
from dptui.debug.runner import Job, Runner
from dptui.engine.arrays import Floats, Mask

RANDOM_STARTS = 7
LEAST_SWEEPS, MOST_SWEEPS = 2, 5
SWEEPS_SECONDS = 0.003  # more sweeps than the least are made only within this time
BASELINE_SECONDS = 2.0


class Score(NamedTuple):
    """Each as a share of what the unedited program gets wrong."""

    wrong: float  # cells
    broken: float  # cells that were right
    error: float


class SweepTest:
    def __init__(self, base: Version, checked: Checked, skipped: int) -> None:
        assert base.findings.run
        self._base, self._checked, self._loop = base, checked, base.findings.run.loop
        table = checked.replay.table
        self._options: dict[str, Any] = {"table": table.name, "keys": list(table.keys), "skipped": skipped}
        self._options["starts"] = _starts(checked)
        self._gaps = np.zeros((0, 0))  # of the unedited program, by sweep and cell
        self.seconds = 0.0  # that it takes
        self.unchanged: tuple[bytes, ...] = ()

    def job(self, patch: Patch, seconds: float) -> Job:
        file, line = self._loop
        original = self._base.patch.original_line(file, line)
        lines = [number for number, (each, _) in enumerate(patch.lines(file), 1) if each == original]
        options = {**self._options, "file": file, "lines": lines}
        return Job("sweeps", options, patch.texts(), 0, seconds, is_trial=True)

    def calibrate(self, runner: Runner) -> bool:
        """Keep the starts that show the fault best. False if none shows it."""
        run = runner.run(self.job(self._base.patch, BASELINE_SECONDS))
        wrong = [np.count_nonzero(self._gaps_of(sweep)) for sweep in run.recording or ()]
        if not any(wrong):
            return False
        affordable = int(SWEEPS_SECONDS * len(wrong) / max(run.seconds, 1e-6))
        # The first start is the one from which the program itself went wrong.
        order = sorted(range(len(wrong)), key=lambda at: (at > 0 or not wrong[at], -wrong[at]))
        kept = order[: min(max(affordable, LEAST_SWEEPS), MOST_SWEEPS)]
        # It comes last, since a program may stop after it.
        self._options["starts"] = [self._options["starts"][at] for at in kept[::-1]]
        run = runner.run(self.job(self._base.patch, BASELINE_SECONDS))
        self.unchanged, self.seconds = run.recording or (), run.seconds
        self._gaps = np.array([self._gaps_of(sweep) for sweep in self.unchanged])
        return bool(self._gaps.any())

    def score(self, sweeps: tuple[bytes, ...]) -> Score:
        gaps = np.array([self._gaps_of(sweep) for sweep in sweeps[: len(self._gaps)]])
        before = self._gaps[: len(gaps)]
        count = np.count_nonzero(before) or 0.5
        return Score(
            float(np.count_nonzero(gaps) / count),
            float(np.count_nonzero(gaps[before == 0]) / count),
            float(gaps.sum() / (before.sum() or 1)),
        )

    def _gaps_of(self, data: bytes) -> Floats:
        """How far each checked cell is from its backup; 0 where it is right."""
        checked, reference = self._checked, self._checked.replay.reference
        before, after = np.frombuffer(data).reshape(2, -1)
        sweep = Sweep(0, before, after, None)
        replay = Replay(checked.replay.alignment, checked.replay.table)  # each keeps the q that it has made
        theirs = replay.alignment.sign * after
        with np.errstate(all="ignore"):
            rights = self._rights(replay, sweep)
            gaps = np.nan_to_num(np.abs(rights - theirs).min(axis=0), nan=np.inf)
            is_right = reference.close(rights, theirs).any(axis=0)
        return np.where(is_right, 0, np.minimum(gaps, reference.value_scale))[_tested(checked)]

    def _rights(self, replay: Replay, sweep: Sweep) -> Floats:
        """Rows of cells. A wrong backup can hide which policy is meant, so several may do."""
        checked, reference = self._checked, replay.reference
        q = replay.q(sweep, checked.replay.order(sweep), checked.policy)
        rows = [replay.expected(q, checked.policy)]
        if replay.alignment.actions is None:
            rows += [
                replay.expected(q, policy) for policy in (None, reference.given_policy, reference.uniform)
            ]
            if checked.loop.around is not None or checked.is_improving:
                rows += list(q[:, replay.alignment.states])
            if reference.gamma == 1 and (sweep.before >= 0).all():  # staying put for nothing does no harm
                rows.append(np.maximum(rows[0], sweep.before))
        return np.array(rows)


def sweep_test(runner: Runner, base: Version) -> SweepTest | None:
    """None unless the program has a loop of sweeps that fails the test."""
    findings = base.findings
    if not (findings.run and findings.fault):
        return None
    if findings.first_wrong is None and findings.fault.part not in ("model", "backup"):
        return None
    group = findings.details.groups[findings.runs.index(findings.run)]
    checked = next((each for each in group.checks if each.first_wrong), group.checks[-1])
    if checked.loop.ending == "solved" or checked.replay.table.is_staged:
        return None
    loops = [loop for loop in findings.details.recording.loops if loop.site == checked.loop.site]
    test = SweepTest(base, checked, loops.index(checked.loop) if checked.loop in loops else 0)
    return test if test.calibrate(runner) else None


def _tested(checked: Checked) -> Mask:
    """Many programs leave an exit's cell alone, or pay its reward on the way in."""
    replay = checked.replay
    is_open = replay.reference.open[replay.alignment.states]
    return np.asarray(replay.is_checked & (is_open | ~np.isnan(replay.table.sweeps[-1].after)))


def _starts(checked: Checked) -> list[dict[int, float]]:
    """Within the range of the right values, since a right program may count on their sign."""
    replay, reference = checked.replay, checked.replay.reference
    cells = np.flatnonzero(replay.is_checked & reference.open[replay.alignment.states])
    answer = replay.alignment.sign * reference.optimum[reference.open]
    answer = answer[np.isfinite(answer)]
    low, high = answer.min(initial=0), answer.max(initial=0)
    rows = np.random.default_rng(0).uniform(low, high if high > low else low + 1, (RANDOM_STARTS, len(cells)))
    starts = [dict(zip(cells.tolist(), row, strict=True)) for row in rows.tolist()]
    if checked.first_wrong is None:
        return starts
    own = checked.first_wrong.sweep.before
    return [{int(cell): float(own[cell]) for cell in cells if np.isfinite(own[cell])}, *starts]
