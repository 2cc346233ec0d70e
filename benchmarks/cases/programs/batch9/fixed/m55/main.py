from functools import lru_cache
import numpy as np


class CliffPlanner:
    MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))

    def __init__(self):
        self.table = np.zeros((4, 12))
        self.start, self.goal = (3, 0), (3, 11)

    @lru_cache(maxsize=None)
    def step(self, s, a):
        r = min(max(s[0] + self.MOVES[a][0], 0), 3)
        c = min(max(s[1] + self.MOVES[a][1], 0), 11)
        if r == 3 and 1 <= c <= 10:
            return self.start, -100
        return (r, c), -1

    def action_value(self, s, a):
        s2, reward = self.step(s, a)
        return reward + self.table[s2]

    def solve(self, tol=1e-6):
        while True:
            new = np.zeros_like(self.table)
            for s in np.ndindex(4, 12):
                if s != self.goal:
                    new[s] = max(self.action_value(s, a) for a in range(4))
            done = np.abs(new - self.table).max() < tol
            self.table = new
            if done:
                return


agent = CliffPlanner()
agent.solve()
print(agent.table.astype(int))
