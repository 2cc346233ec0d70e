"""x from A·x = b is a table that satisfies x = b + (I − A)·x, so a linear solve is recorded as one sweep."""

from __future__ import annotations

from array import array
from typing import Any

from .nodes import CELL, Marks, as_node, clock
from .tape import Tape

MAX_STATES = 1000
ROUNDING = 1e-14  # a weight below this is 0


def solved_table(tape: Tape, sites: int, matrix: Any, vector: Any, solution: Any, marks: Marks) -> Any:
    """The table, or None if the system is not one equation for each state. Marks the solution's cells."""
    tape.find_numpy()
    arrays, np = tape.arrays, tape.arrays.np
    size = np.size(solution)
    if np.shape(matrix) != (size, size) or size > MAX_STATES:
        return None
    matrix = arrays.dense(matrix)
    weights, ids = np.eye(size) - np.asarray(matrix, float), arrays.ids(matrix)
    rewards = zip(np.ravel(vector).tolist(), np.ravel(arrays.ids(vector)))
    forms = {}
    for row, (reward, reward_id) in enumerate(rewards):
        columns = np.flatnonzero(np.abs(weights[row]) > ROUNDING).tolist()
        terms = [((c,), False, float(weights[row, c]), sites | arrays.sites(ids[row, c])) for c in columns]
        option = float(reward), sites | arrays.sites(reward_id), terms
        forms[row] = next(clock), tape.last_site, sites, False, [option]
    values = array("d", np.ravel(solution).tolist()).tobytes()
    keys = [(row,) for row in range(size)]
    sweep = {"number": 1, "keys": keys, "before": values, "after": values, "forms": forms, "is_whole": True}
    arrays.computed(solution, 0, lambda index: (CELL, (marks, index, as_node(0, solution.item(index)))))
    return {"name": "", "sweeps": [sweep], "stage_axis": None, "decides": False, "zeroes": False}
