from typing import Tuple

import numpy as np

LAYOUT = [".....", ".XX..", "..X..", ".XGX.", ".X..."]
DELTAS = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]


class PolicyIteration:
    def __init__(self, gamma: float = 0.9) -> None:
        self.gamma = gamma
        self.values = np.zeros((5, 5))
        self.policy = np.full((5, 5), 4)

    def backup(self, cell: Tuple[int, int], action: int) -> float:
        r, c = cell[0] + DELTAS[action][0], cell[1] + DELTAS[action][1]
        if not (0 <= r < 5 and 0 <= c < 5):
            return -1 + self.gamma * self.values[cell]
        reward = {"X": -1, "G": 1, ".": 0}[LAYOUT[r][c]]
        return reward + self.gamma * self.values[r, c]

    def evaluate(self) -> None:
        delta = 1.0
        while delta > 1e-7:
            delta = 0.0
            for cell in np.ndindex(5, 5):
                target = self.backup(cell, self.policy[cell])
                delta = max(delta, abs(target - self.values[cell]))
                self.values[cell] = target

    def improve(self) -> bool:
        stable = True
        for cell in np.ndindex(5, 5):
            previous = self.policy[cell]
            self.policy[cell] = np.argmax([round(self.backup(cell, a), 4) for a in range(5)])
            stable = stable and previous == self.policy[cell]
        return stable

    def run(self) -> int:
        rounds = 1
        self.evaluate()
        while not self.improve():
            self.evaluate()
            rounds += 1
        return rounds


solver = PolicyIteration()
print("rounds:", solver.run())
for values, actions in zip(solver.values, solver.policy):
    print(*(f"{v:6.2f}" for v in values), "  |  ", *("↑→↓←o"[a] for a in actions))
