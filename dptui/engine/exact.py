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
    terms = terms[unknown[terms.state] & unknown[terms.next] & (terms.next != END)]
    number, count = np.cumsum(unknown) - 1, int(unknown.sum())
    row, column, weight = number[terms.state], number[terms.next], chain.gamma * terms.probability
    values = np.where(chain.acting, 0, chain.held)
    if count > DENSE_STATES and len(terms) > count and _work(row, column, count) > largest_work:
        return None
    if count <= DENSE_STATES or (len(terms) > count**2 // 8):
        matrix = np.bincount(row * count + column, weight, count * count).reshape(count, count)
        try:
            values[unknown] = np.linalg.solve(np.eye(count) - matrix, pay[unknown])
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
    arrivals = np.bincount(column)
    ordinary = arrivals[column] <= 20 * len(column) / count
    return count * float(np.quantile(np.abs(row - column)[ordinary], 0.9)) ** 2 if ordinary.any() else 0.0
