"""Turns the ways in which programs keep their values into one plain table, with its cells renumbered."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from dptui.debug.records import (
    Form,
    Read,
    Sum,
    Sweep,
    Table,
)

LEAST_PAIRS = 5  # cells of (value, action); fewer could be half of a small grid


def form_of(form: Any, cells: Sequence[int] | None) -> Form:
    time, site, sites, chose, sums = form
    return Form(time, site, sites, chose, None if sums is None else sums_of(sums, cells))


def sums_of(sums: Any, cells: Sequence[int] | None = None) -> tuple[Sum, ...]:
    """`cells` renumbers the cells that are read."""
    if cells is not None:
        sums = [
            (constant, sites, [(tuple([cells[cell] for cell in read[0]]), *read[1:]) for read in reads])
            for constant, sites, reads in sums
        ]
    return tuple([Sum(constant, sites, tuple(map(Read._make, reads))) for constant, sites, reads in sums])


def with_true_start(table: Table, others: Sequence[Table]) -> Table:
    """The first sweep of `new_V` reads V, and not whatever `new_V` held before."""
    first = table.sweeps[0]
    for other in others if not first.has_reads else ():
        is_rival = other.keys == table.keys and other.sweeps and other.sweeps[0].has_reads
        if is_rival and np.array_equal(other.sweeps[0].after, first.after, equal_nan=True):
            return replace(table, sweeps=(other.sweeps[0], *table.sweeps[1:]))
    return table


def of_records(table: Table) -> Table:
    """Where values are one field among others, as in cells[s]["value"] or V[s] = (value, action), just that field."""
    used = {table.keys[cell] for cell in np.unique(table.links).tolist()}
    if len(used) < 2 or min(map(len, used)) < 2:
        return table
    for axis in (-1, 0):
        fields, (field, *others) = {key[axis] for key in table.keys}, {key[axis] for key in used}
        if len(fields) == 2 and (merged := _of_two_buffers(table, axis)):
            return merged
        is_pair = len(fields) == 2 and len(used) >= LEAST_PAIRS
        if not others and len(fields) > 1 and (isinstance(field, str) or is_pair):
            kept = [cell for cell, key in enumerate(table.keys) if key[axis] == field]
            keys = tuple(table.keys[cell][:-1] if axis else table.keys[cell][1:] for cell in kept)
            cells = (np.cumsum([key[axis] == field for key in table.keys]) - 1).tolist()
            return replace(
                table, keys=keys, sweeps=tuple(_part(sweep, kept, cells) for sweep in table.sweeps)
            )
    return table


def _of_two_buffers(table: Table, axis: int) -> Table | None:
    """Where each sweep fills one half of an array and copies it to the other, just one half."""
    rests = [key[:-1] if axis else key[1:] for key in table.keys]
    position = {key: cell for cell, key in enumerate(dict.fromkeys(rests))}
    cells = [position[key] for key in rests]
    computed = [cell for cell, form in table.forms.items() if not form.is_a_copy]
    half = [
        cell for cell, key in enumerate(table.keys) if computed and key[axis] == table.keys[computed[0]][axis]
    ]
    if 2 * len(half) != len(cells) or not set(computed) <= set(half) or len(computed) == len(table.forms):
        return None
    return replace(
        table, keys=tuple(position), sweeps=tuple(_part(sweep, half, cells) for sweep in table.sweeps)
    )


def _part(sweep: Sweep, kept: list[int], cells: Sequence[int]) -> Sweep:
    """`cells` has the new number of every cell."""
    forms = sweep.forms and {cells[c]: form_of(sweep.forms[c], cells) for c in kept if c in sweep.forms}
    return Sweep(sweep.number, sweep.before[kept], sweep.after[kept], forms)


def unstaged(table: Table, axis: int) -> Table:
    """V[t][s] as a series of tables V[s]."""
    stages = np.array([key[axis] if isinstance(key[axis], int) else -1 for key in table.keys])
    rests = [key[1:] if axis == 0 else key[:-1] for key in table.keys]
    position = {key: cell for cell, key in enumerate(dict.fromkeys(rests))}
    cells = np.array([position[key] for key in rests])
    first = table.followed[0]
    cell, read = next(
        (cell, part.reads[0])
        for cell, form in (first.forms or {}).items()
        for part in form.sums or ()
        if part.reads
    )
    step = stages[cell] - stages[read.cells[0]]
    sweeps = []
    for sweep in table.sweeps:
        stage = stages[cell] + step * (sweep.number - first.number)
        source = stage - step
        if stages.max() == 1:  # two buffers that take turns
            stage, source = stage % 2, source % 2
        before, after = np.full((2, len(position)), np.nan)
        before[cells[stages == source]] = sweep.after[stages == source]
        after[cells[stages == stage]] = sweep.after[stages == stage]
        forms = sweep.forms and {
            int(cells[c]): form_of(form, cells.tolist()) for c, form in sweep.forms.items()
        }
        sweeps.append(Sweep(sweep.number, before, after, forms))
    return replace(table, keys=tuple(position), sweeps=tuple(sweeps), is_staged=True)
