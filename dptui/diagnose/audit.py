"""Which states of a printed table break the Bellman equation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from dptui.diagnose.parse import Table
from dptui.engine.arrays import Floats, Mask, Weights
from dptui.engine.model import Model
from dptui.engine.terms import END, Terms
from dptui.engine.worked import Worked, lookahead
from dptui.scenario.scenario import Scenario

STANDS_OUT = 80  # a state this many times further off than most is a suspect, and those others are not


def q_as_read(model: Model, terms: Terms, old: Floats, new: Floats, fresh: Mask) -> Floats:
    """q as an in-place sweep from `old` to `new` computed it, where the `fresh` terms read new values."""
    read = np.where(terms.next == END, 0, np.where(fresh, new[terms.next], old[terms.next]))
    future = terms.total(terms.probability * read, model.available.shape)
    return np.where(model.available, model.rewards + model.gamma * future, model.worst)


@dataclass(frozen=True, eq=False)
class Audit:
    """One printed table held against one backup of the table before it, or of itself."""

    scenario: Scenario
    before: Table
    after: Table
    is_history: bool = False
    in_place: bool = False

    @property
    def policy(self) -> Weights | None:
        """The policy that the backup follows; None where it takes the best action."""
        plan = self.scenario.plan
        return None if plan.method.optimizes else plan.start.pi

    def _filled(self, table: Table) -> Floats:
        model = self.scenario.plan.model
        return np.where(table.present, table.numbers, np.where(model.acting, np.nan, model.held))

    @cached_property
    def read(self) -> Floats:
        """The values that the backups read; NaN where one was not printed."""
        return self._filled(self.before)

    def worked(self, state: int) -> Worked:
        newest = self._filled(self.after) if self.in_place else None
        return lookahead(self.scenario.plan, self.read, state, self.policy, newest)

    @cached_property
    def q(self) -> Floats:
        plan = self.scenario.plan
        if self.in_place:
            terms = plan.model.terms()
            fresh = plan.rank[terms.next] < plan.rank[terms.state]
            return q_as_read(plan.model, terms, self.read, self._filled(self.after), fresh)
        return plan.q(np.nan_to_num(self.read))

    @cached_property
    def residual(self) -> Floats:
        """The printed value minus the backup; 0 where a value that it needs was not printed."""
        plan = self.scenario.plan
        model, backed = plan.model, plan.state_values(self.q, self.policy)
        if (unknown := np.isnan(self.read) & model.acting).any():
            reads_unknown = plan.q(np.where(unknown, 1.0, np.nan_to_num(self.read))) != self.q
            backed[reads_unknown.any(axis=0)] = np.nan
        return np.nan_to_num(self.after.numbers - backed)

    @cached_property
    def tolerance(self) -> float:
        """Rounding, and the small change that is left everywhere when a run stops at theta."""
        rounding = 0.505 * (self.before.coarsest + self.after.coarsest) + 1e-12 * self.after.size
        left = np.abs(self.residual[self.after.present])
        if not ((left % 1).any() or (self.after.numbers[self.after.present] % 1).any()):
            return min(rounding, 0.5)  # whole numbers that back up to whole numbers were not rounded
        typical = 0.0 if self.is_history or not len(left) else float(np.quantile(left, 0.6))
        return max(rounding, 4 * typical if STANDS_OUT * typical < left.max(initial=0) else 0)

    @cached_property
    def broken(self) -> Mask:
        return np.asarray(np.abs(self.residual) > self.tolerance)

    @property
    def suspects(self) -> list[int]:
        worst_first = np.argsort(-np.abs(self.residual), kind="stable")
        return [int(state) for state in worst_first[self.broken[worst_first]]]

    @property
    def disorder(self) -> float:
        """Small for one large error, and large for many small ones."""
        return float(np.sqrt(np.abs(self.residual) + self.after.coarsest).mean())


def first_wrong_sweep(scenario: Scenario, tables: Sequence[Table]) -> Audit | None:
    """In tables that are one sweep apart. Of two arrays and one, the way that holds for longer is assumed."""
    start, steps = scenario.plan.start.values, [table.caption.step for table in tables]
    is_labelled = steps[:2] in ([0, 1], [1, 2])
    if len(tables) < 2 or not (is_labelled or steps[0] is None):
        return None
    begun = tables if tables[0].prints(start) else [Table(start, np.zeros(len(start))), *tables]
    wrong = []
    for in_place in (False, True):
        for at, (before, after) in enumerate(pairwise(begun)):
            if before.caption.step is not None and after.caption.step != before.caption.step + 1:
                break
            audit = Audit(scenario, before, after, True, in_place)
            if audit.broken.any():
                # Without labels, only sweeps that were right so far show that the tables are one sweep apart.
                wrong += [(at, -audit.broken.sum(), audit)] if is_labelled or at else []
                break
    return max(wrong, key=lambda entry: entry[:2])[2] if wrong else None
