"""The model of an author's own problem, read from the terms of their backups."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from dptui.debug.recording import Recording
from dptui.debug.records import Key, Loop, Read, Sum, Table
from dptui.debug.terms import SAME, SENTINEL, same

END = "end"


class Action(NamedTuple):
    """One of their sums. Its reads are of `table`'s cells."""

    table: Table
    sum: Sum

    @property
    def total(self) -> float:
        """The discount times the sum of the chances."""
        return sum(read.weight for read in self.sum.reads)

    @property
    def weights(self) -> dict[Key, float]:
        weights: dict[Key, float] = defaultdict(float)
        for read in self.sum.reads:
            weights[self.table.keys[read.cells[0]]] += read.weight
        return weights

    @property
    def signature(self) -> tuple[Any, ...]:
        weights = frozenset((key, round(weight, 9)) for key, weight in self.weights.items())
        return round(self.sum.constant, 9), weights


class OwnModel:
    def __init__(self, recording: Recording, tables: Sequence[Table]) -> None:
        self._recording, self.table = recording, tables[-1]
        self._parts = _state_parts(self.table)
        self.states = list(dict.fromkeys(map(self.name, self.table.keys)))
        self.actions: dict[str, dict[str, Action]] = {}  # by state, then by name
        for table in tables[-1:] if self.table.chooses else tables:
            for cell, form in table.forms.items():
                self._add(table, cell, form.sums or ())
        for cell in np.flatnonzero(self.table.written).tolist():  # those that are set to a constant
            only = Action(self.table, Sum(float(self.table.sweeps[-1].after[cell]), 0, ()))
            self.actions.setdefault(self.name(self.table.keys[cell]), {"exit": only})

    def name(self, key: Key) -> str:
        return ",".join(map(str, key[self._parts]))

    def all_actions(self) -> Iterator[tuple[str, Action]]:
        return ((state, action) for state, actions in self.actions.items() for action in actions.values())

    def _add(self, table: Table, cell: int, sums: Sequence[Sum]) -> None:
        key = table.keys[cell]
        actions = self.actions.setdefault(self.name(key), {})
        if self._parts != slice(None):
            label = key[self._parts.stop :] if self._parts.stop else key[: self._parts.start]
            actions[",".join(map(str, label))] = Action(table, sums[0])
            return
        if len(sums) > 1 and _is_a_start(self._recording, table, sums[0]):
            sums = sums[1:]
        known = {action.signature for action in actions.values()}
        for part in (part for each in sums for part in each.separated()):
            if table.chooses or Action(table, part).signature not in known:
                actions[f"a{len(actions) + 1}"] = Action(table, part)

    def add_compared(self, loop: Loop) -> bool:
        """Take the actions from a policy step, if it compares one set of q for each state, in order."""
        table = loop.tables[0]
        sets = _choices(table, loop)
        found = {}
        for cell, form in sorted(table.forms.items(), key=lambda item: item[1].time):
            if form.sums and form.sums[0].reads:
                own = Action(table, form.sums[0])
                options = next((options for options in sets if _is_among(own, options)), None)
                if options is None:
                    return False
                found[self.name(table.keys[cell])] = {f"a{n}": each for n, each in enumerate(options, 1)}
        self.actions.update(found)
        return bool(found)

    @property
    def reads_ends(self) -> bool:
        """If a program reads the cells of terminal states, then every outcome is a term, and none is implicit."""
        moving = {
            state
            for state, action in self.all_actions()
            if action.sum.reads and (action.sum.constant or set(map(self.name, action.weights)) != {state})
        }
        return any(self.name(key) not in moving for _, action in self.all_actions() for key in action.weights)

    @property
    def has_unread_ends(self) -> bool:
        """Then an outcome may be missing because the program puts a number in place of that state's value."""
        read = {self.name(key) for _, action in self.all_actions() for key in action.weights}
        return any(state not in read and state not in self.actions for state in self.states)

    @property
    def gamma(self) -> float:
        """The largest total of weights, since an outcome that ends the episode may have no term."""
        totals = Counter(round(action.total, 9) for _, action in self.all_actions() if action.total)
        largest = max(totals, default=1.0)
        if len(totals) > 1 and self._is_one_actions_chance(largest):
            return 1.0
        is_plain = largest <= 1 and (largest == 1 or self._recording.has_literal(largest))
        return min(largest if is_plain or not self.reads_ends else totals.most_common(1)[0][0], 1.0)

    def _is_one_actions_chance(self, number: float) -> bool:
        """A discount is behind the other actions' weights too."""
        behind = [
            any(number in self._recording.literals(read.sites).values() for read in action.sum.reads)
            for action in {
                round(each.total, 9): each for _, each in self.all_actions() if each.total
            }.values()
        ]
        return sum(behind) == 1 < len(behind) - 1

    def data(self, program: str) -> dict[str, Any]:
        """As a scenario file would hold it."""
        gamma = self.gamma
        rows = [
            [state, name, *outcome]
            for state, actions in self.actions.items()
            for name, action in actions.items()
            for outcome in self._outcomes(action, gamma)
        ]
        states = list(dict.fromkeys([*self.states, *(row[2] for row in rows)]))
        terminal = [state for state in states if state not in self.actions]
        table = {"states": states, "terminal": terminal, "transitions": rows}
        objective = {"objective": "minimize"} if self._minimizes() else {}
        return {"title": f"The problem that {program} solves", "gamma": gamma, **objective, "table": table}

    def _outcomes(self, action: Action, gamma: float) -> list[tuple[str, float, float]]:
        """(next, chance, reward). Only the expected reward is known, and it includes any terminal value."""
        reward, chances = action.sum.constant, defaultdict[str, float](float)
        for read in action.sum.reads:
            following = self.name(action.table.keys[read.cells[0]])
            chances[following] += read.weight / gamma
            if following not in self.actions:
                reward += read.weight * float(
                    np.nan_to_num(action.table.sweeps[-1].after[list(read.cells)]).max()
                )
        total = sum(chances.values())
        if total < 1 - SAME:
            chances[END] += 1 - total
        return [
            (state, round(chance / max(total, 1), 12), round(reward, 12))
            for state, chance in chances.items()
            if chance
        ]

    def _minimizes(self) -> bool:
        """Going by the last sweep that was followed."""
        sweep, votes = self.table.followed[-1], 0

        def seen(read: Read) -> Any:
            return (sweep.after if read.fresh else sweep.before)[list(read.cells)]

        for cell, form in (sweep.forms or {}).items():
            for vote, best in ((1, min), (-1, max)):
                q = [
                    part.constant + sum(read.weight * best(seen(read)) for read in part.reads)
                    for part in form.sums or ()
                ]
                votes += vote if same(sweep.after[cell], best(q)) else 0
        return votes > 0


def compared_actions(table: Table, sums: Sequence[Sum]) -> list[Action]:
    return [Action(table, part) for part in sums if part.reads or abs(part.constant) < SENTINEL]


def _choices(table: Table, loop: Loop) -> Iterator[list[Action]]:
    """Each set of q in a policy step, without the test of the best against the old action that may follow it."""
    before: list[Action] = []
    for sums in loop.compared:
        options = compared_actions(table, sums)
        moves = [each.weights for each in before]
        is_a_retest = len(options) != len(before) and all(each.weights in moves for each in options)
        if len(options) > 1 and not is_a_retest:
            before = options
            yield options


def keeps_values_elsewhere(table: Table) -> bool:
    """Whether a backup or two read a number that changes from sweep to sweep, but is not in the table."""
    constants: dict[int, set[float]] = defaultdict(set)
    shapes: dict[int, set[tuple[Any, ...]]] = defaultdict(set)
    for sweep in table.followed:
        for cell, form in (sweep.forms or {}).items():
            if form.sums and form.sums[0].reads:
                constants[cell].add(round(sum(each.constant for each in form.sums if each.reads), 7))
                shapes[cell].add(tuple(read.cells for each in form.sums for read in each.reads))
    drifting = [cell for cell in constants if len(constants[cell]) > 1 == len(shapes[cell])]
    return 0 < len(drifting) <= len(constants) / 4


def _is_a_start(recording: Recording, table: Table, first: Sum) -> bool:
    """Whether a choice begins with the constant that a running best starts from, and not with an action that quits."""
    if first.reads or abs(first.constant) >= SENTINEL:
        return not first.reads
    is_lone = all(len(form.sums or ()) <= 2 for form in table.forms.values())
    is_inline = recording.line_of(first.sites, "number") == recording.line_of(first.sites, "call") is not None
    if is_lone or is_inline:
        return False  # max(0, q) says that the author means it
    firsts = [form.sums[0] for form in table.forms.values() if form.sums and len(form.sums) > 1]
    return first.constant <= 0 and all(not each.reads and each.constant == first.constant for each in firsts)


def _is_among(own: Action, options: list[Action]) -> bool:
    """Whether an evaluation's sum is one of these q, or their mean."""
    count = len(options)
    reads = tuple(read._replace(weight=read.weight / count) for each in options for read in each.sum.reads)
    mean = Action(own.table, Sum(sum(each.sum.constant for each in options) / count, 0, reads))
    return own.signature in {each.signature for each in (*options, mean)}


def _state_parts(table: Table) -> slice:
    """The parts of a key that name the state. In a Q table, the cells of each maximum share them."""
    groups = [read.cells for _, read in table.reads if len(read.cells) > 1]
    width = max(map(len, table.keys))
    ways: list[slice] = [slice(0, n) for n in range(width - 1, 0, -1)]
    ways += [slice(n, None) for n in range(1, width)]
    for parts in ways if groups else []:
        if all(len({table.keys[cell][parts] for cell in cells}) == 1 for cells in groups):
            return parts
    return slice(None)
