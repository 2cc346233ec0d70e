"""Makes a scenario of an author's own model, and checks what can be checked of it without a reference."""

import itertools
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_, or_

import numpy as np

from dptui.debug.blame import Flaw, favouring, flat, merged, scaled, spectrum
from dptui.debug.classify import piles_up
from dptui.debug.findings import Fault
from dptui.debug.own_model import Action, OwnModel, compared_actions, keeps_values_elsewhere
from dptui.debug.recording import Recording
from dptui.debug.records import Loop, Table
from dptui.debug.reference import Reference
from dptui.debug.terms import SAME, same
from dptui.errors import InputError
from dptui.scenario.scenario import Origin, Scenario

FEW_STATES = 8  # so few often have actions of their own
FEW_ACTIONS = 0.1  # the share of them that may lead to an end whose value is written into the code
MAX_TWINNED = 9  # actions
MOST = 0.6
LEAST_AGREEMENT = 0.3  # between the policy step's q and the backups'


@dataclass(frozen=True, eq=False)
class Recovered:
    scenario: Scenario | None
    flaw: Flaw | None = None
    is_partial: bool = False  # only the actions of the policies that were evaluated are known
    has_like_actions: bool = False  # the nth action is the same one in every state


def recover(recording: Recording, loops: Sequence[Loop]) -> Recovered:
    tables = [loop.tables[0] for loop in loops if loop.tables[0].followed]
    if not tables or any(form.sums is None for table in tables for form in table.forms.values()):
        return Recovered(None)
    if keeps_values_elsewhere(tables[-1]):
        return Recovered(None)
    model, name = OwnModel(recording, tables), recording.sites[loops[0].site].file
    is_partial = not model.table.chooses and any(loop.decides for loop in loops)
    is_partial = is_partial and not any(model.add_compared(loop) for loop in loops[:2])
    try:
        scenario = Scenario.from_data(model.data(name), Origin(name)).checked()
    except InputError:
        scenario = None
    flaw = (
        _negative_index(recording, model)
        or _own_values(recording, model)
        or _uneven_weights(recording, model)
        or _lost_outcomes(recording, model, loops[-1])
        or _twin_actions(recording, model)
        or _two_models(recording, model, loops[-1])
        or _unreached_prize(recording, model)
    )
    counts = {len(actions) for actions in model.actions.values() if len(actions) > 1}
    has_like_actions = not is_partial and len(counts) == 1 and len(model.states) >= FEW_STATES
    return Recovered(scenario, flaw, is_partial, has_like_actions)


def with_horizon(recovered: Recovered, table: Table) -> Recovered | None:
    """A counted loop is meant as a horizon if it keeps every stage, or if the values have no limit to approach."""
    scenario = recovered.scenario
    if scenario is None or scenario.plan.horizon:
        return None
    if not table.is_staged and _has_a_fixed_point(Reference(scenario)):
        return None
    try:
        return replace(recovered, scenario=scenario.changed({"horizon": table.sweeps[-1].number}))
    except InputError:
        return None


def _has_a_fixed_point(reference: Reference) -> bool:
    values = reference.optimum
    is_finite = np.isfinite(values).all()
    return bool(is_finite and reference.close(reference.backed_up(reference.q(values), None), values).all())


def _negative_index(recording: Recording, model: OwnModel) -> Flaw | None:
    """A world that wraps round on purpose takes a remainder for its other edge."""
    table = model.table
    wrapped = [(cell, read) for cell, read in table.reads if recording.wraps(read.sites)]
    if not wrapped or any(recording.sites[site].kind == "remainder" for site in flat(table.all_sites, 1)):
        return None
    cell, read = wrapped[0]
    state, other = (model.states.index(model.name(table.keys[each])) for each in (cell, read.cells[0]))
    right = [read.sites for _, read in table.reads if not recording.wraps(read.sites)]
    scores = spectrum([read.sites for _, read in wrapped], right)
    scores = favouring(scores, recording, {"assign": 1.1, "arithmetic": 1.2, "test": 1.2}, 0.8)
    # The index went below 0 in the last subtraction on its way, which is seldom on the line of the read.
    indexing = flat(
        reduce(and_, (each.sites for _, each in wrapped)) & recording.good_keys, 1, only_data=True
    )
    made = [site for site in indexing if recording.sites[site].kind == "arithmetic"]
    scores = merged(scaled(scores, 0.8), dict.fromkeys(made, 1.0), dict.fromkeys(made[-1:], 1.1))
    return Flaw(Fault("model", "negative-index", state, other=other), scores, progress=(-len(wrapped),))


def _own_values(recording: Recording, model: OwnModel) -> Flaw | None:
    """No action leads anywhere."""
    moves = [(state, model.name(key)) for state, action in model.all_actions() for key in action.weights]
    if len(set(moves)) < 2 or any(state != following for state, following in moves):
        return None
    scores = favouring(flat(model.table.all_sites, 1, only_data=True), recording, {"read": 1}, 0.6)
    return Flaw(Fault("backup", "own-value", model.states.index(moves[0][0]), everywhere=True), scores)


def _twin_actions(recording: Recording, model: OwnModel) -> Flaw | None:
    """Two actions that do the same in every state are one, and some other move is missing."""
    offered = [list(actions.values()) for actions in model.actions.values() if len(actions) > 1]
    if len(offered) < FEW_STATES or len(set(map(len, offered))) > 1 or len(offered[0]) > MAX_TWINNED:
        return None
    for first, second in itertools.combinations(range(len(offered[0])), 2):
        if all(options[first].signature == options[second].signature for options in offered):
            twins = [_sites(options[n]) for options in offered for n in (first, second)]
            others = [
                _sites(a) for options in offered for n, a in enumerate(options) if n not in (first, second)
            ]
            scores = favouring(spectrum(twins, others), recording, {"number": 1, "table": 1}, 0.7)
            return Flaw(Fault("model", "twin-actions", yours=(first + 1, second + 1)), scores)
    return None


def _discount(recording: Recording, model: OwnModel) -> float:
    """The number that the author wrote, where the totals of the weights do not show it."""
    actions = [action for _, action in model.all_actions() if action.total]
    totals = Counter(round(action.total, 9) for action in actions)
    if not totals or max(totals) == 1 or recording.has_literal(max(totals)):
        return model.gamma
    common = reduce(and_, map(_sites, actions))
    written = [number for number in recording.literals(common).values() if 0.5 <= number < 1]
    if totals.most_common(1)[0][0] == 1 or not written:
        return model.gamma
    if shown := [number for number in written if round(number, 9) in totals]:
        return max(shown)
    every_read = reduce(and_, (read.sites for _, read in model.table.reads))
    is_a_factor = max(written) in recording.literals(every_read).values()
    return max(written) if is_a_factor or (1 not in totals and max(written) >= 0.9) else model.gamma


def _uneven_weights(recording: Recording, model: OwnModel) -> Flaw | None:
    """Weights must add up to one discount, of at most 1."""
    gamma = _discount(recording, model)
    actions = [action for _, action in model.all_actions() if action.total]
    short = [action for action in actions if action.total < gamma - SAME]
    if not model.reads_ends or (model.has_unread_ends and len(short) <= FEW_ACTIONS * len(actions)):
        short = []
    over = [action for action in actions if action.total > gamma + SAME]
    if short and not over and all(len(action.sum.reads) == 1 for action in actions):
        return _uneven_single_outcomes(recording, model, short, gamma)
    return _wrong_sum(recording, model, short + over, gamma) if short or over else None


def _uneven_single_outcomes(
    recording: Recording, model: OwnModel, short: list[Action], gamma: float
) -> Flaw | None:
    """Each weight may be a chance of going on, as in a quiz. But one that nearly all share is the discount."""
    totals = {round(action.total, 9) for action in short}
    if len(totals) > 1:
        return None
    full = [action for _, action in model.all_actions() if same(action.total, 1)]
    if not full or len(short) < MOST * (len(short) + len(full)):
        return replace(_wrong_sum(recording, model, short, gamma), verdict="unknown")
    flaw = _wrong_sum(recording, model, full, gamma)
    return replace(flaw, fault=Fault("backup", "discount", flaw.fault.state, yours=1, right=totals.pop()))


def _lost_outcomes(recording: Recording, model: OwnModel, loop: Loop) -> Flaw | None:
    """Chances may fall short where the rest ends the episode. But then some state or test stands for the end."""
    tests = {site for site in flat(model.table.all_sites, 1) if recording.sites[site].kind == "test"}
    stopping = {recording.sites[site].place for site in (loop.site, *recording.exit_sites(loop.site)[0])}
    branches = any(recording.sites[site].place not in stopping for site in tests)
    if model.reads_ends or model.has_unread_ends or branches or loop.ending == "solved":
        return None
    gamma, used = _discount(recording, model), recording.literals(model.table.all_sites)
    unused = [site.number for n, site in enumerate(recording.sites) if site.number and n not in used]
    short = [action for _, action in model.all_actions() if 0 < action.total < gamma - SAME]
    short = [each for each in short if not any(same(1 - each.total / gamma, n) for n in used.values())]
    dropped = [each for each in short if any(same(1 - each.total / gamma, n) for n in unused)]
    if len(dropped) > 1 and len(dropped) == len(short) and all(len(each.sum.reads) == 1 for each in dropped):
        flaw = _wrong_sum(recording, model, dropped, gamma)
        adding = favouring(flat(reduce(and_, map(_sites, dropped)), 1), recording, {"arithmetic": 1.1}, 0)
        return replace(flaw, scores=merged(flaw.scores, adding))
    doubtful = [
        each
        for each in short
        if all(any(same(read.weight / gamma, n) for n in used.values()) for read in each.sum.reads)
    ]
    return replace(_wrong_sum(recording, model, doubtful, gamma), verdict="unknown") if doubtful else None


def _unreached_prize(recording: Recording, model: OwnModel) -> Flaw | None:
    """Chances fall short by no written discount, and an end with a value is never read. An outcome may be lost."""
    table = model.table
    short = [action for _, action in model.all_actions() if 0 < action.total < 1 - SAME]
    if not short or recording.has_literal(model.gamma) or recording.has_literal(_discount(recording, model)):
        return None
    has_a_prize = ~table.written & (np.nan_to_num(table.sweeps[-1].after) != 0)
    is_read = np.isin(np.arange(len(has_a_prize)), table.links[:, 1])
    if (has_a_prize & is_read).any() and (has_a_prize & ~is_read).any():
        return replace(_wrong_sum(recording, model, short, 1.0), verdict="unknown")
    return None


def _wrong_sum(recording: Recording, model: OwnModel, wrong: list[Action], gamma: float) -> Flaw:
    marked = set(map(id, wrong))
    state, first = next((state, action) for state, action in model.all_actions() if id(action) in marked)
    right = [action for _, action in model.all_actions() if action.total and id(action) not in marked]
    total = first.total / gamma
    fault = Fault(
        "model",
        "probability-sum",
        model.states.index(state),
        yours=total,
        right=1.0,
        everywhere=len(wrong) > len(right),
    )
    likely = {"number": 1, "arithmetic": 1, "test": 1.2 if total < 1 else 0.8}
    scores = spectrum(list(map(_sites, wrong)), list(map(_sites, right)))
    scores = favouring(scores, recording, likely, 0.7)
    # A wrong entry of a table stands out by itself. Otherwise it is likely the formula.
    reading = {recording.line_of(read.sites, "read") for read in first.sum.reads}
    scores = {n: score * (1.15 if recording.sites[n].place in reading else 1) for n, score in scores.items()}
    if piles_up([action.total for action in model.actions[state].values()]):
        fault = replace(fault, cause="piles-up")
    return Flaw(fault, scores, progress=(-len(wrong),))


def _two_models(recording: Recording, model: OwnModel, loop: Loop) -> Flaw | None:
    """The policy step must rank the same q as the backups, although it may leave out what all actions share."""
    if not model.table.chooses or loop.tables[0] is not model.table or not model.table.forms:
        return None
    offered = [list(actions.values()) for actions in model.actions.values()]
    offered += [options[1:] for options in offered if len(options) > 2]  # a stake of 0 is often left out
    known, counts = set(map(_shape, offered)), set(map(len, offered))
    sets = [compared_actions(model.table, sums) for sums in loop.compared]
    sets = [options for options in sets if len(options) in counts and _are_q(options)]
    if len(sets) < 2 or sum(_shape(options) in known for options in sets) >= LEAST_AGREEMENT * len(sets):
        return None
    in_step = reduce(or_, (_sites(each) | each.sum.sites for options in sets for each in options))
    only_one = flat(model.table.all_sites, 1, only_data=True).keys() ^ flat(in_step, 1, only_data=True).keys()
    scores = merged(
        dict.fromkeys(only_one, 0.9),
        {site: 1.0 for site in flat(model.table.all_sites, 1) if site in only_one},
    )
    return Flaw(Fault("backup", "two-models"), favouring(scores, recording, {"arithmetic": 1}, 0.7))


def _are_q(options: list[Action]) -> bool:
    """As against entries of the table that are compared as they are, which is right where moves are certain."""
    cells = {read.cells for each in options for read in each.sum.reads}
    reads_one_value = len(cells) == 1 < len(options) and all(0 < each.total < 1 - SAME for each in options)
    return reads_one_value or any(len(each.sum.reads) > 1 for each in options)


def _shape(options: list[Action]) -> Hashable:
    """What decides their ranking: the chances, and the differences between the rewards, on one scale."""
    total = max(each.total for each in options) or 1
    least = min(each.sum.constant for each in options)
    return frozenset(
        (
            round((each.sum.constant - least) / total, 7),
            frozenset((key, round(w / total, 7)) for key, w in each.weights.items()),
        )
        for each in options
    )


def _sites(action: Action) -> int:
    return reduce(or_, (read.sites for read in action.sum.reads), 0)
