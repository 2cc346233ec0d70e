"""Which states lead to which."""

import numpy as np

from dptui.engine.arrays import Floats, Mask
from dptui.engine.model import Model
from dptui.engine.terms import END, Terms

SMALL_GRAPH = 6000  # terms; below this, SciPy costs more to import than it saves


def steps_to(goal: Mask, terms: Terms, or_end: bool = False) -> Floats:
    """The fewest steps from each state to a `goal` state, or inf. The last entry is END's."""
    reached = np.append(goal, or_end)
    distance = np.where(reached, 0, np.inf)
    if len(terms) > SMALL_GRAPH and reached.any():
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        links = terms.next % len(reached), terms.state
        graph = csr_array((np.ones(len(terms)), links), shape=(len(reached),) * 2)
        return np.asarray(dijkstra(graph, indices=np.flatnonzero(reached), unweighted=True, min_only=True))
    for steps in range(1, len(reached)):
        frontier = terms.state[reached[terms.next] & ~reached[terms.state]]
        if not len(frontier):
            break
        reached[frontier], distance[frontier] = True, steps
    return distance


def never_ending(model: Model, policy: Mask, or_reaching: Mask | None = None) -> Mask:
    """The states from which the policy's actions cannot end the episode."""
    goal = ~model.acting if or_reaching is None else ~model.acting | or_reaching
    return np.isinf(steps_to(goal, model.following(policy).terms(), or_end=True)[:END])


def leading_to_an_end(model: Model, policy: Mask, allowed: Mask) -> Mask:
    """For the states where `policy` never ends: the allowed actions that can bring an end nearer."""
    found = np.zeros_like(policy)
    stuck = never_ending(model, policy)
    if stuck.any():
        terms = model.terms(np.flatnonzero(stuck))
        terms = terms[allowed[terms.action, terms.state]]
        distance = steps_to(~stuck, terms, or_end=True)
        nearer = distance[terms.next] < distance[terms.state]
        found[terms.action[nearer], terms.state[nearer]] = True
    return found
