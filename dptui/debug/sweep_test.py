"""A unit test of the program's sweep: from random values, does each cell get the right backup?

Random values show a wrong term at once, where the program's own may hide it for many sweeps. The number of wrong
cells also says whether an edit has mended a part of what is wrong.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from dptui.debug.alignment import Alignment, Replay
from dptui.debug.backups import Checked
from dptui.debug.layouts import layouts
from dptui.debug.patch import Patch
from dptui.debug.prover import Version
from dptui.debug.records import Sweep
from dptui.debug.reference import Reference
from dptui.debug.runner import Job, Runner
from dptui.engine.arrays import Floats

RANDOM_STARTS = 7
LEAST_SWEEPS, MOST_SWEEPS = 2, 5
SWEEPS_SECONDS = 0.003  # more sweeps than the least are made only within this time
BASELINE_SECONDS = 2.0
TIE = 1e-4  # of the largest value; programs round their q before they compare them


class Score(NamedTuple):
    """Each as a share of what the unedited program gets wrong."""

    wrong: float  # cells
    broken: float  # cells that were right
    error: float


class _Reading(NamedTuple):
    """One way to take the program's table and its order of work."""

    alignment: Alignment
    order: Floats | None


class SweepTest:
    def __init__(self, base: Version, checked: Checked, skipped: int, has_rounds: bool) -> None:
        self._base, self._checked, self._has_rounds = base, checked, has_rounds
        table = checked.replay.table
        alignments = _alignments(checked, base.findings.details.setting.reference)
        orders = _orders(checked)
        self._readings = [_Reading(each, order) for each in alignments for order in orders]
        self._options: dict[str, Any] = {
            "table": table.name,
            "keys": list(table.keys),
            "skipped": skipped,
            "has_rounds": has_rounds,
            "starts": _starts(checked, alignments)[has_rounds:],
        }
        self._gaps = np.zeros((0, 0))  # of the unedited program, by sweep and cell
        self.seconds = 0.0  # that it takes

    def job(self, patch: Patch, seconds: float) -> Job:
        return Job(
            "sweeps", self._options | self._base.loop_in(patch), patch.texts(), 0, seconds, is_trial=True
        )

    def calibrate(self, runner: Runner) -> bool:
        """Keep the starts that show the fault best. False if none shows it."""
        run = runner.run(self.job(self._base.patch, BASELINE_SECONDS))
        wrong = np.count_nonzero(self._gaps_of(run.recording), axis=1) if run.recording else np.zeros(0)
        if not wrong.any():
            return False
        affordable = int(SWEEPS_SECONDS * len(wrong) / max(run.seconds, 1e-6))
        count = min(max(affordable, LEAST_SWEEPS), MOST_SWEEPS)
        if self._has_rounds:  # each round's policy comes from the round before
            kept = list(range(max(count + 1, int(np.flatnonzero(wrong)[0]) + 1)))
        else:
            # Start 0 is where the program itself went wrong. It comes last, since a program may stop after it.
            best_first = sorted(range(len(wrong)), key=lambda at: (at > 0 or not wrong[at], -wrong[at]))
            kept = best_first[:count][::-1]
        self._options["starts"] = [self._options["starts"][at] for at in kept]
        run = runner.run(self.job(self._base.patch, BASELINE_SECONDS))
        self.seconds, self._gaps = run.seconds, self._gaps_of(run.recording or ())
        return bool(self._gaps.any())

    def score(self, sweeps: tuple[bytes, ...]) -> Score | None:
        """None if the program stopped before the sweeps that show the fault."""
        before = self._gaps[: len(sweeps)]
        if not (count := np.count_nonzero(before)):
            return None
        gaps = self._gaps_of(sweeps[: len(before)])
        wrong, broken = np.count_nonzero(gaps), np.count_nonzero(gaps[before == 0])
        return Score(float(wrong / count), float(broken / count), float(gaps.sum() / before.sum()))

    def _gaps_of(self, data: tuple[bytes, ...]) -> Floats:
        """By sweep, how far each cell is from its backup; 0 where it is right. The best reading counts."""
        sweeps = [Sweep(0, old, new, None) for old, new in (np.frombuffer(e).reshape(2, -1) for e in data)]
        with np.errstate(all="ignore"):
            return min((self._gaps_under(each, sweeps) for each in self._readings), key=np.count_nonzero)

    def _gaps_under(self, reading: _Reading, sweeps: list[Sweep]) -> Floats:
        table = self._checked.replay.table
        replay, reference = Replay(reading.alignment, table), reading.alignment.reference
        # Many programs leave an exit's cell alone, or pay its reward on the way in.
        is_tested = replay.is_checked & (
            reference.open[reading.alignment.states] | ~np.isnan(table.sweeps[-1].after)
        )
        gaps = []
        for at, sweep in enumerate(sweeps):
            if at and self._has_rounds:
                rights = _greedy_backups(replay, sweeps[at - 1], sweep, reading.order)
            else:
                rights = self._backups(replay, sweep, reading.order)
            theirs = reading.alignment.sign * sweep.after
            is_right = reference.close(rights, theirs).any(axis=0) & np.isfinite(theirs)
            gap = np.fmin(np.fmin.reduce(np.abs(rights - theirs)), reference.value_scale)
            gaps.append(np.where(is_tested & ~is_right, gap, 0))
        return np.array(gaps)

    def _backups(self, replay: Replay, sweep: Sweep, order: Floats | None) -> Floats:
        """Rows of cells. A wrong backup can hide which policy is meant, so several may do."""
        checked, reference = self._checked, replay.reference
        q = replay.q(sweep, order, checked.policy)
        rows = [replay.expected(q, checked.policy)]
        if replay.alignment.actions is None:
            rows += [replay.expected(q, each) for each in (None, reference.given_policy, reference.uniform)]
            if self._has_rounds or checked.is_improving:
                rows += list(q[:, replay.alignment.states])
            if reference.gamma == 1 and (sweep.before >= 0).all():  # staying put for nothing does no harm
                rows.append(np.maximum(rows[0], sweep.before))
        return np.array(rows)


def _greedy_backups(replay: Replay, previous: Sweep, sweep: Sweep, order: Floats | None) -> Floats:
    """Rows of cells, under the policies that are greedy for the previous values."""
    reference, alignment = replay.reference, replay.alignment
    if alignment.actions is None:
        greedy = reference.greedy(replay.seen(previous.after), TIE * reference.value_scale)
        q = replay.q(sweep, order)
        rows = [*np.where(greedy, q, np.nan), reference.backed_up(q, reference.model.weights(greedy))]
        return np.array(rows)[:, alignment.states]
    table = np.where(alignment.cells >= 0, alignment.sign * previous.after[alignment.cells], np.nan)
    policy = reference.model.weights(table == alignment.reduced(table, None))
    return replay.expected(replay.q(sweep, order, policy), policy)[None]


def sweep_test(runner: Runner, base: Version) -> SweepTest | None:
    """None unless the program has a loop of sweeps that fails the test."""
    findings = base.findings
    if not (findings.run and findings.fault):
        return None
    group = findings.details.groups[findings.runs.index(findings.run)]
    has_rounds = group.rounds is not None
    is_tested = findings.fault.part in ("model", "backup") or findings.first_wrong or findings.latent
    if not (is_tested or (has_rounds and findings.fault.kind == "not-greedy")):
        return None
    checked = next((each for each in group.checks if each.first_wrong or has_rounds), group.checks[-1])
    if checked.loop.ending == "solved" or checked.replay.table.is_staged:
        return None
    loops = [loop for loop in findings.details.recording.loops if loop.site == checked.loop.site]
    test = SweepTest(base, checked, loops.index(checked.loop) if checked.loop in loops else 0, has_rounds)
    return test if test.calibrate(runner) else None


def _alignments(checked: Checked, given: Reference) -> list[Alignment]:
    """A bug can pass for another layout or a changed number, so the plain problem in the plain layout may do too."""
    own = checked.replay.alignment
    if given.size != own.reference.size or (own.layout == "as-is" and own.reference is given):
        return [own]
    plain = replace(own, reference=given)
    if own.actions is None and own.layout != "as-is":
        name, states = next(layouts(own.keys, given), (own.layout, own.states))
        plain = replace(plain, layout=name, states=states)
    return [own, plain]


def _orders(checked: Checked) -> list[Floats | None]:
    """A wrong copy can make two arrays look like one, and shared rows hide the order of the cells."""
    replay = checked.replay
    order = replay.order(replace(replay.table.sweeps[0], forms=None))
    if order is None:
        return [None]
    is_forwards = (np.diff(order[replay.is_checked]) > 0).all()
    return [order, None] if is_forwards else [order, None, np.arange(len(order), dtype=float)]


def _starts(checked: Checked, alignments: list[Alignment]) -> list[dict[int, float]]:
    """Within the range of the right values, since a right program may count on their sign."""
    replay, reference = checked.replay, checked.replay.reference
    is_free = [each.is_checked & reference.open[each.states] for each in alignments]
    cells = np.flatnonzero(np.all(is_free, axis=0))
    answer = replay.alignment.sign * reference.optimum[reference.open]
    answer = answer[np.isfinite(answer)]
    low, high = answer.min(initial=0), answer.max(initial=0)
    rows = np.random.default_rng(0).uniform(low, high if high > low else low + 1, (RANDOM_STARTS, len(cells)))
    starts = [dict(zip(cells.tolist(), row, strict=True)) for row in rows.tolist()]
    if checked.first_wrong is None:
        return starts
    own = checked.first_wrong.sweep.before
    return [{int(cell): float(own[cell]) for cell in cells if np.isfinite(own[cell])}, *starts]
