class CliffEnv:
    def __init__(self, ncol=12, nrow=4):
        self.ncol, self.nrow = ncol, nrow
        self.start = (nrow - 1) * ncol
        self.goal = nrow * ncol - 1
        self.P = [[self.build(s, a) for a in range(4)] for s in range(nrow * ncol)]

    def build(self, s, a):
        if s == self.goal:
            return [(1.0, s, 0, True)]
        dx, dy = [(0, -1), (0, 1), (-1, 0), (1, 0)][a]
        x = min(self.ncol - 1, max(0, s % self.ncol + dx))
        y = min(self.nrow - 1, max(0, s // self.ncol + dy))
        ns = y * self.ncol + x
        if self.start < ns < self.goal:
            return [(1.0, self.start, -100, False)]
        return [(1.0, ns, -1, ns == self.goal)]


class Planner:
    def __init__(self, env, gamma, theta):
        self.env, self.gamma, self.theta = env, gamma, theta
        self.v = [0] * len(env.P)

    def qsa(self, s):
        return [sum(p * (r + self.gamma * self.v[ns] * (1 - done)) for p, ns, r, done in outs)
                for outs in self.env.P[s]]

    def solve(self):
        cnt = 0
        while 1:
            new_v = [max(self.qsa(s)) for s in range(len(self.v))]
            max_diff = max(abs(a - b) for a, b in zip(new_v, self.v))
            self.v = new_v
            cnt += 1
            if max_diff < self.theta:
                return cnt


env = CliffEnv()
planner = Planner(env, 1.0, 0.001)
print("value iteration took %d rounds" % planner.solve())
s, path = env.start, []
while s != env.goal:
    q = planner.qsa(s)
    a = q.index(max(q))
    path.append(["up", "down", "left", "right"][a])
    s = env.P[s][a][0][1]
print("path:", " ".join(path))
print("steps:", len(path))
