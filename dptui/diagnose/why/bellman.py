"""What the Bellman equation says about two printed tables, whatever the program did between them."""

from functools import cached_property
from itertools import product

import numpy as np

from dptui.diagnose.audit import q_as_read
from dptui.diagnose.parse import Table
from dptui.diagnose.why.reference import Reference
from dptui.engine.arrays import Floats, Mask, largest
from dptui.engine.sweeps import Synchronous
from dptui.engine.terms import Terms

MOST_SPLIT_ACTIONS = 5  # with more, a policy is taken to use one action or all that tie
MOST_SUCCESSORS = 6  # of a state, to try each as read before and after its own backup
WIDENINGS = (1, 4, 20, 300)  # sweeps by which the bounds are widened, for as long as a table lies outside


def is_usable(table: Table) -> bool:
    """Whether it has no blank, nan or inf."""
    return table.prints(np.nan_to_num(table.numbers))


class Bellman:
    """Costs are negated here, so that more is always better."""

    def __init__(self, reference: Reference) -> None:
        self._reference, self._model = reference, reference.plan.target.maximizing
        self._backup = Synchronous(self._model)

    def _values(self, table: Table) -> Floats:
        return self._reference.plan.model.sign * np.nan_to_num(self._reference.filled(table))

    def greedy(self, table: Table) -> Mask:
        q = self._backup.q(self._values(table))
        return np.asarray(
            self._model.available & (q >= q.max(axis=0) - 2 * table.coarsest - self._reference.theta)
        )

    def is_one_sweep(self, before: Table, table: Table) -> bool:
        """In any order of states: each backup read either the old or the new value of each successor."""
        if not (before.is_whole and table.is_whole and is_usable(table)):
            return False
        old, new = self._values(before), self._values(table)
        rounding = (before.coarsest + table.coarsest) * 0.501 + 1e-12 * table.size
        low, high = (self._backup(bound(old, new))[0] for bound in (np.fmin, np.fmax))
        if ((new < low - rounding) | (new > high + rounding)).any():
            return False
        fits = ~self._model.acting | (np.abs(self._backup(old)[0] - new) <= rounding)
        if not (fits.all() or self._reference.plan.horizon):
            for fresh in self._ways_to_read:
                self._reference.budget.spend(5 * self._reference.step_cost)
                fits |= (
                    np.abs(q_as_read(self._model, self._terms, old, new, fresh).max(axis=0) - new) <= rounding
                )
                if fits.all():
                    break
        return bool(fits.all())

    @cached_property
    def _terms(self) -> Terms:
        return self._model.terms()

    @cached_property
    def _ways_to_read(self) -> list[Mask]:
        """Which terms read a new value: in a sweep forward, backward and, with few successors, in any order."""
        state, successor, width = self._terms.state.astype(np.int64), self._terms.next, self._model.size + 1
        links, link = np.unique(state * width + successor + 1, return_inverse=True)
        place = link - np.searchsorted(links // width, state)  # among its state's successors
        subsets = range(2 ** (place.max() + 1) if place.max() < MOST_SUCCESSORS else 0)
        any_order = ((subset >> place & 1 == 1) & (successor != state) for subset in subsets)
        return [successor < state, successor > state, *any_order]

    def is_some_policys_value(self, table: Table, before: Table | None = None) -> bool:
        """Of the scenario's policy, the uniform one, or one that takes one action or splits among those that tie.

        They tie for the values `before`. Without those, any actions may.
        """
        plan, model = self._reference.plan, self._model
        if plan.horizon or not (table.is_whole and is_usable(table)):
            return False
        values, tied = self._values(table), self.greedy(before) if before else model.available
        q = np.where(model.available, self._backup.q(values), 0)
        splits = np.array(
            list(product((0, 1), repeat=len(q))) if len(q) <= MOST_SPLIT_ACTIONS else [[1] * len(q)]
        )
        # Each entry holds the backups that a state may choose from.
        options = [np.vstack([np.where(model.available, q, np.nan), splits @ (q * tied) / (splits @ tied)])]
        for policy in (
            (model.available, plan.initial_policy, plan.initial_weights) if plan.method.optimizes else ()
        ):
            options += [] if policy is None else [(model.weights(policy) * q).sum(axis=0)[None]]
        slack = self._reference.theta + table.coarsest
        return any((np.abs(backups - values) <= slack).any(axis=0)[model.acting].all() for backups in options)

    def improves(self, before: Table, table: Table) -> bool:
        """Once a policy's values are improved on, each is at least their backup. They may also be repeated."""
        old, new = self._values(before), self._values(table)
        slack = self._reference.evaluation_error + max(before.coarsest, table.coarsest)
        return largest(new - old) <= slack or not (self._backup(old)[0] - new > slack).any()

    def keeps_direction(self, before: Table, table: Table, ways: tuple[int, ...] = (1, -1)) -> bool:
        """If no backup would lower a value, none ever will; and likewise for raising one."""
        old, new = (self._backup(values)[0] - values for values in map(self._values, (before, table)))
        rounding = before.coarsest + table.coarsest
        return not any((way * old).min() >= -rounding and (way * new).min() < -4 * rounding for way in ways)

    def can_reach(self, before: Table, table: Table, sweeps: int, followed: Mask | None = None) -> bool:
        """Whether backups in some order, so many times over at least, could lead from one table to the other.

        A backup is monotone. So once the bounds are so wide that no backup leaves them, each sweep narrows them
        by one backup. With `followed`, a backup may take any of those actions, and a state may be passed over.
        """
        acting, old, new = self._model.acting, self._values(before), self._values(table)

        def highest(values: Floats) -> Floats:
            return self._backup(values)[0]

        def lowest(values: Floats) -> Floats:
            if followed is None:
                return highest(values)
            return np.where(acting, np.where(followed, self._backup.q(values), np.inf).min(axis=0), values)

        low, high = old - before.coarsest * acting, old + before.coarsest * acting
        for widenings in WIDENINGS:
            self._reference.budget.spend(4 * (widenings + sweeps) * self._reference.step_cost)
            for _ in range(widenings):
                low, high = np.fmin(low, lowest(low)), np.fmax(high, highest(high))
            floor, ceiling = low, high
            for _ in range(min(sweeps, WIDENINGS[-1])):
                floor, ceiling = lowest(floor), highest(ceiling)
            is_outside = (new < floor - table.rounding) | (new > ceiling + table.rounding)
            if not (is_outside & ((new != old) | (followed is None))).any():
                return True
        return False
