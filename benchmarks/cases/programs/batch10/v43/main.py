import numpy as np


class PolicyEvaluator:
    """Iterative policy evaluation, Sutton & Barto p. 75"""

    def __init__(self, size=4, theta=1e-6):
        self.size = size
        self.theta = theta
        self.terminals = {0, size * size - 1}
        self.pi = {"n": 0.25, "e": 0.25, "s": 0.25, "w": 0.25}
        self.state_vals = np.zeros(size * size)

    def neighbour(self, s, a):
        row, col = divmod(s, self.size)
        row += {"n": -1, "s": 1}.get(a, 0)
        col += {"w": -1, "e": 1}.get(a, 0)
        if row in range(self.size) and col in range(self.size):
            return row * self.size + col
        return s

    def run(self):
        loops = 0
        while True:
            delta = 0
            for s in range(self.size ** 2):
                if s in self.terminals:
                    continue
                v = self.state_vals[s]
                self.state_vals[s] = sum(p * (-1 + self.state_vals[self.neighbour(s, a)])
                                         for a, p in self.pi.items())
                delta = max(delta, self.state_vals[s] - v)
            loops += 1
            if delta < self.theta:
                return loops

    def __str__(self):
        rows = self.state_vals.reshape(self.size, self.size)
        return "\n".join("\t".join("%.2f" % x for x in row) for row in rows)


pe = PolicyEvaluator()
print("loops until convergence:", pe.run())
print(pe)
