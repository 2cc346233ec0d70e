"""The catalogue of common bugs. Most rewrite the model, so that the sweep needs no branch for them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from dptui.engine.arrays import Floats, Ints
from dptui.engine.model import Model
from dptui.engine.settings import Method, Solver
from dptui.engine.terms import END, Terms
from dptui.errors import InputError, quoted, suggestion
from dptui.problems.problem import Context, Problem, Source, refuse_if_too_large

Rewrite = Callable[[Problem, Solver], Model]
Tuning = tuple[dict[str, Any], str]  # further changes, and the words that they add to `does`


def _untuned(problem: Problem) -> Iterator[Tuning]:
    yield {}, ""


@dataclass(frozen=True)
class Mistake:
    does: str  # completes "Your code ..."
    fix: str
    rewrite: Rewrite | None = None
    flags: Mapping[str, Any] = field(default_factory=dict)  # of `Context`, for the problem's builder
    needs: tuple[str, ...] = ()  # the kinds of problem where it can happen; empty for all
    affects: Callable[[Method], bool] = lambda method: True
    tunings: Callable[[Problem], Iterator[Tuning]] = _untuned  # its usual forms
    reads_gamma: bool = False  # the rewritten rewards depend on gamma

    def can_happen(self, kind: str, problem: Problem, solver: Solver) -> bool:
        if self.flags.get("ignore_endings") and (problem.endings is None or not len(problem.endings.states)):
            return False
        return (not self.needs or kind in self.needs) and self.affects(solver.method)


def build(source: Source, context: Context, gamma: float, solver: Solver) -> Problem:
    """The problem as a solver with `solver.mistakes` sees it."""
    mistakes = [mistake for name, mistake in MISTAKES.items() if name in solver.mistakes]
    for mistake in mistakes:
        context = replace(context, **mistake.flags)
    problem = source.build(context)
    problem = replace(problem, model=replace(problem.model, gamma=gamma))
    if gamma == 1 or mistakes:
        _refuse_if_too_large_to_list(problem.model)
    for mistake in mistakes:
        if mistake.rewrite:
            problem = replace(problem, model=mistake.rewrite(problem, solver))
    return problem


def _refuse_if_too_large_to_list(model: Model) -> None:
    """Mistakes, and the search for loops at gamma 1, write out every transition."""
    if model.size > 1000:
        sample = np.arange(0, model.size, model.size // 50)
        refuse_if_too_large(0, 0, len(model.terms(sample)) * model.size // len(sample))


def _each_term(**columns: Callable[[Terms, float], Floats | Ints]) -> Rewrite:
    def rewrite(problem: Problem, solver: Solver) -> Model:
        terms, gamma = problem.model.terms(), problem.model.gamma
        changed: dict[str, Any] = {name: column(terms, gamma) for name, column in columns.items()}
        return problem.model.with_terms(replace(terms, **changed))

    return rewrite


_discounted_reward = _each_term(reward=lambda terms, gamma: gamma * terms.reward)


def _double_discount(problem: Problem, solver: Solver) -> Model:
    return replace(_discounted_reward(problem, solver), gamma=problem.model.gamma**2)


def _unweighted_reward(problem: Problem, solver: Solver) -> Model:
    terms = problem.model.terms()
    terms = terms[terms.probability > 1e-150]
    return problem.model.with_terms(replace(terms, reward=terms.reward / terms.probability))


def _with_smaller_chances(model: Model, terms: Terms, chances: Floats) -> Model:
    """The probability that is lost adds nothing, just as an unpaid step to END does."""
    lost = replace(terms, next=np.full_like(terms.next, END), probability=terms.probability - chances)
    lost = replace(lost, reward=np.zeros(len(lost)))[lost.probability > 0]
    return model.with_terms(Terms.joined([replace(terms, probability=chances), lost]))


def _weighted_max(problem: Problem, solver: Solver) -> Model:
    terms, offered = problem.model.terms(), problem.model.available.sum(axis=0)
    return _with_smaller_chances(problem.model, terms, terms.probability / offered[terms.state])


def _rounded_probabilities(problem: Problem, solver: Solver) -> Model:
    terms = problem.model.terms()
    chances = np.minimum(np.floor(terms.probability * 100 + 1e-6) / 100, terms.probability)
    return _with_smaller_chances(problem.model, terms, chances)


def _shared_rows(problem: Problem, solver: Solver) -> Model:
    """With two such tables, each column ends a sweep holding what its lowest cell with an action wrote."""
    model, states = problem.model, np.arange(problem.size).reshape(problem.shape)
    writers = np.where(model.acting[states], states, END).max(axis=0)
    terms = model.terms(np.unique(writers[writers != END]))
    column = terms.state % problem.shape[1]
    rows = Terms.joined([replace(terms, state=row[column]) for row in states])
    return model.with_terms(rows[~problem.walls[rows.state]])


def _entered_endings(problem: Problem) -> tuple[Terms, Ints, Floats]:
    """The terms of the other states, where entering an ending state pays its reward; those states; the rewards."""
    terms, endings = problem.model.terms(), problem.endings
    if endings is None:
        return terms, np.empty(0, np.intp), np.empty(0)
    terms = terms[~np.isin(terms.state, endings.states)]
    if not endings.paid_on_entry:
        bonus = np.zeros(problem.size + 1)
        bonus[endings.states] = endings.rewards
        terms = replace(terms, reward=terms.reward + bonus[terms.next])
    return terms, endings.states, endings.rewards


def _counted_twice(problem: Problem, solver: Solver) -> Model:
    terms, states, rewards = _entered_endings(problem)
    held = problem.model.held.copy()
    held[states] = rewards
    return problem.model.with_terms(terms, held)


def _keeps_paying(problem: Problem, solver: Solver) -> Model:
    terms, states, rewards = _entered_endings(problem)
    loops = Terms.of(states, np.zeros_like(states), states, np.ones(len(states)), rewards)
    return problem.model.with_terms(Terms.joined([terms, loops]))


def _only_the_last(of_same_next_state: bool) -> Rewrite:
    def rewrite(problem: Problem, solver: Solver) -> Model:
        terms = problem.model.terms()
        terms = terms[_in_outcome_order(terms, problem, solver.outcome_order)]
        group = terms.state.astype(np.int64) * len(problem.actions) + terms.action
        if of_same_next_state:
            group = group * (problem.size + 1) + terms.next + 1
        kept = np.zeros(len(terms), bool)
        kept[len(terms) - 1 - np.unique(group[::-1], return_index=True)[1]] = True
        # A lost term adds nothing, just as an unpaid step to END does.
        lossy = replace(terms, next=np.where(kept, terms.next, END), reward=terms.reward * kept)
        return problem.model.with_terms(lossy)

    return rewrite


def _in_outcome_order(terms: Terms, problem: Problem, order: tuple[str, ...]) -> Ints:
    names = [name.casefold() for name in order]
    if names == ["reverse"]:
        return np.arange(len(terms))[::-1]
    if names == ["gymnasium"]:
        names = ["right", "intended", "left"] if "intended" in problem.outcomes else []
    for name in names:
        if name not in problem.outcomes:
            fix = suggestion(name, [*problem.outcomes, "reverse", "gymnasium"])
            raise InputError(f"solver.outcome_order: this problem has no outcome {quoted(name)}. {fix}")
    rank = [names.index(name) if name in names else len(names) for name in problem.outcomes or ("",)]
    return np.argsort(np.array(rank)[terms.tag], kind="stable")


def _outcome_orders(problem: Problem) -> Iterator[Tuning]:
    yield {}, ""
    yield {"solver.outcome_order": ["reverse"]}, " (or the first, in the order that dptui lists them)"
    if "intended" in problem.outcomes:
        yield {"solver.outcome_order": ["gymnasium"]}, " (in Gymnasium's order)"


def _roundings(problem: Problem) -> Iterator[Tuning]:
    yield {}, " (float32)"
    for digits in range(7):
        yield {"solver.round_digits": digits}, f" ({digits} decimal{'s' * (digits != 1)})"


def _fault(**faults: Any) -> Rewrite:
    return lambda problem, solver: problem.model.with_faults(**faults)


def _rounded(problem: Problem, solver: Solver) -> Model:
    return _fault(storage="float32" if solver.round_digits is None else solver.round_digits)(problem, solver)


# Applied in this order: first what changes the problem, then the sum, then the solver's loop.
MISTAKES: dict[str, Mistake] = {
    "terminal-counted-twice": Mistake(
        "pays an ending state's reward on entering it, and again as that state's value",
        "Keep V(terminal) = 0 if entering it pays the reward.",
        _counted_twice,
        {"ignore_endings": True},
    ),
    "terminal-keeps-paying": Mistake(
        "lets an ending state loop on itself, paying its reward every step",
        "Skip terminal states in the sweep, and leave their value at 0.",
        _keeps_paying,
        {"ignore_endings": True},
    ),
    "terminal-ignored": Mistake(
        "backs up an ending state like any other, so episodes never end",
        "Skip terminal states, or write r + gamma * V[next] * (not terminated).",
        flags={"ignore_endings": True},
    ),
    "edge-moves-dropped": Mistake(
        "skips the moves that would leave the grid, while the others keep their weight",
        "Count a move off the grid as staying in place: next = state.",
        flags={"drop_edge_moves": True},
        needs=("grid",),
    ),
    "negative-index-wraps": Mistake(
        "reads row or column -1, which in Python is the last one",
        "Test 0 <= row and 0 <= column too, not only the upper bounds.",
        flags={"wrap_negative_index": True},
        needs=("grid",),
    ),
    "overwritten-outcomes": Mistake(
        "keeps only the last of the outcomes that share a next state",
        "Build the table with P[s, a, next] += p, not =.",
        _only_the_last(of_same_next_state=True),
        tunings=_outcome_orders,
    ),
    "last-outcome-only": Mistake(
        "keeps only the last outcome of each action",
        "Add up the outcomes with q += p * (r + gamma * V[next]), not =.",
        _only_the_last(of_same_next_state=False),
        tunings=_outcome_orders,
    ),
    "unweighted-reward": Mistake(
        "adds each reward without its probability: Σ (r + γ·p·V)",
        "Weight the reward too: p * (r + gamma * V[next]).",
        _unweighted_reward,
    ),
    "discounted-reward": Mistake(
        "discounts the reward as well as the next value: γ·Σ p·(r + V)",
        "Discount only the next value: r + gamma * V[next].",
        _discounted_reward,
        reads_gamma=True,
    ),
    "double-discount": Mistake(
        "applies gamma twice: γ·Σ p·(r + γ·V)",
        "Apply gamma once, inside the sum: p * (r + gamma * V[next]).",
        _double_discount,
        reads_gamma=True,
    ),
    "own-value": Mistake(
        "reads the state's own value in place of the next state's",
        "Read V[next], not V[state].",
        _each_term(next=lambda terms, gamma: np.where(terms.next == END, END, terms.state)),
    ),
    "rounded-probabilities": Mistake(
        "cuts each probability to two decimals, such as 0.33 for 1/3, so they add up to less than 1",
        "Write the fraction itself: 1 / 3.",
        _rounded_probabilities,
    ),
    "weighted-max": Mistake(
        "takes the maximum of π·q, keeping the random policy's weight on each action",
        "Drop the weight: V = max(q). Only policy evaluation weights the actions.",
        _weighted_max,
        affects=lambda method: not method.follows_policy,
    ),
    "shared-rows": Mistake(
        "makes every row of its table the same list, as [[0] * n] * m does",
        "Make each row a list of its own: [[0] * n for _ in range(m)].",
        _shared_rows,
        needs=("grid",),
    ),
    "last-action-only": Mistake(
        "keeps only the last action's share when it averages over the policy",
        "Add up the actions with v += pi * q, not =.",
        _fault(last_action_only=True),
        affects=lambda method: method.follows_policy,
    ),
    "max-from-zero": Mistake(
        "starts the maximum over actions at 0, so no value can be negative",
        "Start from best = -inf, or call max() on the list of q values.",
        _fault(max_from_zero=True),
        affects=lambda method: not method.follows_policy,
    ),
    "integer-values": Mistake(
        "stores values in an integer array, which cuts off every fraction",
        "Make the array with np.zeros(n, dtype=float).",
        _fault(storage="integer"),
    ),
    "rounded-values": Mistake(
        "rounds each value as it is stored, and the errors add up",
        "Keep values in float64, and round only to print.",
        _rounded,
        tunings=_roundings,
    ),
    "aliased-arrays": Mistake(
        "gives one array two names, so the change looks like 0 and the loop stops after sweep 2",
        "Copy the array: old = new.copy().",
        _fault(aliased=True),
    ),
}
