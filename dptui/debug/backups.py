"""Checks every backup of one loop, and works out which policy it follows, if any."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dptui.debug.alignment import Replay
from dptui.debug.records import Loop, Sweep
from dptui.debug.terms import Comparison, Linear
from dptui.engine.arrays import Floats, Mask

SWEEPS_FOR_POLICY = 12
NEARLY_OPTIMAL = 0.01
ROUNDED_DECIMALS = 4  # values stored to this many decimals count as exact


@dataclass(frozen=True, eq=False)
class Wrong:
    sweep: Sweep
    cell: int
    position: int  # among the sweep's cells, in the order of writing


@dataclass(frozen=True, eq=False)
class Checked:
    loop: Loop
    replay: Replay
    policy: Floats | None  # [action, state]; None where the best action is taken
    fitting: Mask | None = None  # the actions that would give the same numbers as the policy's
    is_improving: bool = False  # the policy changes from sweep to sweep, so a cell may follow any action

    @cached_property
    def values(self) -> Floats:
        """The last ones, by state, with the scenario's own where the program keeps none."""
        return self.replay.seen(self.replay.table.sweeps[-1].after, self.policy)

    @cached_property
    def error(self) -> float:
        """How far the last values are from the exact ones."""
        reference = self.replay.reference
        return self.distance(reference.optimum if self.policy is None else reference.exact(self.policy))

    def distance(self, values: Floats) -> float:
        return float(
            np.nan_to_num(np.abs(self.values - values), nan=np.inf)[self.replay.reference.matters].max(
                initial=0
            )
        )

    @cached_property
    def last_change(self) -> float:
        last = self.replay.table.sweeps[-1]
        return float(np.nan_to_num(np.abs(last.after - last.before))[self.replay.is_checked].max(initial=0))

    @cached_property
    def residuals(self) -> Floats:
        """What one more sweep would add to each checked cell."""
        replay, last = self.replay, self.replay.table.sweeps[-1].after
        right = replay.expected(replay.q(Sweep(0, last, last, None), None, self.policy), self.policy)
        return np.nan_to_num(right - replay.alignment.sign * last)[replay.is_checked]

    def comparison(self, sweep: Sweep | None = None) -> Comparison:
        """By default, of the last sweep that was followed."""
        table = self.replay.table
        sweep = sweep or (table.followed or table.sweeps)[-1]
        if sweep not in self._comparisons:
            self._comparisons[sweep] = Comparison(self.replay, sweep, self.policy)
        return self._comparisons[sweep]

    @cached_property
    def _comparisons(self) -> dict[Sweep, Comparison]:
        return {}

    @cached_property
    def latent(self) -> int:
        """How many of their sums differ from the model's, whether or not a value shows it."""
        pairs = [] if self.is_improving else self.comparison().all_pairs()
        return sum(not pair.agrees and not self.has_other_actions[pair.cell] for pair in pairs)

    def right(self, sweep: Sweep) -> Floats:
        """By cell."""
        return self.replay.expected(self.replay.q(sweep, self.order(sweep), self.policy), self.policy)

    def order(self, sweep: Sweep) -> Floats | None:
        if self.replay.table.forms:
            return self.replay.order(sweep)
        return max(self.replay.orders(sweep), key=lambda order: self._agrees(sweep, order).sum())

    def _agrees(self, sweep: Sweep, order: Floats | None) -> Mask:
        replay, reference = self.replay, self.replay.reference
        q, theirs = replay.q(sweep, order, self.policy), replay.alignment.sign * sweep.after
        if self.is_improving:
            q = np.vstack([q, reference.backed_up(q, reference.uniform)])
            return np.asarray(reference.close(q[:, replay.alignment.states], theirs).any(axis=0))
        right = replay.expected(q, self.policy)
        return reference.close(right, theirs) | (np.abs(right - theirs) <= self._rounding)

    @cached_property
    def _rounding(self) -> float:
        last = np.nan_to_num(self.replay.table.sweeps[-1].after)
        is_rounded = any(
            np.array_equal(last, last.round(digits)) for digits in (ROUNDED_DECIMALS, ROUNDED_DECIMALS + 1)
        )
        return 0.51 * 10**-ROUNDED_DECIMALS if is_rounded else 0.0

    def wrong_cells(self, sweep: Sweep) -> Mask:
        replay, table = self.replay, self.replay.table
        # A sweep may leave some states for later. If it leaves them for good, they are wrong from the start.
        is_complete = sweep is not table.sweeps[-1] or self.loop.ending not in ("crashed", "cut")
        is_like_the_first = (
            sweep.forms is None and is_complete and self._writes_all and sweep is not table.sweeps[-1]
        )
        wrong = replay.is_checked & (sweep.written | (~table.written & is_complete) | is_like_the_first)
        wrong &= ~(np.isnan(sweep.after) & ~sweep.written & ~replay.reference.open[replay.alignment.states])
        for order in replay.orders(sweep):
            wrong &= ~self._agrees(sweep, order)
            if not wrong.any():
                return wrong
        if self._order_is_unknown(sweep):
            wrong &= ~self._within_bounds(sweep)
        return wrong & ~self.has_other_actions

    @cached_property
    def has_other_actions(self) -> Mask:
        """Cells that take the best of more or fewer actions than the model's, in a way that keeps the answer."""
        found = np.zeros(len(self.replay.is_checked), bool)
        reference = self.replay.reference
        if self.policy is None and self.replay.alignment.actions is None and not reference.plan.horizon:
            comparison = self.comparison()
            found[[cell for cell in comparison.cells() if comparison.differs_harmlessly(cell)]] = True
        return found

    @cached_property
    def _writes_all(self) -> bool:
        """Whether the sweeps that were followed back up every state. If so, the others do, even to no change."""
        table = self.replay.table
        wanted = self.replay.is_checked & self.replay.reference.open[self.replay.alignment.states]
        return bool(table.followed) and all(sweep.written[wanted].all() for sweep in table.followed)

    def _order_is_unknown(self, sweep: Sweep) -> bool:
        replay, table = self.replay, self.replay.table
        if replay.reference.plan.horizon:
            return False
        if table.is_in_place and (sweep.changed & replay.reference.exits[replay.alignment.states]).any():
            return True
        return not table.forms or (not sweep.forms and self._is_shuffled)

    @cached_property
    def _is_shuffled(self) -> bool:
        table = self.replay.table
        orders = {
            tuple(sorted(forms, key=lambda c: forms[c].time)) for s in table.followed if (forms := s.forms)
        }
        return table.is_in_place and (
            len(orders) > 1 or (len(table.followed) == 1 and not _is_monotonic(*orders))
        )

    def _within_bounds(self, sweep: Sweep) -> Mask:
        """In any order, each value read is the old one or the new one."""
        replay = self.replay
        low, high = np.sort(
            [
                replay.expected(replay.q(Sweep(0, side, side, None), None, self.policy), self.policy)
                for side in (np.fmin(sweep.before, sweep.after), np.fmax(sweep.before, sweep.after))
            ],
            axis=0,
        )
        theirs = replay.alignment.sign * sweep.after
        return replay.reference.close(np.clip(theirs, low, high), theirs)

    @cached_property
    def first_wrong(self) -> Wrong | None:
        for sweep in self.replay.table.sweeps:
            if not np.abs(np.nan_to_num(sweep.before[self.replay.is_checked])).max(initial=0) < 1e150:
                break
            wrong = self.wrong_cells(sweep)
            if wrong.any():
                cells = self.in_order(sweep)
                position = int(wrong[cells].argmax())
                return Wrong(sweep, cells[position], position)
        return None

    def in_order(self, sweep: Sweep) -> list[int]:
        forms = sweep.forms or self.replay.table.forms
        return sorted(range(len(sweep.after)), key=lambda cell: forms[cell].time if cell in forms else np.inf)

    def share_right(self) -> float:
        sweeps = _spread(self.replay.table.sweeps)
        return 1 - float(np.mean([self.wrong_cells(sweep)[self.replay.is_checked] for sweep in sweeps]))


def _is_monotonic(cells: tuple[int, ...]) -> bool:
    return list(cells) in (sorted(cells), sorted(cells, reverse=True))


def _spread(sweeps: tuple[Sweep, ...]) -> tuple[Sweep, ...]:
    return (
        sweeps
        if len(sweeps) <= SWEEPS_FOR_POLICY
        else (*sweeps[:6], *sweeps[6 :: len(sweeps) // 5], sweeps[-1])
    )


def check(loop: Loop, replay: Replay, takes_best: bool | None) -> Checked:
    """`takes_best` is True or False if the algorithm is known, and None to go by what the program does."""
    reference, table = replay.reference, replay.table
    best = Checked(loop, replay, None)
    is_v = replay.alignment.actions is None
    if takes_best or (takes_best is None and table.chooses and (is_v or _reads_best(replay))):
        return best
    if takes_best is None and reference.plan.horizon and table.looks_up:
        return best
    given = [Checked(loop, replay, policy) for policy in (reference.given_policy, reference.uniform)]
    if takes_best is None and not table.reads and loop.around is None and reference.plan.method.optimizes:
        # Nothing shows a policy of its own, and a maximum that leaves out a move would fit one.
        return next(
            (each for each in (*given, best) if each.first_wrong is None), min(best, *given, key=_share_wrong)
        )
    own = _own_policy(loop, replay) if is_v else _own_q_policy(loop, replay)
    is_in_rounds = loop.around is not None
    candidates = [own, *given] if is_in_rounds else [*given, own]
    if takes_best is None:
        # Value iteration may look up the q of an argmax, which is no different in form from an evaluation.
        candidates.insert(len(candidates) if is_in_rounds and table.forms else 2, best)
    for candidate in candidates:
        if candidate.first_wrong is None:
            return candidate
    improving = Checked(loop, replay, None, is_improving=True)
    if is_v and improving.error < NEARLY_OPTIMAL * reference.value_scale and improving.first_wrong is None:
        return improving
    if not is_v and not is_in_rounds:
        averages = len(table.reads) > len(reference.pair) * 1.5
        return given[-1] if averages or not reference.plan.method.optimizes else best
    if not is_in_rounds and own.policy is not None and not np.isin(own.policy, (0, 1)).all():
        candidates.remove(own)  # a wrong move can pass for a change in the chances of the actions
    if is_in_rounds and table.forms and best in candidates and loop.decides:
        candidates.remove(best)
    if table.looks_up and not is_in_rounds and takes_best is None:
        return best
    return min(candidates, key=_misfit)


def _share_wrong(checked: Checked) -> float:
    return 1 - checked.share_right()


def _reads_best(replay: Replay) -> bool:
    return any(len(read.cells) > 1 for _, read in replay.table.reads)


def _misfit(checked: Checked) -> float:
    """How far a wrong loop is from following this policy."""
    replay = checked.replay
    if not replay.table.followed or checked.policy is None:
        return 1 - checked.share_right() + (0.5 if replay.table.followed else 0)
    comparison = checked.comparison()
    gaps = [
        _unlikeness(pair.theirs, pair.right) for pair in comparison.all_pairs() if pair.theirs and pair.right
    ]
    return float(np.mean(gaps or [1])) + (1 - checked.share_right()) / 10


def _unlikeness(theirs: Linear, right: Linear) -> float:
    """Mostly by which states are read, since a wrong discount or reward changes every weight alike."""
    states = theirs.weights.keys() | right.weights.keys()
    return (
        len(theirs.weights.keys() ^ right.weights.keys()) / (len(states) or 1)
        + min(theirs.distance(right), 2) / 10
    )


def _own_policy(loop: Loop, replay: Replay) -> Checked:
    """In each state: the action that gives the program's numbers, or a mixture that does, or the nearest action."""
    reference, alignment, table = replay.reference, replay.alignment, replay.table
    sweeps = _spread(table.sweeps)
    q = np.array([replay.q(sweep, _order_of_an_action(replay, sweep)) for sweep in sweeps])
    theirs = np.array([alignment.values(sweep.after) for sweep in sweeps])
    misses = (~reference.close(q, theirs[:, None])).sum(axis=0)
    fitting = reference.available & (misses == 0)
    costs = np.where(reference.available, misses / len(sweeps) / 100, np.inf)
    comparison = Comparison(replay, (table.followed or table.sweeps)[-1], None)
    mixtures = {}
    for cell in comparison.cells():
        state, (option, *others) = int(alignment.states[cell]), comparison.theirs(cell)
        rights = comparison.rights(cell)
        exact = [action for action, right in rights.items() if option.equals(right)]
        if exact and not others and fitting[exact, state].any():
            fitting[:, state] &= np.isin(np.arange(reference.actions), exact)  # type: ignore[arg-type]
        elif not others and (shares := _mixture(option, list(rights.values()))) is not None:
            mixtures[state] = shares
        costs[list(rights), state] += [_unlikeness(option, right) for right in rights.values()]  # type: ignore[index]
    # Of several actions that give the same numbers so far, the last values are a fixed point of the true one.
    last = replay.seen(table.sweeps[-1].after)
    gaps = np.where(fitting, np.nan_to_num(np.abs(reference.q(last) - last)), np.inf)
    chosen = np.where(fitting.any(axis=0), gaps.argmin(axis=0), costs.argmin(axis=0))
    policy = np.zeros(reference.available.shape)
    policy[chosen, np.arange(reference.size)] = 1
    averages = np.array([reference.backed_up(one, reference.uniform) for one in q])
    is_uniform = np.asarray(reference.close(averages, theirs).all(axis=0))
    policy = np.where(is_uniform & ~fitting.any(axis=0), reference.uniform, policy * reference.available)
    for state, shares in mixtures.items():
        if not is_uniform[state] or fitting[:, state].any():
            policy[reference.available[:, state], state] = shares
            fitting[:, state] = False
    return Checked(loop, replay, policy, fitting)


def _order_of_an_action(replay: Replay, sweep: Sweep) -> Floats | None:
    """For a loop that was not followed: the order under which most cells hold the q of some action."""
    if replay.table.forms:
        return replay.order(sweep)
    theirs = replay.alignment.values(sweep.after)
    best, most = None, -1
    for order in replay.orders(sweep):
        agrees = replay.reference.close(replay.q(sweep, order), theirs).any(axis=0)
        count = int(np.count_nonzero(agrees & replay.reference.open))
        if count > most:
            best, most = order, count
        if count == replay.reference.open.sum():
            break
    return best


def _mixture(option: Linear, rights: list[Linear]) -> Floats | None:
    """The chance of each action, if their sum is an average of the actions' sums."""
    states = sorted({state for right in (option, *rights) for state in right.weights})
    rows = np.array(
        [[1, part.constant, *(part.weights.get(state, 0) for state in states)] for part in (option, *rights)]
    )
    if not np.isfinite(rows).all():
        return None
    shares = np.linalg.lstsq(rows[1:].T, rows[0], rcond=1e-9)[0]
    if shares.min() < -1e-7 or np.abs(shares @ rows[1:] - rows[0]).max() > 1e-6:
        return None
    return np.where(shares > 1e-7, shares, 0)


def _own_q_policy(loop: Loop, replay: Replay) -> Checked:
    """A Q backup shows the policy of the next state, in how it weights that state's cells."""
    reference, alignment = replay.reference, replay.alignment
    assert alignment.actions is not None
    weights = np.zeros(reference.available.shape)
    for _, read in replay.table.reads:
        if len(read.cells) == 1 and alignment.is_used[cell := read.cells[0]]:
            weights[alignment.actions[cell], alignment.states[cell]] += abs(read.weight)
    totals = weights.sum(axis=0)
    return Checked(
        loop, replay, np.where(totals > 0, weights / np.where(totals > 0, totals, 1), reference.uniform)
    )
