import numpy as np


class Agent:
    names = "URDL"

    def __init__(self):
        self.values = np.zeros(16)
        self.pi = np.full((16, 4), 0.25)

    def next_state(self, s, a):
        row, col = divmod(s, 4)
        if a == 0 and row > 0:
            row -= 1
        elif a == 1 and col < 3:
            col += 1
        elif a == 2 and row < 3:
            row += 1
        elif a == 3 and col > 0:
            col -= 1
        return 4 * row + col

    def lookahead(self, s):
        if s in (0, 15):
            return np.zeros(4)
        return np.array([-1 + self.values[self.next_state(s, a)] for a in range(4)])

    def evaluate(self, theta=1e-6):
        delta = 1
        while delta > theta:
            delta = 0
            for s in range(16):
                old = self.values[s]
                self.values[s] = self.pi[s] @ self.lookahead(s)
                delta = max(delta, abs(old - self.values[s]))

    def improve(self):
        stable = True
        for s in range(16):
            q = np.round(self.lookahead(s), 3)
            best = (q == q.max()).astype(float)
            best /= best.sum()
            stable = stable and np.allclose(best, self.pi[s])
            self.pi[s] = best
        return stable


agent = Agent()
rounds = 0
done = False
while not done:
    agent.evaluate()
    done = agent.improve()
    rounds += 1

print(f"policy iteration finished, {rounds} round(s)")
print(agent.values.reshape(4, 4).round(2))
for row in range(4):
    cells = []
    for s in range(4 * row, 4 * row + 4):
        cells.append("-" if s in (0, 15) else "".join(n for n, p in zip(Agent.names, agent.pi[s]) if p > 0))
    print("\t".join(cells))
