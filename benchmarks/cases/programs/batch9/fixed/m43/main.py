from collections import Counter, namedtuple

Pos = namedtuple("Pos", "row col")
MAP = ["...+", ".#.-", "...."]
SIDEWAYS = {"n": "we", "s": "we", "e": "ns", "w": "ns"}
SHIFT = {"n": (-1, 0), "s": (1, 0), "e": (0, 1), "w": (0, -1)}


class ValueIterationAgent:
    def __init__(self, discount=0.9, noise=0.2):
        self.discount, self.noise = discount, noise
        self.states = [Pos(r, c) for r in range(3) for c in range(4) if MAP[r][c] != "#"]
        self.values = Counter()

    def land(self, s, d):
        t = Pos(s.row + SHIFT[d][0], s.col + SHIFT[d][1])
        return t if t in self.states else s

    def q_value(self, s, a):
        mark = MAP[s.row][s.col]
        if mark in "+-":
            return 1.0 if mark == "+" else -1.0
        outcomes = [(1 - self.noise, self.land(s, a))]
        outcomes += [(self.noise / 2, self.land(s, d)) for d in SIDEWAYS[a]]
        return self.discount * sum([p * self.values[t] for p, t in outcomes])

    def run(self, iterations):
        for _ in range(iterations):
            self.values = Counter({s: max(self.q_value(s, a) for a in SHIFT) for s in self.states})


agent = ValueIterationAgent()
agent.run(100)
for s in agent.states:
    print(f"{tuple(s)}: {agent.values[s]:.3f}")
