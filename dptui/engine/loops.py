"""Loops that never end. At gamma 1 they decide whether values are finite, and whether they are right."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dptui.engine.arrays import Floats, Ints, Mask, largest
from dptui.engine.model import Model
from dptui.engine.reach import never_ending, steps_to
from dptui.engine.terms import END, Terms

LARGEST_PROGRAM = 300_000  # terms; a bigger loop of mixed rewards is left for the sweeps to judge


class Loop(NamedTuple):
    states: tuple[int, ...]
    gain: float  # what it pays per step: exact in sign, a guide in size


def diverging_loop(model: Model) -> Loop | None:
    """A loop that makes the best undiscounted values infinite: one that pays, or a costly one with no way out."""
    if model.gamma < 1:
        return None
    loop = _paying_loop(model) or _costly_trap(model)
    return None if loop and model.quirks.may_halt(loop.gain) else loop


def free_loops(model: Model) -> Mask:
    """The states where some policy can stay for ever, paid nothing."""
    states = np.zeros(model.size, bool)
    states[_lasting(model, model.available & (model.rewards == 0))[0].state] = True
    return states


def closed_classes(model: Model, within: Mask) -> Iterator[Terms]:
    """The smallest sets of states that no action leaves, inside a set that no action leaves."""
    terms = model.terms(np.flatnonzero(within))
    component = _components(terms, model.size)
    leaking = component[terms.state[component[terms.state] != component[terms.next]]]
    terms = terms[~np.isin(component[terms.state], leaking)]
    label = component[terms.state]
    order = np.argsort(label, kind="stable")
    for rows in sorted(np.split(order, np.flatnonzero(np.diff(label[order])) + 1), key=lambda rows: rows[0]):
        yield terms[rows]


def states_of(terms: Terms) -> tuple[int, ...]:
    return tuple(np.unique(terms.state).tolist())


def _paying_loop(model: Model) -> Loop | None:
    paying = model.available & (model.rewards > 0)
    if not _without_endings(model, paying).any():
        return None
    terms, component = _lasting(model, model.available & (model.rewards >= 0))
    pay = _pay(model, terms)
    if (pay > 0).any():
        richest = terms.state[pay.argmax()]
        loop = terms[component[terms.state] == component[richest]]
        stays = (terms.state == richest) & (terms.next == richest) & (terms.probability == 1) & (pay > 0)
        return Loop((int(richest),) if stays.any() else states_of(loop), float(pay.max()))
    terms, _ = _lasting(model, model.available)
    best = _best_gain(model, terms) if (_pay(model, terms) > 0).any() else None
    return best if best and best.gain > 0 else None


def _costly_trap(model: Model) -> Loop | None:
    trapped = never_ending(model, model.available)
    if not (model.available & (model.rewards < 0))[:, trapped].any():
        return None
    trapped &= np.isinf(steps_to(free_loops(model), model.terms(np.flatnonzero(trapped)))[:END])
    for terms in closed_classes(model, trapped) if trapped.any() else ():
        pay = _pay(model, terms)
        best = _best_gain(model, terms) if (pay > 0).any() else Loop((), float(pay[pay < 0].max()))
        if best and best.gain < 0:
            return Loop(states_of(terms), best.gain)
    return None


def _pay(model: Model, terms: Terms) -> Floats:
    return model.rewards[terms.action, terms.state]


def _without_endings(model: Model, actions: Mask) -> Mask:
    terms = model.terms(np.flatnonzero(actions.any(axis=0)))
    ending = (terms.next == END) | ~model.acting[terms.next]
    actions = actions.copy()
    actions[terms.action[ending], terms.state[ending]] = False
    return actions


def _lasting(model: Model, actions: Mask) -> tuple[Terms, Ints]:
    """The terms of the `actions` that can be taken for ever, and which loop each state is in."""
    actions = _without_endings(model, actions)
    terms = model.terms(np.flatnonzero(actions.any(axis=0)))
    while True:
        terms = terms[actions[terms.action, terms.state]]
        component = _components(terms, model.size)
        leaves = component[terms.state] != component[terms.next]
        if not leaves.any():
            return terms, component
        actions[terms.action[leaves], terms.state[leaves]] = False


def _components(terms: Terms, size: int) -> Ints:
    if not len(terms):
        return np.arange(size)
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    graph = csr_array((np.ones(len(terms)), (terms.state, terms.next)), shape=(size, size))
    return np.asarray(connected_components(graph, connection="strong")[1])


def _best_gain(model: Model, terms: Terms) -> Loop | None:
    """The most that lasting actions earn per step: a linear program over how often each is taken."""
    if len(terms) > LARGEST_PROGRAM:
        return None
    from scipy.optimize import linprog
    from scipy.sparse import csr_array, vstack

    pairs, pair = np.unique(terms.action.astype(np.intp) * model.size + terms.state, return_inverse=True)
    state, pay = pairs % model.size, model.rewards.ravel()[pairs]
    shape, ones = (model.size, len(pairs)), np.ones(len(pairs))
    arriving = csr_array((terms.probability, (terms.next, pair)), shape=shape)
    leaving = csr_array((ones, (state, np.arange(len(pairs)))), shape=shape)
    balance = vstack([arriving - leaving, csr_array(ones[None])])
    totals = np.append(np.zeros(model.size), 1)
    result = linprog(-pay / largest(pay), A_eq=balance, b_eq=totals, options={"time_limit": 20})
    if not result.success:
        return None
    gain, turnover = float(result.x @ pay), float(result.x @ np.abs(pay))
    states = tuple(np.unique(state[result.x > 1e-12]).tolist())
    return Loop(states, gain if abs(gain) > 1e-9 * turnover else 0.0)
