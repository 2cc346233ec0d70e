"""A policy's values from the linear system V = r + γ·P·V."""

import numpy as np

from dptui.engine.arrays import Floats
from dptui.engine.model import Model
from dptui.engine.reach import steps_to
from dptui.engine.terms import END

DENSE_STATES = 700
LARGEST_FILL = 3e8  # states × typical distance between linked states: what a sparse solve costs


def solve(chain: Model, largest_fill: float = LARGEST_FILL) -> Floats | None:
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
    if count <= DENSE_STATES or (len(terms) > count**2 // 8):
        matrix = np.bincount(row * count + column, weight, count * count).reshape(count, count)
        try:
            values[unknown] = np.linalg.solve(np.eye(count) - matrix, pay[unknown])
        except np.linalg.LinAlgError:  # an end so unlikely that float64 cannot see it
            return None
        return values
    if len(terms) > count and count * np.quantile(np.abs(row - column), 0.9) > largest_fill:
        return None
    from scipy.sparse import csc_array, eye_array
    from scipy.sparse.linalg import splu

    system = eye_array(count, format="csc") - csc_array((weight, (row, column)), shape=(count, count))
    try:
        values[unknown] = splu(system).solve(pay[unknown])
    except RuntimeError:
        return None
    return values
