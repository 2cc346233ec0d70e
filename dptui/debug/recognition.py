"""Finds the bundled scenario that a program solves."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from dptui.debug.alignment import Alignment, Replay
from dptui.debug.backups import Checked, check
from dptui.debug.own_model import keeps_values_elsewhere
from dptui.debug.records import Loop
from dptui.debug.reference import Reference
from dptui.debug.runs import aligned
from dptui.debug.terms import same
from dptui.errors import InputError
from dptui.scenario import loading

SAME_PROBLEM = 0.72  # of likeness
SIMILAR_PROBLEM = 0.5
RARE_SIZE = 40  # states: few authors' own problems share the shape of a bundled one this large, except 8×8
RARE_SHAPE_BONUS = 0.22
FEW_MOVES = 0.3  # of the sums read the right states
FEW_STATES = 8
TELLING_STATES = 5  # from so many, the same moves and chances are no coincidence
MOST_PADDING = 0.6  # of a table's cells
CLOSELY_COMPARED = 5  # scenarios


def find_bundled(loops: Sequence[Loop]) -> tuple[list[Reference], float]:
    """The likeliest bundled scenario, or all that fit exactly, and the likeness from 0 to 1."""
    if keeps_values_elsewhere(loops[-1].tables[0]):
        return [], 0.0
    cells = len(loops[-1].tables[0].keys)
    fits = []
    for name in loading.bundled_names():
        try:
            scenario = loading.read(name)
            size, actions = scenario.problem.size, len(scenario.problem.actions)
            if size / 2 <= cells <= 4 * size * actions and (found := aligned(loops, Reference(scenario))):
                fits.append(found)
        except InputError:  # it needs a package that is not installed
            continue
    closest = sorted(fits, key=lambda found: -found[1].fit)[:CLOSELY_COMPARED]
    ranked = [(_rank(loops, name, alignment), alignment.reference) for name, alignment in closest]
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    exact = [reference for rank, reference in ranked if rank[0] == 1]
    return exact or [reference for _, reference in ranked[:1]], ranked[0][0][0] if ranked else 0.0


def _rank(loops: Sequence[Loop], name: str, alignment: Alignment) -> tuple[float, ...]:
    """The likeness first. Among scenarios of one problem, the plain one has the shortest name."""
    candidates = [
        (loop, table)
        for loop in loops
        for table in loop.tables
        if table.name == name and table.keys == alignment.keys
    ]
    loop, table = max(candidates[::-1], key=lambda pair: bool(pair[1].forms))
    checked = check(loop, Replay(alignment, table), None)
    # A good policy keeps clear of what sets some problems apart, so the first evaluations count too.
    firsts = [check(each, Replay(alignment, its), None) for each, its in candidates[:3] if each is not loop]
    is_right = all(each.first_wrong is None for each in (checked, *firsts))
    likeness = min(_likeness(checked), 0.999)
    if likeness and is_right and np.nan_to_num(table.sweeps[-1].after).any():
        likeness = 1.0
    elif firsts and firsts[0].first_wrong is None and not firsts[0].latent:
        likeness = max(
            likeness, (likeness + _likeness(firsts[0])) / 2
        )  # a bad update can wreck the later ones
    wrong_terms = sum(each.latent for each in (checked, *firsts))
    return likeness, -wrong_terms, alignment.layout == "as-is", -len(alignment.reference.scenario.origin.name)


def _has_states_of_its_own(replay: Replay) -> bool:
    """Cells that only copy another are a border."""
    table = replay.table
    outside = table.links[(replay.alignment.states[table.links] < 0).all(axis=1), 0]
    sums = [part for cell in set(outside.tolist()) for part in table.forms[cell].sums or ()]
    return any(part.constant or [read.weight for read in part.reads] != [1] for part in sums)


def _is_no_q_table(replay: Replay) -> bool:
    """Whether it was taken for one, although its cells choose among several sums."""
    choosing = [len(form.sums or ()) > 2 for form in replay.table.forms.values()]
    return replay.alignment.actions is not None and sum(choosing) > len(choosing) / 2


def _ratio(first: float, second: float) -> float:
    """Of the smaller size to the larger. A reward that has lost its sign, or was discounted, is still near."""
    smaller, larger = sorted((abs(first), abs(second)))
    return smaller / larger if 0 < larger < np.inf else float(smaller == larger)


def _has_its_names(checked: Checked) -> bool:
    """Whether the table's keys are the scenario's words for its states."""
    reference = checked.replay.reference
    words = {part.casefold() for key in checked.replay.table.keys for part in key if isinstance(part, str)}
    return all(reference.problem.label(int(s)).casefold() in words for s in np.flatnonzero(reference.open))


def _likeness(checked: Checked) -> float:
    """Grids of one size have the same moves, so it goes by the rewards and ends that set a problem apart."""
    replay, reference = checked.replay, checked.replay.reference
    pairs = [
        (pair.theirs, pair.right) for pair in checked.comparison().all_pairs() if pair.theirs and pair.right
    ]
    unused = np.count_nonzero(replay.alignment.states < 0) / len(replay.alignment.states)
    if unused > (MOST_PADDING if reference.size >= FEW_STATES else 0.34):
        return 0.0
    if not pairs:
        return replay.alignment.fit * SAME_PROBLEM
    if _has_states_of_its_own(replay) or _is_no_q_table(replay):
        return 0.0
    usual = [Counter(round(pair[side].constant, 6) for pair in pairs).most_common(1)[0][0] for side in (0, 1)]
    marks = [
        (not same(theirs.constant, usual[0]), not same(right.constant, usual[1])) for theirs, right in pairs
    ]
    is_written = np.isin(np.arange(reference.size), replay.alignment.states[replay.table.links[:, 0]])
    ends = [
        (not is_written[s], not reference.open[s])
        for s in range(reference.size)
        if reference.matters[s] or not is_written[s]
    ]
    overlaps = [[theirs and right for theirs, right in some if theirs or right] for some in (marks, ends)]
    places = np.mean([float(np.mean(overlap)) for overlap in overlaps if overlap] or [1.0])
    amounts = np.mean([same(theirs.constant, right.constant) for theirs, right in pairs])
    moves = np.mean([theirs.weights.keys() == right.weights.keys() for theirs, right in pairs])
    weights = np.mean([theirs.has_weights_of(right) for theirs, right in pairs])
    if reference.size < FEW_STATES:  # so small a problem has no features but its numbers
        likeness = float(0.5 * amounts + 0.4 * moves + 0.1 * weights) * (1 if amounts > 0.6 else 0.5)
        has_its_moves = weights == 1 and not unused and reference.size >= TELLING_STATES
        return max(likeness, SIMILAR_PROBLEM) if has_its_moves or _has_its_names(checked) else likeness
    sizes = np.mean([_ratio(theirs.constant, right.constant) for theirs, right in pairs])
    likeness = float(0.65 * places + 0.1 * sizes + 0.2 * moves + 0.05 * weights)
    if len(overlaps[1]) > 1 and all(overlaps[1]):  # the same walls and ends
        likeness = max(likeness, SAME_PROBLEM if len(overlaps[1]) > 2 and same(*usual) else SIMILAR_PROBLEM)
    is_rare = reference.size >= RARE_SIZE and reference.problem.shape != (8, 8)
    if moves < FEW_MOVES and not _has_its_shape(replay):
        return min(likeness, SIMILAR_PROBLEM - 0.01)
    return likeness + RARE_SHAPE_BONUS if is_rare else likeness


def _has_its_shape(replay: Replay) -> bool:
    """Whether the table is a list of just the states, or a grid of the map's size."""
    problem, parts = replay.reference.problem, replay.alignment.parts or slice(None)
    keys = {key[parts] for key in replay.table.keys}
    extents = sorted(count for axis in zip(*keys, strict=False) if (count := len(set(axis))) > 1)
    return extents == sorted(problem.shape) or (len(extents) == 1 and abs(len(keys) - problem.size) <= 2)
