"""Checks that the values which a program prints are those that it computed."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np

from dptui.debug.backups import Checked
from dptui.debug.findings import Fault, Kind, Line
from dptui.debug.printouts import LEAST_COVER, Passage, Printed, is_turned_wrongly
from dptui.debug.runs import Group
from dptui.diagnose.actions import q_naming
from dptui.diagnose.parse import QTable, Table
from dptui.engine.arrays import Floats, Mask, largest

LEAST_SAMPLE = 3  # states
MOSTLY = 0.75
MAX_SOUGHT = 1000  # numbers
NEARLY_WHOLE = 0.05
SMALL_CUT = 0.01  # of the largest value: fractions that are smaller may be dropped
NEGLIGIBLE = 1e-3  # of the largest value
STALE_SWEEPS = 60  # of each loop, that a printed table is compared with


class ValuesCheck(NamedTuple):
    layouts: tuple[str, ...] = ()  # of each table that rightly shows a run's values
    fault: Fault | None = None
    lines: tuple[Line, ...] = ()  # that print the wrong table, or the one that is not understood
    is_unread: bool = False  # no values were found, but there are numbers enough to be them
    wrong_states: int = 0


def wrong_values(passage: Passage, groups: Sequence[Group], policies: Set[tuple[int, int]]) -> ValuesCheck:
    """For a passage with no right values. `policies` has the positions of tables that are numbered actions."""
    whole = [each for each in passage.tables if each.is_whole and each.position not in policies]
    others = [each for each in whole if not _is_something_else(each.ways[0], passage, groups)]
    is_last = passage.group is groups[-1]
    if unclear := [each for each in others if _may_be_meant(each, passage.checked)]:
        return ValuesCheck(lines=unclear[-1].lines, is_unread=True)
    for kind, printed, table in _wrong_tables(passage, others, is_last):
        checked = passage.checked
        differs = _differs(table, checked.values, checked)
        state = int(differs.argmax())
        computed = float(checked.replay.alignment.sign * checked.values[state])
        layout = next((way.layout for way in printed.ways if _shows(way, checked)), None)
        fault = Fault("print", kind, state, yours=float(table.numbers[state]), right=computed, layout=layout)
        return ValuesCheck((), fault, printed.lines, wrong_states=int(differs.sum()))
    return _unread(passage, others) if is_last else ValuesCheck()


def repeated_snapshots(passage: Passage) -> ValuesCheck | None:
    """Tables that are headed as early sweeps, and all show the last."""
    checked = passage.checked
    sweeps = {sweep.number: sweep for sweep in checked.replay.table.sweeps}
    found = {}
    for printed in (each for each in passage.tables if each.is_whole and len(passage.group.checks) == 1):
        table, step = printed.ways[0], printed.ways[0].caption.step
        # Sweeps may be counted from 0.
        if step is not None and {step + 1, step + 2} <= sweeps.keys() and _shows(table, checked):
            then, later = (
                checked.replay.seen(side, checked.policy)
                for side in (sweeps[step + 1].before, sweeps[step + 2].before)
            )
            if _differs(table, later, checked).any():
                state = int(_differs(table, then, checked).argmax())
                right = float(checked.replay.alignment.sign * then[state])
                fault = Fault(
                    "print",
                    "wrong-print",
                    state,
                    yours=float(table.numbers[state]),
                    right=right,
                    sweep=step,
                    cause="one-snapshot",
                )
                found[step] = ValuesCheck((), fault, printed.lines)
    return found[max(found)] if len(found) > 1 else None


def unmatched_q(passage: Passage) -> tuple[Line, ...]:
    """The lines that print a Q table whose best entries are the run's values, but whose others are not its q."""
    checked, reference = passage.checked, passage.checked.replay.reference
    sign = checked.replay.alignment.sign
    for printed in passage.q_tables if checked.replay.alignment.actions is None else ():
        table, end = printed.ways[0], sign * reference.model.sign
        best = end * np.where(np.isfinite(table.numbers), end * table.numbers, -np.inf).max(axis=0)
        listed = np.isfinite(best) & reference.open & reference.matters
        slack = 0.501 * np.nan_to_num(table.unit).max(axis=0) + 2 * _slack(checked)
        is_of_the_run = listed.any() and (np.abs(best - sign * checked.values) <= slack)[listed].all()
        if is_of_the_run and not _q_layout(printed, checked):
            return printed.lines
    return ()


def drops_fractions(passage: Passage) -> bool:
    """Whether a table shows other whole numbers than rounding would give."""
    checked, tables = passage.checked, (each.ways[0] for each in passage.tables if each.is_whole)
    return any(
        _is_cut_short(each, checked) and _differs(each, checked.values, checked).any() for each in tables
    )


def shows_values(passage: Passage) -> set[tuple[int, int]]:
    """The positions of the tables that hold the run's values, in some layout."""
    return {each.position for each in passage.tables if any(_shows(t, passage.checked) for t in each.ways)}


def right_layouts(passage: Passage, groups: Sequence[Group]) -> tuple[str, ...]:
    """A program may print the results of all its runs at the end."""
    size = passage.checked.replay.reference.size
    finals = [group.checks[-1] for group in groups if group.checks[-1].replay.reference.size == size]
    found = [_right_layout(each, passage, finals) for each in passage.tables]
    found += [_right_q_layout(each, passage, finals) for each in passage.q_tables]
    replay = passage.checked.replay
    wanted = replay.reference.open & replay.reference.matters
    complete = [each.ways[0] for each in passage.tables if each.ways[0].present[wanted].all()]
    # A program that numbers its states in its own way may label them so too.
    has_own_labels = replay.alignment.layout != "as-is" and not any(table.is_drawn for table in complete)
    if not any(found) and (not complete or has_own_labels):
        found = [_listed_layout(passage, checked) for checked in finals[-2:]]
    return tuple(filter(None, found))


def _right_layout(printed: Printed[Table], passage: Passage, finals: list[Checked]) -> str | None:
    for table in printed.ways:
        compared = table.present & passage.checked.replay.reference.open & (table.numbers != 0)
        is_telling = printed.is_whole or compared.sum() >= LEAST_SAMPLE
        if is_telling and not is_turned_wrongly(table, passage) and any(_shows(table, c) for c in finals):
            return table.layout
    return None


def _right_q_layout(printed: Printed[QTable], passage: Passage, finals: list[Checked]) -> str | None:
    return next(filter(None, (_q_layout(printed, checked) for checked in finals if printed.is_whole)), None)


def _q_layout(printed: Printed[QTable], checked: Checked) -> str | None:
    reference = checked.replay.reference
    q = checked.replay.alignment.sign * reference.q(checked.values)
    for table in printed.ways:
        numbers = np.where(reference.open & reference.matters, table.numbers, np.nan)
        compared = QTable(table.codes, layout=table.layout, numbers=numbers, unit=table.unit)
        if q_naming(compared, q, 2 * _slack(checked), reference.problem):
            return table.layout
    return None


def _listed_layout(passage: Passage, checked: Checked) -> str | None:
    """For any other form of print-out: whether the values come in order among its numbers."""
    replay, alignment = checked.replay, checked.replay.alignment
    wanted = replay.reference.open & replay.reference.matters
    stored = replay.is_checked & wanted[alignment.states]
    orders = (
        ("as-is", alignment.sign * checked.values[wanted]),
        (alignment.layout, replay.table.sweeps[-1].after[stored]),
        (alignment.layout, alignment.sign * checked.values[list(dict.fromkeys(alignment.states[stored]))]),
    )
    numbers, units = passage.numbers
    for layout, values in orders:
        printed = iter(zip(numbers.tolist(), (0.501 * units + _slack(checked)).tolist(), strict=True))
        if values.any() and all(
            any(abs(number - value) <= slack for number, slack in printed) for value in values.tolist()
        ):
            return layout
    return None


def _differs(table: Table, values: Floats, checked: Checked, slack: float = 0.0) -> Mask:
    reference = checked.replay.reference
    excess = table.excess(checked.replay.alignment.sign * values)
    return np.asarray(
        (excess > slack + 1e-6 * largest(values)) & table.present & reference.open & reference.matters
    )


def _slack(checked: Checked) -> float:
    """The table from one sweep before the last, or the q of one more, is as good."""
    size = largest(checked.values)
    change = (
        0.0 if checked.replay.reference.plan.horizon else max(checked.last_change, largest(checked.residuals))
    )
    return 1.01 * min(change, 0.01 * size) + 1e-6 * size


def _shows(table: Table, checked: Checked) -> bool:
    slack = _slack(checked) + (table.coarsest / 2 if table.coarsest <= 0.0101 else 0)  # digits may be cut off
    numbers = table.numbers[table.present]
    if numbers.any() and table.coarsest < 1 and np.array_equal(numbers, numbers.round()):
        slack += 0.5  # rounded to whole numbers, and printed as 1.0
    values = checked.values[checked.replay.reference.open]
    if SMALL_CUT * largest(values) >= 1 and _is_cut_short(table, checked) and not _are_whole(checked):
        return True
    # Costs may be printed without their sign, and chances as percentages.
    factors = (1, -1) if (values <= 0).all() else (1, 100) if ((values >= 0) & (values <= 1)).all() else (1,)
    return any(
        not _differs(
            table, factor * checked.values, checked, slack + (abs(factor) - 1) * _slack(checked)
        ).any()
        for factor in factors
    )


def _is_something_else(table: Table, passage: Passage, groups: Sequence[Group]) -> bool:
    """The next run's first table, the last sweep's tiny changes, or a map of rewards that is 0 but at the ends."""
    checked, reference = passage.checked, passage.checked.replay.reference
    if passage.group is not groups[-1] and (table.caption.is_start or not table.size):
        return True
    if table.size and table.size < NEGLIGIBLE * largest(checked.values):
        return True
    stored = np.nan_to_num(checked.replay.alignment.values(checked.replay.table.sweeps[-1].after))
    numbers = np.nan_to_num(table.numbers)
    return bool(
        not numbers[reference.open].any()
        and numbers.any()
        and not np.allclose(numbers[~reference.open], stored[~reference.open])
    )


def _wrong_tables(
    passage: Passage, others: list[Printed[Table]], is_last: bool
) -> Iterator[tuple[Kind, Printed[Table], Table]]:
    """The run's values were not printed. These were printed in their place, the surest first."""
    checked = passage.checked
    for printed in others:
        plain = printed.ways[0]
        if any(_shows(table, checked) for table in printed.ways) or _is_cut_short(plain, checked):
            yield "wrong-print", printed, plain
    if not is_last:
        return  # the values may yet be printed
    stale = [
        (printed, table)
        for printed in others
        for table in printed.ways
        if any(not _differs(table, old, checked).any() for old in _earlier(passage.group))
    ]
    if len({printed.ways[0].numbers.round(6).tobytes() for printed, _ in stale}) > 2:
        return  # a history, printed on purpose
    yield from (("stale-print", printed, table) for printed, table in stale[-1:])
    for printed in others[::-1]:
        nearest = min(printed.ways, key=lambda table: _differs(table, checked.values, checked).sum())
        # In the right order under other labels, it is as likely that those were misread.
        if _is_garbled(nearest, checked) and (nearest.is_drawn or not _listed_layout(passage, checked)):
            yield "wrong-print", printed, printed.ways[0] if is_turned_wrongly(nearest, passage) else nearest


def _earlier(group: Group) -> Iterator[Floats]:
    for checked in group.checks[::-1][:STALE_SWEEPS]:
        sweeps = checked.replay.table.sweeps
        yield checked.values
        for sweep in (*sweeps[:STALE_SWEEPS], sweeps[-1]):
            yield checked.replay.seen(sweep.before, checked.policy)


def _is_cut_short(table: Table, checked: Checked) -> bool:
    """Whether the fractions were dropped, which an earlier sweep can resemble by chance."""
    whole = np.trunc(checked.values)
    numbers = table.numbers[table.present]
    is_whole = table.integers or np.array_equal(numbers, numbers.round())
    return is_whole and bool(whole.any()) and not _differs(table, whole, checked).any()


def _are_whole(checked: Checked) -> bool:
    """Then dropping the fractions is a mistake, as it shows -13.9999 as -13."""
    reference = checked.replay.reference
    values = checked.values[reference.open & reference.matters]
    return largest(values - values.round()) <= NEARLY_WHOLE


def _may_be_meant(printed: Printed[Table], checked: Checked) -> bool:
    """Values without their fractions, or in order of size, could as well be a choice as a slip."""
    if any(_shows(table, checked) for table in printed.ways):
        return False
    if any(_is_cut_short(table, checked) for table in printed.ways):
        return not _are_whole(checked)
    steps = (np.diff(table.numbers[table.present]) for table in printed.ways)
    is_sorted = any(each.any() and ((each >= 0).all() or (each <= 0).all()) for each in steps)
    own = np.diff(checked.values[checked.replay.reference.open])
    # Where the values rise from state to state, so does nearly any wrong print-out of them.
    return is_sorted and bool((own > 0).any() and (own < 0).any())


def _is_garbled(table: Table, checked: Checked) -> bool:
    """Whether most of the numbers are the computed ones, misplaced or cut short."""
    values = checked.replay.alignment.sign * checked.values
    numbers, unit = table.numbers[table.present], table.unit[table.present]
    is_near = ~_differs(table, checked.values, checked, table.coarsest / 2)[table.present]
    is_drawn = (
        np.abs(np.abs(numbers)[:, None] - np.abs(values[:5000])).min(axis=1)
        <= unit * 0.51 + checked.last_change
    )
    return bool(
        is_near.all()
        or (len(set(numbers.tolist())) > 3 and is_drawn.mean() >= MOSTLY)
        or (not table.integers and (is_near & (numbers != 0)).mean() > 0.4)
    )


def _unread(passage: Passage, others: list[Printed[Table]]) -> ValuesCheck:
    """A table of other numbers, a sample of misplaced ones, or numbers that form no table."""
    checked, reference = passage.checked, passage.checked.replay.reference
    doubtful = [each for each in others if not each.ways[0].integers]
    doubtful += [
        each for each in passage.tables if not each.is_whole and _is_misplaced(each.ways[0], checked)
    ]
    if lines := [each.lines for each in passage.q_tables if each.is_whole] + [
        each.lines for each in doubtful
    ]:
        return ValuesCheck(lines=lines[-1], is_unread=True)
    decimals = np.count_nonzero(passage.numbers[1])
    has_enough = decimals >= max(LEAST_COVER * reference.open.sum(), LEAST_SAMPLE)
    if has_enough and (passage.unread or _has_most_values(passage)):
        return ValuesCheck(lines=passage.printers_of_decimals, is_unread=True)
    return ValuesCheck()


def _has_most_values(passage: Passage) -> bool:
    """Whether they are among its numbers, as when a row or a column is left out."""
    checked, (numbers, units) = passage.checked, passage.numbers
    values = checked.replay.alignment.sign * checked.values[checked.replay.reference.open]
    values = np.unique(values.round(6))[:MAX_SOUGHT]
    numbers, units = numbers[units > 0][-MAX_SOUGHT:], units[units > 0][-MAX_SOUGHT:]
    is_printed = (np.abs(values[:, None] - numbers) <= 0.501 * units + _slack(checked)).any(axis=1)
    return (
        len(values) > LEAST_SAMPLE
        and bool(is_printed.mean() >= LEAST_COVER)
        and len(numbers) < 2 * checked.replay.reference.size
    )


def _is_misplaced(sample: Table, checked: Checked) -> bool:
    return (
        sample.present.sum() > LEAST_SAMPLE and not _shows(sample, checked) and _is_garbled(sample, checked)
    )
