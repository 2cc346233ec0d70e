import numpy as np

from cliff_env import CliffWalk


class Planner:
    def __init__(self, env, discount=1.0, tol=1e-6):
        self.env = env
        self.discount = discount
        self.tol = tol
        self.utility = np.zeros((env.height, env.width))

    def lookahead(self, cell):
        scores = []
        for action in range(4):
            nxt, reward = self.env.step(cell, action)
            scores.append(reward + self.discount * self.utility[nxt])
        return scores

    def best_action(self, cell):
        return int(np.argmax(self.lookahead(cell)))

    def solve(self):
        sweeps = 0
        while True:
            updated = np.zeros_like(self.utility)
            for cell in self.env.cells():
                if cell != self.env.goal:
                    updated[cell] = max(self.lookahead(cell))
            gap = np.abs(updated - self.utility).max()
            self.utility = updated
            sweeps += 1
            if gap < self.tol:
                return sweeps


if __name__ == "__main__":
    agent = Planner(CliffWalk())
    print(f"Converged in {agent.solve()} sweeps")
    print(agent.utility)
    for r in range(4):
        print(" ".join("G" if (r, c) == agent.env.goal else "^>v<"[agent.best_action((r, c))] for c in range(12)))
