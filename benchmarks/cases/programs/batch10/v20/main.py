from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve

ACTIONS = ("wait", "cut")


@dataclass
class MDP:
    P: np.ndarray  # (A, S, S)
    R: np.ndarray  # (S, A)
    beta: float


def forest(n: int = 3, r1: float = 4, r2: float = 2, p: float = 0.1) -> MDP:
    P = np.zeros((2, n, n))
    P[0, :, 0] = p
    P[0, np.arange(n), np.minimum(np.arange(n) + 1, n - 1)] = 1 - p
    P[1, :, 0] = 1
    R = np.zeros((n, 2))
    R[-1, 0] = r1
    R[1:, 1] = 1
    R[-1, 1] = r2
    return MDP(P, R, 0.9)


def howard(m: MDP):
    idx = np.arange(len(m.R))
    sigma = np.ones(len(idx), dtype=int)
    while True:
        worth = solve(np.eye(len(idx)) - m.beta * m.P[sigma, idx], m.R[idx, sigma])
        print("trying", [ACTIONS[a] for a in sigma])
        improved = (m.R + m.beta * (m.P @ worth).T).argmax(axis=1)
        if (improved == sigma).all():
            return worth, sigma
        sigma = improved


if __name__ == "__main__":
    worth, sigma = howard(forest())
    print("V* =", tuple(round(float(x), 3) for x in worth))
    print("policy =", tuple(ACTIONS[a] for a in sigma))
