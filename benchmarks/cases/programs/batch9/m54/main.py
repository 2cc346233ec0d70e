from dataclasses import dataclass, field


@dataclass
class Gambler:
    goal: int = 100
    ph: float = 0.4
    v: list = field(default_factory=list)

    def __post_init__(self):
        self.v = [0.0] * self.goal + [1.0]

    def stakes(self, s):
        return range(1, min(s, self.goal - s) + 1)

    def expected(self, s, a):
        reward = 1 if s + a == self.goal else 0
        return self.ph * (reward + self.v[s + a]) + (1 - self.ph) * self.v[s - a]

    def sweep(self):
        delta = 0
        for s in range(1, self.goal):
            old, self.v[s] = self.v[s], max(self.expected(s, a) for a in self.stakes(s))
            delta = max(delta, abs(old - self.v[s]))
        return delta


game = Gambler()
while game.sweep() > 1e-11:
    continue

for s in (1, 13, 25, 38, 50, 63, 75, 88, 99):
    stake = max(game.stakes(s), key=lambda a: round(game.expected(s, a), 7))
    print(f"${s}: win probability {game.v[s]:.4f}, bet {stake}")
