"""A scenario's model, handed to QuantEcon and mdpsolver in the form that each is quickest with."""

from collections.abc import Callable
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from quantecon.markov import DiscreteDP
from scipy.sparse import csr_matrix

from dptui.engine.arrays import Floats
from dptui.engine.terms import END
from dptui.scenario.scenario import Scenario

Solve = Callable[[], Any]


class Peers:
    """Walls are left out, so the peers sweep fewer states than dptui does. END is one more state."""

    def __init__(self, scenario: Scenario) -> None:
        model = scenario.problem.model
        self.gamma, self._kept = model.gamma, ~scenario.problem.walls
        terms = model.terms()
        ends = bool((terms.next == END).any())
        number = np.cumsum(np.append(self._kept, True)) - 1
        size = int(self._kept.sum()) + ends
        # The peers need an action in every state, so those with none stay put, unpaid.
        idle = number[np.flatnonzero(np.append(self._kept & ~model.acting, ends))]
        actions = len(model.available)
        pairs, pair = np.unique(
            np.concatenate([number[terms.state] * actions + terms.action, idle * actions]),
            return_inverse=True,
        )
        self._state, self._action = np.divmod(pairs, actions)
        self._rewards = np.bincount(pair[: len(terms)], terms.probability * terms.reward, len(pairs))
        cells = pair.astype(np.int32), np.concatenate([number[terms.next], idle]).astype(np.int32)
        chances = np.concatenate([terms.probability, np.ones(len(idle))])
        self._chances = csr_matrix((chances, cells), shape=(len(pairs), size))

    def distance(self, ours: Floats, theirs: Any) -> float:
        kept = ours[self._kept]
        return float(np.abs(kept - np.asarray(theirs)[: len(kept)]).max())

    @cached_property
    def quantecon(self) -> Any:
        chances = self._chances
        dense = chances.nnz > np.prod(chances.shape) / 2
        return DiscreteDP(
            self._rewards, chances.toarray() if dense else chances, self.gamma, self._state, self._action
        )

    def quantecon_solver(self, bound: float, method: str, max_iter: int = 10**6, **options: Any) -> Solve:
        """Its values are within epsilon / 2 of the optimal ones."""
        problem = self.quantecon
        return lambda: problem.solve(method, epsilon=2 * bound, max_iter=max_iter, **options).v

    @cached_property
    def _nested_lists(self) -> dict[str, list[Any]]:
        def split(items: list[Any], starts: Any) -> list[Any]:
            return [items[start:stop] for start, stop in pairwise(starts.tolist())]

        matrix = self._chances
        states = np.searchsorted(self._state, np.arange(matrix.shape[1] + 1))
        return {
            "rewards": split(self._rewards.tolist(), states),
            "tranMatProbs": split(split(matrix.data.tolist(), matrix.indptr), states),
            "tranMatColumns": split(split(matrix.indices.tolist(), matrix.indptr), states),
        }

    def mdpsolver(self, bound: float, **options: Any) -> Solve:
        """Good for one solve: a used model would start from its last answer."""
        import mdpsolver

        model = mdpsolver.model()
        model.mdp(discount=self.gamma, **self._nested_lists)

        def solve() -> Any:
            model.solve(tolerance=bound, makeFinalCheck=False, **options)
            return model.getValueVector()

        return solve
