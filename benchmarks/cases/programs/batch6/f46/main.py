import numpy as np

WORLD = np.array([[0, 0, 0, 0, 0],
                  [0, -10, -10, 0, 0],
                  [0, 0, -10, 0, 0],
                  [0, -10, 1, -10, 0],
                  [0, -10, 0, 0, 0]])
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]


class Solver:
    def __init__(self):
        self.gamma = 0.9
        self.theta = 1e-6
        self.values = np.zeros((5, 5))
        self.actions = np.full((5, 5), 4)

    def backup(self, r, c, a, gamma):
        r2, c2 = r + STEPS[a][0], c + STEPS[a][1]
        if r2 not in range(5) or c2 not in range(5):
            return -1 + gamma * self.values[r, c]
        return WORLD[r2, c2] + gamma * self.values[r2, c2]

    def evaluate(self, theta, gamma):
        while True:
            new = np.array([[self.backup(r, c, self.actions[r, c], gamma) for c in range(5)] for r in range(5)])
            delta = np.abs(new - self.values).max()
            self.values = new
            if delta < theta:
                return

    def improve(self):
        before = self.actions.copy()
        for r, c in np.ndindex(5, 5):
            q = [self.backup(r, c, a, self.gamma) for a in range(5)]
            if max(q) > q[self.actions[r, c]] + 1e-4:
                self.actions[r, c] = np.argmax(q)
        return (before == self.actions).all()

    def run(self):
        for _ in range(60):
            self.evaluate(self.gamma, self.theta)
            if self.improve():
                break


s = Solver()
s.run()
for r in range(5):
    print(" ".join(f"{x:6.1f}" for x in s.values[r]), "   ", " ".join("^>v<o"[a] for a in s.actions[r]))
