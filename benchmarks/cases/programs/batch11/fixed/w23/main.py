import argparse


class Gambler:
    def __init__(self, p, goal):
        self.p = p
        self.goal = goal
        self.prob = {c: 0.0 for c in range(goal + 1)}

    def gain(self, c, bet):
        r = 1 if c + bet == self.goal else 0
        return self.p * (r + self.prob[c + bet]) + (1 - self.p) * self.prob[c - bet]

    def sweep(self):
        largest = 0.0
        for c in range(1, self.goal):
            was = self.prob[c]
            self.prob[c] = max(self.gain(c, b) for b in range(1, 1 + min(c, self.goal - c)))
            largest = max(largest, abs(was - self.prob[c]))
        return largest


parser = argparse.ArgumentParser()
parser.add_argument("--p", type=float, default=0.4)
parser.add_argument("--theta", type=float, default=1e-10)
args = parser.parse_args()

game = Gambler(args.p, 100)
i = 0
while True:
    i += 1
    moved = game.sweep()
    print(f"sweep {i}: delta = {moved:.6f}")
    if moved < args.theta:
        break

for c in range(1, 100, 7):
    print(f"V[{c}] = {game.prob[c]:.4f}")
