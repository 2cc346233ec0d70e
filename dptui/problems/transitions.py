"""Turns a list of transitions, from any source, into a checked problem."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from dptui.engine.arrays import Floats, Ints
from dptui.engine.model import Model
from dptui.engine.terms import Terms
from dptui.errors import InputError, quoted, suggestion
from dptui.numerals import LARGEST_NUMBER, short
from dptui.problems.problem import Context, Endings, Kind, Problem, refuse_if_too_large

SUM_TOLERANCE = 1e-6  # admits float32, and thirds typed to seven digits


@dataclass(frozen=True, eq=False)
class Transitions:
    terms: Terms
    states: Sequence[str]
    actions: Sequence[str]

    @staticmethod
    def named(
        state: Sequence[str],
        action: Sequence[str],
        next_state: Sequence[str],
        probability: Floats,
        reward: Floats,
    ) -> "Transitions":
        """From five columns. States and actions are numbered in order of first appearance."""
        both: list[str] = [""] * (2 * len(state))
        both[::2], both[1::2] = state, next_state
        (states, numbers), (actions, action_numbers) = _numbered(both), _numbered(action)
        return Transitions(
            Terms.of(numbers[::2], action_numbers, numbers[1::2], probability, reward), states, actions
        )

    def in_order(self, states: Sequence[str]) -> "Transitions":
        position = {name: number for number, name in enumerate(states)}
        if len(position) < len(states):
            twice = next(name for number, name in enumerate(states) if position[name] != number)
            raise InputError(f"{quoted(twice)} is listed twice. List each state once.")
        for name in self.states:
            if name not in position:
                raise InputError(
                    f"the transitions use {quoted(name)}, which is not listed. {suggestion(name, states)}"
                )
        moved = np.array([position[name] for name in self.states])
        terms = replace(self.terms, state=moved[self.terms.state], next=moved[self.terms.next])
        return Transitions(terms, states, self.actions)

    def renamed(self, states: Sequence[str]) -> "Transitions":
        if len(set(states)) != len(self.states) or len(states) != len(self.states):
            raise InputError(f"the arrays have {len(self.states)} states. Give that many different names.")
        return replace(self, states=states)

    def problem(self, terminal: Collection[str], context: Context) -> Problem:
        size = len(self.states)
        if not len(self.terms):
            raise InputError(
                "there are no transitions. Give rows of state, action, next, probability, reward."
            )
        refuse_if_too_large(size, len(self.actions), len(self.terms))
        ending, wanted = np.zeros(size, bool), set(terminal)
        if wanted:
            ending[:] = [name in wanted for name in self.states]
            for name in sorted(wanted.difference(self.states)):
                raise InputError(
                    f"terminal: there is no state {quoted(name)}. {suggestion(name, self.states)}"
                )
        terms = self.terms if context.ignore_endings or not wanted else self.terms[~ending[self.terms.state]]
        model = Model.listed(self._checked(terms), len(self.actions), np.zeros(size))
        if (idle := ~model.acting & ~ending).any():
            raise InputError(
                f"the state {quoted(self.states[int(idle.argmax())])} has no action. "
                "Give it a transition, or list it under terminal."
            )
        endings = entry_rewards(terms[ending[terms.next] & ~ending[terms.state]]) if wanted else None
        kinds = np.where(ending, Kind.GOAL, Kind.PLAIN).astype(np.int8)
        return Problem(model, tuple(self.actions), (size,), "table", kinds, self.states, endings=endings)

    def _checked(self, terms: Terms) -> Terms:
        def pair(row: np.intp) -> str:
            return f"state {quoted(self.states[terms.state[row]])}, action {quoted(self.actions[terms.action[row]])}"

        if (bad := ~((terms.probability >= 0) & (terms.probability <= 1 + SUM_TOLERANCE))).any():
            chance = short(terms.probability[bad.argmax()])
            raise InputError(f"{pair(bad.argmax())}: has the probability {chance}. Give one from 0 to 1.")
        if (bad := ~(np.abs(terms.reward) <= LARGEST_NUMBER)).any():
            reward = short(terms.reward[bad.argmax()])
            raise InputError(
                f"{pair(bad.argmax())}: has the reward {reward}. Give a finite one, at most 1e100."
            )
        sums = terms.total(terms.probability, (len(self.actions), len(self.states)))[
            terms.action, terms.state
        ]
        error = np.abs(sums - 1)
        if (bad := error > SUM_TOLERANCE).any():
            total = sums[bad.argmax()]
            hint = ' For thirds, write "1/3".' if abs(total - 1) < 0.011 else ""
            raise InputError(
                f"{pair(bad.argmax())}: the probabilities sum to {short(total, 8)}. Make them sum to 1.{hint}"
            )
        if (error > 1e-14).any():
            terms = replace(terms, probability=terms.probability / sums)
        return terms if terms.probability.all() else terms[terms.probability > 0]


def entry_rewards(entering: Terms) -> Endings:
    """Takes an ending state's reward to be the commonest pay for entering it."""
    pairs, counts = np.unique(np.stack([entering.next, entering.reward]), axis=1, return_counts=True)
    commonest = dict(pairs[:, np.argsort(counts, kind="stable")].T.tolist())
    return Endings(np.array(list(commonest), np.intp), np.array(list(commonest.values()), float))


def _numbered(names: Sequence[str]) -> tuple[list[str], Ints]:
    position = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return list(position), np.fromiter(map(position.__getitem__, names), np.int32, len(names))
