"""Finds numbers that a program sets differently from the scenario on purpose.

Such a number is written in the program or handed to it, is used for nothing else, and explains the differences
that it touches. One that the program works out from its other numbers, such as 1 - gamma, is a slip.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from operator import and_

import numpy as np

from dptui.debug.alignment import Replay
from dptui.debug.backups import Checked
from dptui.debug.blame import flat
from dptui.debug.classify import MOST, usual_factor
from dptui.debug.findings import Line, Parameter
from dptui.debug.recording import Recording
from dptui.debug.reference import Reference
from dptui.debug.terms import SAME, Pair, same
from dptui.engine.arrays import Floats
from dptui.errors import InputError

LEFT_UNEXPLAINED = 0.3  # the share of sums that may still differ, for a bug besides
MAX_LITERALS = 6
LEAST_DISCOUNT = 0.1  # a smaller one is a typing slip, or a threshold passed in its place
USUAL_DISCOUNT = 0.85  # a smaller number behind every weight may be a chance
TYPED_DECIMALS = 4  # at most, in a number that is handed to a program

STEP_REWARD = "grid.step_reward"
_CELL_REWARD = re.compile(r"cells\..+\.reward")


def fit(
    recording: Recording, checked: Checked, is_one_of_many: bool
) -> tuple[Reference, tuple[Parameter, ...]] | None:
    """`is_one_of_many`: the program has other runs, which may be why the scenario's own number is in it too."""
    found: list[Parameter] = []
    current = checked
    for propose in (_discount, _chances, _named, _common_factor, _step_cost, _rewards):
        for parameters in propose(recording, current):
            is_ignored = any(_is_ignored(recording, current, parameter) for parameter in parameters)
            trial = None if is_ignored and not is_one_of_many else _changed(current, parameters)
            if trial and (gaps(trial) < gaps(current) or propose is _common_factor):
                found += [each for each in parameters if each.yours != each.scenario]
                current = trial
                break
    return (current.replay.reference, tuple(found)) if found and _explains(checked, current, found) else None


def _explains(before: Checked, after: Checked, found: list[Parameter]) -> bool:
    """Most sums now agree. Or a bug besides spoils their weights or their constants, but not both."""
    old, new = before.comparison().all_pairs(), after.comparison().all_pairs()
    if after.latent <= LEFT_UNEXPLAINED * len(new):
        return True
    if all(each.line for each in found) and sum(map(_same_constant, new)) >= MOST * len(new):
        return True
    factor = usual_factor(old)
    return factor is not None and all(map(_same_weights, new)) and not _has_scaled_rewards(old, factor)


def _is_ignored(recording: Recording, checked: Checked, parameter: Parameter) -> bool:
    """A program that sets the scenario's discount or chance, and uses another, has mixed them up."""
    own, yours = float(parameter.scenario or 0), float(parameter.yours)
    if not 0 < own < 1 or parameter.key.endswith("reward") or "slip" in parameter.key:
        return False
    reference = checked.replay.reference
    is_a_chance = parameter.key == "gamma" and bool(np.isclose(reference.chance, own).any())
    if parameter.line is None or is_a_chance or not recording.has_literal(yours):
        return False
    # A default in a function's signature is there to be overridden, and a number in a formula has another job.
    setting = {site.place for site in recording.sites if site.kind in ("assign", "call")}
    formulas = {site.place for site in recording.sites if site.kind == "arithmetic"}
    places = {site.place for site in recording.sites if site.number == own} - formulas - {parameter.line}
    return bool(places & setting if parameter.line in setting else places)


def _stands_alone(recording: Recording, line: Line) -> bool:
    """Whether the line only gives a name to one number."""
    kinds = [site.kind for site in recording.sites if site.place == line]
    return kinds.count("number") == 1 and set(kinds) <= {"number", "assign"}


def _is_short(number: float) -> bool:
    """As a number from the command line or a file is."""
    return same(number, round(number, TYPED_DECIMALS))


def _origin(recording: Recording, checked: Checked, sites: int) -> Line | None:
    """The line that fetches a number before the loop, if only one does."""
    found = [recording.sites[site] for site in flat(sites, 1, only_data=True)]
    computing = {site.place for site in found if site.kind in ("arithmetic", "table")}
    looping = [recording.sites[site] for site in flat(checked.loop.ran, 1)]
    computing |= {site.place for site in looping if site.kind in ("call", "assign", "store")}
    computing |= {site.place for site in recording.sites if site.kind == "loop"}
    calling = {site.place for site in recording.sites if site.kind == "call"}
    lines = {site.place for site in found if site.kind == "assign"} & calling - computing
    return lines.pop() if len(lines) == 1 else None


def _behind_every_weight(checked: Checked) -> int:
    return max(reduce(and_, (read.sites for _, read in checked.replay.table.reads), -1), 0)


def gaps(checked: Checked) -> int:
    """How many sums have another constant than the model's, plus how many have other weights."""
    pairs = [pair for pair in checked.comparison().all_pairs() if pair.theirs and pair.right]
    return sum((not _same_constant(pair)) + (not _same_weights(pair)) for pair in pairs)


def _same_constant(pair: Pair) -> bool:
    return (
        pair.theirs is not None and pair.right is not None and same(pair.theirs.constant, pair.right.constant)
    )


def _same_weights(pair: Pair) -> bool:
    return pair.theirs is not None and pair.right is not None and pair.theirs.has_weights_of(pair.right)


def _changed(checked: Checked, parameters: list[Parameter]) -> Checked | None:
    replay = checked.replay
    try:
        reference = Reference(
            replay.reference.scenario.changed({each.key: each.yours for each in parameters})
        )
    except InputError:
        return None
    if reference.available.shape != replay.reference.available.shape:
        return None
    return replace(checked, replay=Replay(replace(replay.alignment, reference=reference), replay.table))


def _literals(recording: Recording, pairs: list[Pair], of_weights: bool) -> dict[float, Line]:
    sites = 0
    for pair in pairs[:200]:
        if pair.theirs:
            sites |= pair.theirs.all_sites if of_weights else pair.theirs.source.sites
    return {
        number: recording.sites[site].place for site, number in reversed(recording.literals(sites).items())
    }


def _discount(recording: Recording, checked: Checked) -> Iterator[list[Parameter]]:
    pairs, gamma = checked.comparison().all_pairs(), checked.replay.reference.gamma
    if factor := usual_factor(pairs):
        theirs, common = round(factor * gamma, 9), _behind_every_weight(checked)
        # A whole 1 is in every step to a neighbour, so it proves nothing unless it is set by itself.
        is_set = any(
            site.number == gamma and _stands_alone(recording, site.place) for site in recording.sites
        )
        shared = [(n, recording.sites[site].place) for site, n in recording.literals(common).items()]
        alone = [(float(n), line) for n, line in shared if _stands_alone(recording, line) and not is_set]
        for number, line in (*alone, *_literals(recording, pairs, of_weights=True).items()):
            if (
                same(number, factor * gamma)
                and LEAST_DISCOUNT <= number <= 1
                and (isinstance(number, float) or not recording.has_literal(gamma))
            ):
                yield [Parameter("gamma", float(number), gamma, line)]
        chances = set(checked.replay.reference.chance.round(9).tolist()) | {
            1 / checked.replay.reference.actions
        }
        is_typed = any(same(n, theirs) for n in _literals(recording, pairs, of_weights=True))
        fractions = {n for n in recording.literals(common).values() if 0 < n < 1} - chances
        # Chances that all fall short by one factor shrink the rewards too, which a discount does not.
        is_discount = not fractions and not is_typed and _is_short(theirs)
        if is_discount and LEAST_DISCOUNT <= theirs < 1 and not _has_scaled_rewards(pairs, factor):
            yield [Parameter("gamma", theirs, gamma, _origin(recording, checked, common))]


def _common_factor(recording: Recording, checked: Checked) -> Iterator[list[Parameter]]:
    """Where a bug spoils the weights, the discount is still the one fraction that is behind them all."""
    reference, pairs = checked.replay.reference, checked.comparison().all_pairs()
    numbers = recording.literals(_behind_every_weight(checked))
    fractions = {site: n for site, n in numbers.items() if USUAL_DISCOUNT <= n < 1}
    is_spoilt = sum(map(_same_weights, pairs)) < LEFT_UNEXPLAINED * len(pairs)
    if (
        is_spoilt
        and len(fractions) == 1
        and (reference.gamma == 1 or not recording.has_literal(reference.gamma))
    ):
        ((site, number),) = fractions.items()
        if not np.isclose(reference.model.terms().probability, number).any() and not same(
            number, reference.gamma
        ):
            yield [Parameter("gamma", float(number), reference.gamma, recording.sites[site].place)]


def _has_scaled_rewards(pairs: list[Pair], factor: float) -> bool:
    both = [(p.theirs.constant, p.right.constant) for p in pairs if p.theirs and p.right and p.right.constant]
    return sum(same(theirs, factor * right) for theirs, right in both) > len(both) / 2


def _uneven(checked: Checked) -> list[Pair]:
    pairs = checked.comparison().all_pairs()
    uneven = [pair for pair in pairs if pair.theirs and pair.right and not _same_weights(pair)]
    return uneven if len(uneven) > len(pairs) / 2 else []


def _fractions(recording: Recording, checked: Checked) -> list[tuple[float, Line | None]]:
    """The numbers that could be behind their chances: those that they wrote, or else the chances themselves."""
    pairs, gamma = _uneven(checked), checked.replay.reference.gamma
    literals = _literals(recording, pairs, of_weights=True)
    written: list[tuple[float, Line | None]] = [(n, line) for n, line in literals.items() if 0 < n < 1]
    if any(not same(number, gamma) for number, _ in written):
        return written
    chances = Counter(
        round(w / gamma, 9) for pair in pairs if pair.theirs for w in pair.theirs.weights.values()
    )
    line = _origin(recording, checked, _behind_every_weight(checked))
    return written + [(n, line) for n, _ in chances.most_common(3) if 0 < n < 1 and _is_short(n) and line]


def _chances(recording: Recording, checked: Checked) -> Iterator[list[Parameter]]:
    settings = checked.replay.reference.scenario.settings
    for number, line in _fractions(recording, checked)[:MAX_LITERALS]:
        candidates: list[dict[str, float]] = []
        if "gambler.p_win" in settings:
            candidates = [{"gambler.p_win": number}]
        elif settings.get("grid.slip.left"):
            candidates = list(_slips(number))
        for changes in candidates:
            parameters = [
                Parameter(key, round(value, 12), settings[key], line) for key, value in changes.items()
            ]
            trial = _changed(checked, parameters)
            if trial and sum(
                not _same_weights(pair) for pair in trial.comparison().all_pairs()
            ) < LEFT_UNEXPLAINED * len(_uneven(checked)):
                yield parameters


def _slips(number: float) -> Iterator[dict[str, float]]:
    """The number may be the chance of each slip, of any slip, or of none."""
    for ways in (("left", "right"), ("left", "right", "back")):
        for slip in (number, number / len(ways), (1 - number) / len(ways), *[number / 4][: len(ways) - 2]):
            yield {f"grid.slip.{way}": slip for way in ways}


def _named(recording: Recording, checked: Checked) -> Iterator[list[Parameter]]:
    """The scenario's own [parameters]."""
    settings = checked.replay.reference.scenario.settings
    wrong = [pair for pair in checked.comparison().all_pairs() if not pair.agrees]
    for key in (key for key in settings if key.startswith("parameters.")):
        for number, line in list(_literals(recording, wrong, of_weights=True).items())[:MAX_LITERALS]:
            parameters = [Parameter(key, float(number), settings[key], line)]
            if number != -settings[key] and (trial := _changed(checked, parameters)) and not trial.latent:
                yield parameters


def _step_cost(recording: Recording, checked: Checked) -> Iterator[list[Parameter]]:
    """One cost for every step, in place of a prize at the goal, is the other usual way to ask for a short path."""
    settings = checked.replay.reference.scenario.settings
    prizes = {key: value for key, value in settings.items() if _CELL_REWARD.fullmatch(key)}
    pairs = [pair for pair in checked.comparison().all_pairs() if pair.theirs]
    constants = {round(pair.theirs.constant, 10) for pair in pairs if pair.theirs}
    if settings.get(STEP_REWARD) != 0 or len(prizes) != 1 or len(constants) != 1:
        return
    ((key, prize),), cost = prizes.items(), float(constants.pop())
    used = recording.literals(checked.replay.table.all_sites)
    is_forgotten = any(
        site.number == prize and number not in used and _stands_alone(recording, site.place)
        for number, site in enumerate(recording.sites)
    )
    line = _own_literal(recording, checked, cost, pairs, [])
    if line and cost < 0 < (prize or 0) and not is_forgotten:
        yield [Parameter(STEP_REWARD, cost, settings[STEP_REWARD], line), Parameter(key, cost, prize, line)]


def _rewards(recording: Recording, checked: Checked) -> Iterator[list[Parameter]]:
    settings = checked.replay.reference.scenario.settings
    pairs = [pair for pair in checked.comparison().all_pairs() if pair.theirs and pair.right]
    if all(map(_same_constant, pairs)):
        return
    # A cell with no reward of its own pays the step's.
    inherited = [key for key, value in settings.items() if _CELL_REWARD.fullmatch(key) and value is None]
    settings = {**settings, **dict.fromkeys(inherited, settings.get(STEP_REWARD))}
    keys = [
        key for key, value in settings.items() if key.endswith("reward") and isinstance(value, int | float)
    ]
    slopes = {key: _slopes(checked, pairs, Parameter(key, settings[key] + 1, None, None)) for key in keys}
    found, moves = [], _moves(pairs, slopes)
    for key, move in moves.items():
        number = round(settings[key] + move + (moves.get(STEP_REWARD, 0) if key in inherited else 0), 10)
        touched = [pair for pair, slope in zip(pairs, slopes[key], strict=True) if slope]
        others = [pair for pair, slope in zip(pairs, slopes[key], strict=True) if not slope]
        line = _own_literal(recording, checked, checked.replay.alignment.sign * number, touched, others)
        # A reward that has lost its sign, or gone missing, is a slip.
        is_lost = (number * settings[key] < 0 and key not in inherited) or (not number and key != STEP_REWARD)
        if line and not is_lost:
            found.append(Parameter(key, number, settings[key], line))
    is_swapped = {each.yours for each in found} == {each.scenario for each in found}
    if found and not is_swapped:
        yield found


def _moves(pairs: list[Pair], slopes: dict[str, Floats]) -> dict[str, float]:
    """How far each reward differs, going by most of the constants that it is part of. The commonest comes first."""
    left = np.array(
        [pair.theirs.constant - pair.right.constant for pair in pairs if pair.theirs and pair.right]
    )
    moves, waiting = {}, sorted(slopes, key=lambda key: np.count_nonzero(slopes[key]))
    while waiting:
        key = waiting.pop()
        is_touched = np.abs(slopes[key]) > SAME
        is_alone = is_touched & ~np.any([slopes[other] for other in waiting] or [0 * left], axis=0)
        used = is_alone if is_alone.any() else is_touched
        votes = Counter((left[used] / slopes[key][used]).round(7).tolist())
        for move, count in votes.most_common(1):
            if count >= MOST * used.sum() and SAME < abs(move) < np.inf:
                moves[key], left = move, left - move * slopes[key]
    return moves


def _slopes(checked: Checked, pairs: list[Pair], raised: Parameter) -> Floats:
    """How much each right constant grows when a reward grows by 1."""
    trial = _changed(checked, [raised])
    if trial is None:
        return np.zeros(len(pairs))
    comparison = trial.comparison()
    rises = [comparison.rights(p.cell)[p.action].constant - p.right.constant for p in pairs if p.right]
    return np.array(rises).round(12)


def _own_literal(
    recording: Recording, checked: Checked, number: float, touched: list[Pair], others: list[Pair]
) -> Line | None:
    """Where this number is written or fetched, for these rewards alone. It may be a cost that is subtracted."""
    here, elsewhere = 0, 0
    for pair in touched:
        here |= pair.theirs.source.sites if pair.theirs else 0
    for pair in others:
        elsewhere |= pair.theirs.source.sites if pair.theirs else 0
    literals = recording.literals(here & ~elsewhere)
    sites = [site for sign in (1, -1) for site, value in literals.items() if same(sign * value, number)]
    if sites:
        return recording.sites[sites[0]].place
    is_written = any(same(abs(value), abs(number)) for value in recording.literals(here).values())
    return _origin(recording, checked, here & ~elsewhere) if _is_short(number) and not is_written else None
