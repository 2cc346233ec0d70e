"""A policy's values from the linear system V = r + γ·P·V."""

import numpy as np

from dptui.engine.arrays import Floats, Ints
from dptui.engine.model import Model
from dptui.engine.reach import steps_to
from dptui.engine.terms import END

DENSE_STATES = 700
LARGEST_WORK = 1e11  # about five seconds, or a 560×560 grid


def solve(chain: Model, largest_work: float = LARGEST_WORK) -> Floats | None:
    """Values of a one-action model; None where there is no single solution, or it is too big to find."""
    if chain.quirks:
        return None
    terms = chain.terms()
    pay = np.where(chain.acting, chain.rewards[0], np.nan_to_num(chain.held))
    # States that reach no reward are worth exactly 0. Leaving them out also removes free loops.
    unknown = np.isfinite(steps_to(pay != 0, terms)[:END])
    if chain.gamma == 1 and np.isinf(steps_to(~unknown | ~chain.acting, terms, or_end=True)).any():
        return None
    number, count = np.append(np.where(unknown, np.cumsum(unknown) - 1, END), END), int(unknown.sum())
    row, column = number.take(terms.state), number.take(terms.next)
    kept = (row != END) & (column != END)
    row, column, weight = row[kept], column[kept], chain.gamma * terms.probability[kept]
    del terms
    values = np.where(chain.acting, 0, chain.held)
    work = _work(row, column, count) if DENSE_STATES < count < len(row) else 0
    if work > largest_work:
        return None
    if count <= DENSE_STATES or work > count**3 / 50:
        system = np.bincount(row * count + column, -weight, count * count).astype(float, copy=False)
        system[:: count + 1] += 1
        try:
            values[unknown] = np.linalg.solve(system.reshape(count, count), pay[unknown])
        except np.linalg.LinAlgError:  # an end so unlikely that float64 cannot see it
            return None
        return values
    from scipy.sparse import csc_array, eye_array
    from scipy.sparse.linalg import splu

    system = eye_array(count, format="csc") - csc_array((weight, (row, column)), shape=(count, count))
    try:
        values[unknown] = splu(system).solve(pay[unknown])
    except (RuntimeError, MemoryError):
        return None
    return values


def _work(row: Ints, column: Ints, count: int) -> float:
    """Elimination costs the square of the distance between linked states. A hub, such as a restart, is free."""
    usual = np.bincount(column) <= 20 * len(column) / count
    row, column = (states[:: len(states) // 100_000 | 1] for states in (row, column))
    ordinary = usual[column]
    return count * float(np.quantile(np.abs(row - column)[ordinary], 0.9)) ** 2 if ordinary.any() else 0.0
