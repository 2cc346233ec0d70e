from collections import defaultdict


class Gridworld:
    turn = {"U": "LR", "D": "LR", "L": "UD", "R": "UD"}
    vec = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
    payoff = {(0, 3): 1, (1, 3): -1}

    def __init__(self, gamma, noise):
        self.gamma, self.noise = gamma, noise
        self.open = [(r, c) for r in range(3) for c in range(4) if (r, c) != (1, 1)]
        self.v = defaultdict(float)

    def after(self, s, d):
        t = tuple(map(sum, zip(s, self.vec[d])))
        return self.v[t if t in self.open else s]

    def backup(self, s):
        if s in self.payoff:
            return self.payoff[s] + self.gamma * self.v[s]
        qs = []
        for d in self.vec:
            straight = (1 - self.noise) * self.after(s, d)
            veer = sum(self.noise * self.after(s, e) for e in self.turn[d])
            qs.append(self.gamma * (straight + veer))
        return max(qs)

    def __str__(self):
        return "\n".join(" ".join(f"{self.v[r, c]:8.2f}" if (r, c) in self.open else "       #"
                                  for c in range(4)) for r in range(3))


m = Gridworld(gamma=0.9, noise=0.2)
for k in range(1, 101):
    m.v = defaultdict(float, {s: m.backup(s) for s in m.open})
    if k in (2, 5, 100):
        print(f"k={k}\n{m}\n")
