import json


class TwoCells:
    NAMES = {-1: "left", 0: "stay", 1: "right"}

    def __init__(self):
        self.worth = [0.0, 0.0]
        self.choice = [-1, -1]

    def q(self, cell, move):
        to = cell + move
        if to not in (0, 1):
            return -1 + 0.9 * self.worth[cell]
        return (1 if to == 1 else 0) + 0.9 * self.worth[to]

    def evaluate(self):
        gap = 1
        while gap >= 1e-5:
            earlier = self.worth
            self.worth = [self.q(cell, self.choice[cell]) for cell in (0, 1)]
            gap = max(abs(a - b) for a, b in zip(earlier, self.worth))

    def improve(self):
        earlier = self.choice
        self.choice = [max(self.NAMES, key=lambda mv: self.q(cell, mv)) for cell in (0, 1)]
        return self.choice != earlier


m = TwoCells()
m.evaluate()
improvements = 0
while m.improve():
    m.evaluate()
    improvements += 1

print(json.dumps({"improvements": improvements,
                  "values": [round(w, 2) for w in m.worth],
                  "policy": [m.NAMES[c] for c in m.choice]}, indent=2))
