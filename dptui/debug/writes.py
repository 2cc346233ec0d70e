"""A program's backups in the subject's terms, each beside the right one."""

from dataclasses import replace

import numpy as np

from dptui.debug.backups import Checked
from dptui.debug.findings import Line, Option, Term, Write
from dptui.debug.recording import Recording
from dptui.debug.records import Read, Sum, Sweep
from dptui.debug.terms import Comparison


class Writer:
    """`earlier` counts the sweeps of the run's earlier evaluations."""

    def __init__(self, recording: Recording, checked: Checked, sweep: Sweep, run: int, earlier: int) -> None:
        self._recording, self._checked, self._sweep = recording, checked, sweep
        self._run, self._earlier = run, earlier
        self._replay, self._alignment = checked.replay, checked.replay.alignment
        self._comparison: Comparison = checked.comparison(sweep)
        self._order = checked.order(sweep)
        self._right = checked.right(sweep)
        self.wrong = checked.wrong_cells(sweep)

    def write(self, cell: int) -> Write:
        alignment, policy = self._alignment, self._checked.policy
        state, yours = int(alignment.states[cell]), float(alignment.sign * self._sweep.after[cell])
        action = None if alignment.actions is None else int(alignment.actions[cell])
        form = self._comparison.forms.get(cell)
        line = None
        if form is None and self._sweep.written[cell] and self._comparison.forms:  # set to a constant
            line = self._recording.sites[self._checked.loop.site].place
        elif form:
            line = (
                self._recording.sites[form.site].place
                if form.site
                else self._recording.line_of(form.sites, "assign")
            )
        write = Write(self._run, self._earlier + self._sweep.number, state, action, line, yours, yours, True)
        reference = self._replay.reference
        if reference.ends[state]:
            write = replace(write, right=float(reference.held[state]), is_right=False)
            return replace(
                write,
                your_options=tuple(self._theirs(part, None, False) for part in self._comparison.sums(cell)),
            )
        if self.wrong[cell]:
            write = replace(write, right=float(self._right[cell]), is_right=False)
        offered = reference.available[:, state] if policy is None else policy[:, state] > 0
        actions = np.flatnonzero(offered).tolist() if action is None else [action]
        pairs = self._comparison.pairs(cell) if form and form.sums else []
        differing = {pair.action for pair in pairs if pair.right and not pair.agrees}
        return replace(
            write,
            your_options=self._your_options(cell),
            right_options=tuple(self._ours(cell, each, not differing & {each, None}) for each in actions),
            policy=None if policy is None or action is not None else tuple(policy[actions, state].tolist()),
        )

    def _your_options(self, cell: int) -> tuple[Option, ...]:
        comparison = self._comparison
        if not comparison.sums(cell):
            return ()
        options = [
            self._theirs(pair.theirs.source, pair.action, pair.agrees)
            for pair in comparison.pairs(cell)
            if pair.theirs
        ]
        # The constant that a running best starts from is shown only if it won.
        stored = self._alignment.sign * self._sweep.after[cell]
        if not any(np.isclose(option.value, stored) for option in options):
            starts = [
                part
                for part in comparison.sums(cell)
                if not part.reads and part.constant == self._sweep.after[cell]
            ]
            options += [self._theirs(part, None, False) for part in starts[:1]]
        return tuple(sorted(options, key=lambda option: (option.action is None, option.action or 0)))

    def _theirs(self, part: Sum, action: int | None, agrees: bool) -> Option:
        terms = tuple(map(self._term, part.reads))
        reward = self._alignment.sign * part.constant
        value = reward + sum(term.weight * term.value for term in terms)
        return Option(value, reward, terms, action, agrees, self._recording.lines(part.sites))

    def _term(self, read: Read) -> Term:
        alignment, cell = self._alignment, read.cells[0]
        state = int(alignment.states[cell])
        is_one = alignment.actions is not None and len(read.cells) == 1 and alignment.actions[cell] >= 0
        action = int(alignment.actions[cell]) if is_one and alignment.actions is not None else None
        first: Line | None = self._recording.line_of(read.sites, "read")
        lines = tuple(dict.fromkeys([*([first] if first else []), *self._recording.lines(read.sites)]))
        return Term(
            state if state >= 0 else None,
            read.weight,
            self._comparison.value_read(read),
            action,
            read.fresh,
            lines,
        )

    def _ours(self, cell: int, action: int, agrees: bool) -> Option:
        reference, state = self._replay.reference, int(self._alignment.states[cell])
        sweep, order = self._sweep, self._order
        is_fresh = np.zeros(len(sweep.after), bool) if order is None else order < order[cell]
        values = self._replay.seen(np.where(is_fresh, sweep.after, sweep.before), self._checked.policy)
        held = np.nan_to_num(self._alignment.values(sweep.before, self._checked.policy))
        fresh_states = set(self._alignment.states[is_fresh & sweep.written].tolist())
        terms = tuple(
            Term(
                following, reference.gamma * chance, float(values[following]), fresh=following in fresh_states
            )
            for following, chance in reference.successors(action, state).items()
            # Their table may hold a prize at an end, and one name cannot stand for both that and 0.
            if not (reference.ends[following] and values[following] == 0 and held[following])
        )
        reward = float(reference.model.rewards[action, state])
        return Option(reward + sum(term.weight * term.value for term in terms), reward, terms, action, agrees)
