class CliffEnv:
    def __init__(self, ncol=12, nrow=4):
        self.ncol, self.nrow = ncol, nrow
        self.change = [(0, -1), (0, 1), (-1, 0), (1, 0)]  # (dx, dy): up, down, left, right
        self.goal = ncol * nrow - 1

    def step(self, s, a):
        x = min(self.ncol - 1, max(0, s % self.ncol + self.change[a][0]))
        y = min(self.nrow - 1, max(0, s // self.ncol + self.change[a][1]))
        if y == self.nrow - 1 and 0 < x < self.ncol - 1:
            return y * self.ncol, -100
        return y * self.ncol + x, -1


class Planner:
    def __init__(self, env):
        self.env = env
        n = env.ncol * env.nrow
        self.v = [0.0] * n
        self.pi = [0] * n

    def qsa(self, s, a):
        nxt, r = self.env.step(s, a)
        return r + self.v[nxt]

    def run(self, eval_sweeps=60):
        while True:
            for _ in range(eval_sweeps):
                self.v = [0.0 if s == self.env.goal else self.qsa(s, self.pi[s])
                          for s in range(len(self.v))]
            old = list(self.pi)
            self.pi = [max(range(4), key=lambda a: self.qsa(s, a)) for s in range(len(self.v))]
            if old == self.pi:
                break


def print_agent(planner, meaning):
    env = planner.env
    for y in range(env.nrow):
        line = ""
        for x in range(env.ncol):
            s = y * env.ncol + x
            if s == env.goal:
                line += "G "
            elif y == env.nrow - 1 and x > 0:
                line += "* "
            else:
                line += meaning[planner.pi[s]] + " "
        print(line)


planner = Planner(CliffEnv())
planner.run()
print_agent(planner, ["^", ">", "v", "<"])
print("V(start) =", planner.v[36])
