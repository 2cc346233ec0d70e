import numpy as np
import matplotlib
matplotlib.use("Agg")
import matplotlib.pyplot as plt


class Gambler:
    def __init__(self, ph, target=100):
        self.ph = ph
        self.target = target
        self.chance = np.zeros(target + 1)

    def returns(self, money):
        out = []
        for bet in range(1, min(money, self.target - money) + 1):
            prize = 1 if money + bet == self.target else 0
            out.append(self.ph * (prize + self.chance[money + bet])
                       + (1 - self.ph) * self.chance[money - bet])
        return np.array(out)

    def solve(self, tol=1e-10):
        diff = 1
        while diff > tol:
            diff = 0
            for money in range(1, self.target):
                before = self.chance[money]
                self.chance[money] = self.returns(money).max()
                diff = max(diff, abs(before - self.chance[money]))

    def bet(self, money):
        return int(np.argmax(np.round(self.returns(money), 7))) + 1


g = Gambler(0.4)
g.solve()
for money in (1, 10, 25, 40, 50, 60, 75, 90, 99):
    print(f"capital {money:3d}: value {g.chance[money]:.4f}, stake {g.bet(money)}")
plt.plot(range(1, 100), g.chance[1:100])
plt.xlabel("Capital")
plt.ylabel("Value estimate")
plt.show()
