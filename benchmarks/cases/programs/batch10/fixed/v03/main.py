import numpy as np


class CliffEnv:
    def __init__(self, nrow=4, ncol=12):
        self.nrow = nrow
        self.ncol = ncol
        self.start = (nrow - 1) * ncol
        self.goal = nrow * ncol - 1
        self.P = self.build()

    def build(self):
        change = [(-1, 0), (1, 0), (0, -1), (0, 1)]
        P = {}
        for i in range(self.nrow):
            for j in range(self.ncol):
                s = i * self.ncol + j
                P[s] = []
                for di, dj in change:
                    if s == self.goal:
                        P[s].append((s, 0))
                        continue
                    ni = min(self.nrow - 1, max(0, i + di))
                    nj = min(self.ncol - 1, max(0, j + dj))
                    ns = ni * self.ncol + nj
                    if self.start < ns < self.goal:
                        P[s].append((self.start, -100))
                    else:
                        P[s].append((ns, -1))
        return P


class Planner:
    def __init__(self, env, gamma, theta):
        self.env = env
        self.gamma = gamma
        self.theta = theta
        self.table = np.zeros(env.nrow * env.ncol)

    def qs(self, s):
        return [r + self.gamma * self.table[ns] for ns, r in self.env.P[s]]

    def run(self):
        while True:
            fresh = np.zeros_like(self.table)
            for s in range(len(self.table)):
                fresh[s] = max(self.qs(s))
            gap = np.abs(fresh - self.table).max()
            self.table = fresh
            if gap < self.theta:
                return


env = CliffEnv()
agent = Planner(env, 1.0, 1e-4)
agent.run()
print("State values:")
for i in range(env.nrow):
    print(" ".join("%6.1f" % agent.table[i * env.ncol + j] for j in range(env.ncol)))
print("Value of the start:", agent.table[env.start])
