"""Checks a policy that a program keeps in a variable, whatever its labels for the actions."""

import itertools
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from dptui.debug.alignment import matching
from dptui.debug.backups import Checked
from dptui.debug.blame import Flaw
from dptui.debug.findings import Fault
from dptui.debug.greedy import final_choices, policy_fault, policy_scores
from dptui.debug.layouts import layouts
from dptui.debug.recording import Recording
from dptui.debug.records import Key, StoredPolicy
from dptui.engine.arrays import Mask

LEAST_COVER = 0.8  # of the states, for a container to count as a policy
NEARLY_AS_GOOD = 1.3
MAX_PERMUTED = 6  # actions
BLANKS = " _.-·#"

Choices = dict[int, set[Hashable]]  # a state's labels


def check_stored(recording: Recording, checked: Checked) -> tuple[Flaw | None, bool]:
    """The flaw, and whether any policy was found. One greedy policy is enough: the others may be older."""
    greedy = final_choices(checked)
    faults = [
        _mislabelled(choices, checked, greedy)
        for policy in checked.loop.policies[::-1]
        for choices in _readings(policy, checked)
    ]
    if not faults or not all(faults):
        return None, bool(faults)
    # The plainest reading that is nearly as good as the best.
    least = min(found[0] for found in faults if found)
    count, fault = next(found for found in faults if found and found[0] <= NEARLY_AS_GOOD * least)
    return Flaw(
        fault, policy_scores(recording, checked), progress=(-count,), is_of_a_stored_policy=True
    ), True


def _readings(policy: StoredPolicy, checked: Checked) -> Iterator[Choices]:
    """Each way to take a container as labels of actions by state: one label, a list of them, or a row of chances."""
    reference = checked.replay.reference
    wanted = reference.open & reference.matters
    for cut in dict.fromkeys((0, 1, 2)):
        cells = [
            (key[: len(key) - cut], key[len(key) - cut :], item)
            for key, item in policy.cells
            if len(key) > cut
        ]
        keys = list(dict.fromkeys(key for key, _, _ in cells))
        for states in _key_maps(keys, checked) if keys else ():
            rows: dict[int, list[tuple[Key, Any]]] = {}
            for key, rest, item in cells:
                if states[key] >= 0 and wanted[states[key]] and item is not None:
                    rows.setdefault(states[key], []).append((rest, item))
            # A route drawn on a map leaves most cells blank.
            filled = sum(
                any(not isinstance(item, str) or item.strip(BLANKS) for _, item in row)
                for row in rows.values()
            )
            for choices in _labels(rows) if filled >= LEAST_COVER * wanted.sum() else ():
                if (
                    0
                    < len(set().union(*choices.values()))
                    <= reference.actions + (reference.actions > MAX_PERMUTED)
                ):
                    yield choices


def _key_maps(keys: list[Key], checked: Checked) -> Iterator[dict[Key, int]]:
    alignment = checked.replay.alignment
    own = {
        key[alignment.parts or slice(None)]: int(state)
        for key, state in zip(alignment.keys, alignment.states, strict=True)
    }
    reference = checked.replay.reference
    skips_the_ends = len(keys) == reference.open.sum() < len(own) and any(
        not reference.open[own.get(key, 0)] for key in keys
    )
    if sum(key in own for key in keys) >= LEAST_COVER * len(keys) and not skips_the_ends:
        yield {key: own.get(key, -1) for key in keys}
    if len(keys) <= 2 * reference.size + 30 and not (own.keys() >= set(keys) and len(keys[0]) > 1):
        for name, states in layouts(keys, reference):
            if (
                name != "reordered"
                and not (skips_the_ends and (~reference.open[states]).any())
                and (name == alignment.layout or len(keys[0]) != len(next(iter(own))))
            ):
                yield dict(zip(keys, states.tolist(), strict=True))


def _labels(rows: dict[int, list[tuple[Key, Any]]]) -> Iterator[Choices]:
    items = [item for row in rows.values() for _, item in row]
    are_numbers = all(isinstance(item, int | float) for item in items)
    is_row = any(rest for row in rows.values() for rest, _ in row)
    if is_row and are_numbers and all(0 <= item <= 1 for item in items):
        tops = {state: max(item for _, item in row) for state, row in rows.items()}
        yield {state: {rest for rest, item in row if item == tops[state] > 0} for state, row in rows.items()}
    if any(isinstance(item, float) and not item.is_integer() for item in items):
        return
    if all(isinstance(item, bool) for item in items):
        return
    if is_row:
        yield {state: {tuple(item for _, item in row)} for state, row in rows.items()}
    yield {state: {item for _, item in row} for state, row in rows.items()}
    if all(isinstance(item, str | tuple) for item in items):
        yield {state: {part for _, item in row for part in item} - set(" ,/|") for state, row in rows.items()}


def _mislabelled(choices: Choices, checked: Checked, greedy: Mask) -> tuple[int, Fault] | None:
    """None if the labels can stand for actions in such a way that all are greedy. Otherwise, how many states fail."""
    labels = list(dict.fromkeys(label for row in choices.values() for label in row))
    marks = np.zeros((len(labels), greedy.shape[1]), bool)
    for state, row in choices.items():
        marks[[labels.index(label) for label in row], state] = True
    misses = (
        marks.astype(int) @ np.vstack([~greedy, np.ones(greedy.shape[1], bool)]).T
    )  # last column: no action
    meanings = list(_meanings(labels, misses, checked))
    counts = [misses[range(len(labels)), actions].sum() for actions in meanings]
    is_named = checked.replay.reference.actions > MAX_PERMUTED or len(meanings) == 1
    slack = NEARLY_AS_GOOD if is_named else 1
    meaning = next(each for each, count in zip(meanings, counts, strict=True) if count <= slack * min(counts))
    wrong = marks & np.vstack([~greedy, np.ones(greedy.shape[1], bool)])[list(meaning)]
    if not wrong.any():
        return None
    state = int(wrong.any(axis=0).argmax())
    label = int(wrong[:, state].argmax())
    is_known = meaning[label] >= 0 and (is_named or wrong.sum() < marks.sum() / 4)
    yours: int | str | None = meaning[label] if is_known else None
    if (
        len(meanings) > 1
        and isinstance(labels[label], int | float)
        and len(greedy) > MAX_PERMUTED
        and meaning is not meanings[0]
    ):
        yours = None  # an amount, which may or may not be counted from the first
    return int(wrong.sum()), policy_fault("not-greedy", checked, state, yours, greedy)


def _meanings(labels: list[Any], misses: Any, checked: Checked) -> Iterator[Sequence[int]]:
    """The action that each label could stand for; -1 for none."""
    problem = checked.replay.reference.problem
    names = [name.casefold() for name in problem.actions]
    plain = [label[0] if isinstance(label, tuple) and len(label) == 1 else label for label in labels]
    if problem.arrows is None and all(
        isinstance(label, str) and label.casefold() in names for label in plain
    ):
        yield [names.index(label.casefold()) for label in plain]
    elif len(names) <= MAX_PERMUTED:
        yield from itertools.permutations(range(len(names)), len(labels))
    elif all(isinstance(label, int | float) for label in plain) and all(
        name.lstrip("-").isdigit() for name in names
    ):
        for sign in (1, -1):
            yield [names.index(word) if (word := str(sign * int(label))) in names else -1 for label in plain]
        yield [int(label) if 0 <= label < len(names) else -1 for label in plain]
    else:
        yield matching(-misses[:, :-1].astype(float)).tolist()
