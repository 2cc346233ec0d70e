"""A backup written out as a student would write it."""

from collections.abc import Iterator

import numpy as np

from dptui.engine.arrays import NOISE, largest
from dptui.engine.terms import END
from dptui.engine.worked import ActionSum, Outcome, Worked
from dptui.numerals import Digits, short
from dptui.problems.problem import Problem

FRESH = "′"  # marks a value already updated in this sweep


def taken(worked: Worked) -> list[ActionSum]:
    """The actions whose q makes the value."""
    if worked.takes_max:
        return [max(worked.actions, key=lambda action: (action.weight, action.q))] if worked.actions else []
    return [action for action in worked.actions if action.weight]


def telling_apart(worked: Worked, digits: Digits) -> Digits:
    """With a few more decimals, if the best q would look the same as a worse one."""
    top = max((action.q for action in worked.actions), default=0.0)
    beaten = max((action.q for action in worked.actions if not action.best), default=None)
    for more in range(3):
        finer = Digits(np.array([digits.lowest, digits.highest]), digits.decimals + more) if more else digits
        if beaten is None or finer(top) != finer(beaten):
            return finer
    return digits


def value_name(problem: Problem, state: int) -> str:
    return f"V({problem.label(state)})"


def working(worked: Worked, problem: Problem, digits: Digits, most: int, width: int = 80) -> list[str]:
    """The sum that gives the state's value, with at most `most` terms spelt out."""
    actions = taken(worked)
    if not actions:
        return ["A wall is not a state." if problem.walls[worked.state] else "No action: the value is fixed."]
    exact = sum(action.q * (1 if worked.takes_max else action.weight) for action in actions)
    if len(actions) == 1 and (worked.takes_max or actions[0].weight == 1):
        lines = action_sum(worked, actions[0], problem, digits, most, "V", width)
    else:
        terms = [f"{short(action.weight, 3)}×{_signed(digits(action.q))}" for action in actions[: 2 * most]]
        terms += [f"{len(actions) - len(terms)} more"] * (len(actions) > len(terms))
        lines = ["V = Σ π(a)·q(a)", *_packed(terms, width), f"  = {digits(exact)}"]
    if digits(exact) != digits(worked.result):
        lines.append(f"  stored as {digits(worked.result)}, by mistake")
    return lines


def action_sum(
    worked: Worked, action: ActionSum, problem: Problem, digits: Digits, most: int, name: str, width: int = 80
) -> list[str]:
    outcomes, gamma = worked.outcomes(action.action), short(worked.gamma)
    if len(outcomes) == 1:
        only = outcomes[0]
        if only.next == END:
            return [f"{name} = r, and the episode ends", f"  = {digits(action.q)}"]
        numbers, result = f"  = {_pay(only, gamma, digits, ' × ')}", f" = {digits(action.q)}"
        lines = [numbers + result] if len(numbers + result) <= width else [numbers, f" {result}"]
        return [f"{name} = r + γ·{value_name(problem, only.next)}", *lines]
    shown = outcomes if len(outcomes) <= most else outcomes[: max(1, most - 1)]
    lines = [f"{name} = Σ p·(r + γ·V(next))"]
    for number, outcome in enumerate(shown):
        term = f"  {'+' if number else '='} {short(outcome.probability, 3)}×({_pay(outcome, gamma, digits, '×')})"
        where = f" at {problem.label(outcome.next)}"
        lines.append(term + where * (len(term + where) <= width))
    if rest := outcomes[len(shown) :]:
        share = sum(each.probability * (each.reward + worked.gamma * each.value) for each in rest)
        lines.append(f"  + {digits(share)} from {len(rest):,} more")
    return [*lines, f"  = {digits(action.q)}"]


def _pay(outcome: Outcome, gamma: str, digits: Digits, times: str) -> str:
    return f"{short(outcome.reward, 5)} + {gamma}{times}{digits(outcome.value)}{FRESH * outcome.fresh}"


def _signed(number: str) -> str:
    return f"({number})" if number.startswith("-") else number


def _packed(terms: list[str], width: int) -> Iterator[str]:
    line = f"  = {terms[0]}"
    for term in terms[1:]:
        if len(line) + len(term) + 3 > width:
            yield line
            line = " "
        line += f" + {term}"
    yield line


def action_row(worked: Worked, action: ActionSum, problem: Problem, digits: Digits) -> list[str]:
    """Action, next state, reward, V(next) and q. With several outcomes, the last three are means."""
    own = worked.terms.action == action.action
    # Merging outcomes matters only to a short list, and car rental has hundreds for each action.
    outcomes = worked.outcomes(action.action) if own.sum() <= 20 else []
    is_certain = len(outcomes) == 1
    where = problem.mention(outcomes[0].next) if is_certain else f"{len(outcomes) or own.sum()} ways"
    reward = short(action.reward, 5) if is_certain else short(float(digits(action.reward)), 7)
    if abs(action.reward) <= NOISE * largest(worked.terms.reward[own]):  # gains and costs that cancel
        reward = "0"
    value = digits(action.value) + FRESH * bool(worked.fresh[own].any())
    return [problem.glyphs[action.action], where, reward, value, digits(action.q)]
