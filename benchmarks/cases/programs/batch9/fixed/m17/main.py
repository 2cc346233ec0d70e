import numpy as np


class CliffWorld:
    def __init__(self, nrow=4, ncol=12):
        self.nrow, self.ncol = nrow, ncol
        self.start = (nrow - 1) * ncol
        self.goal = nrow * ncol - 1
        self.P = {s: [self.outcome(s, d) for d in [(-1, 0), (0, 1), (1, 0), (0, -1)]]
                  for s in range(nrow * ncol)}

    def outcome(self, s, d):
        if s == self.goal:
            return s, 0
        y = np.clip(s // self.ncol + d[0], 0, self.nrow - 1)
        x = np.clip(s % self.ncol + d[1], 0, self.ncol - 1)
        t = int(y * self.ncol + x)
        if self.start < t < self.goal:
            return self.start, -100
        return t, -1


env = CliffWorld()
solver_v = np.zeros(48)
while True:
    last = solver_v
    solver_v = np.array([max(r + last[t] for t, r in env.P[s]) for s in env.P])
    if np.abs(solver_v - last).max() < 1e-6:
        break

print("Q(s, a) along the bottom two rows: up right down left")
for s in range(24, 37):
    print(divmod(s, 12), [float(r + solver_v[t]) for t, r in env.P[s]])
print(solver_v.reshape(4, 12))
