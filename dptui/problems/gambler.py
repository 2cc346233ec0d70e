"""The gambler's problem (Sutton and Barto, Example 4.3)."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from dptui.engine.arrays import ranges
from dptui.engine.model import Model
from dptui.engine.terms import Terms
from dptui.errors import InputError, at
from dptui.numerals import short
from dptui.problems.problem import Context, Endings, Kind, Problem, refuse_if_too_large


class Gambler(Struct, frozen=True, forbid_unknown_fields=True):
    goal: Annotated[int, Meta(ge=2, description="The capital that wins the game.")] = 100
    p_win: Annotated[float, Meta(ge=0, le=1, description="The chance of winning one flip.")] = 0.4
    min_stake: Annotated[
        int, Meta(ge=0, description="The smallest stake; 0 lets the gambler wait for ever.")
    ] = 1
    win_as: Annotated[
        Literal["reward", "value"], Meta(description="Pay +1 on reaching the goal, or hold V(goal) at 1.")
    ] = "reward"

    def build(self, context: Context) -> Problem:
        goal = self.goal
        with at("gambler.goal"):
            refuse_if_too_large(goal + 1, goal // 2, goal * goal // 2)
        if self.min_stake > goal // 2:
            raise InputError(f"gambler.min_stake: nobody can stake that much. Make it at most {goal // 2}.")
        capital = np.arange(1, goal, dtype=np.int32)
        counts = np.maximum(np.minimum(capital, goal - capital) + 1 - self.min_stake, 0)
        state = np.repeat(capital, 2 * counts)
        action, lost = np.divmod(ranges(np.zeros_like(counts), 2 * counts).astype(np.int32), 2)
        next_states = state + (action + self.min_stake) * (1 - 2 * lost)
        reward = ((next_states == goal) & (self.win_as == "reward")).astype(float)
        terms = Terms(state, action, next_states, np.where(lost, 1 - self.p_win, self.p_win), reward, lost)
        if self.p_win in (0, 1):
            terms = terms[terms.probability > 0]

        held, kinds = np.zeros(goal + 1), np.zeros(goal + 1, np.int8)
        held[goal], kinds[goal] = self.win_as == "value", Kind.GOAL
        stakes = tuple(map(str, range(self.min_stake, goal // 2 + 1)))
        return Problem(
            Model.listed(terms, len(stakes), held),
            stakes,
            (goal + 1,),
            "curve",
            kinds,
            legend=((None, f"goal {goal}"), (None, f"p_win {short(self.p_win)}")),
            axes=("capital", "stake"),
            endings=Endings(np.array([goal]), np.ones(1), self.win_as == "reward"),
            outcomes=("win", "lose"),
        )
