import numpy as np


class Gambler:
    def __init__(self, p=0.4, goal=100):
        self.p, self.goal = p, goal
        self.chance = np.zeros(goal + 1)
        self.chance[goal] = 1
        self.rewards = np.zeros(goal + 1)
        self.rewards[goal] = 1

    def outcomes(self, money):
        res = []
        for bet in range(1, min(money, self.goal - money) + 1):
            hi, lo = money + bet, money - bet
            res.append(self.p * (self.rewards[hi] + self.chance[hi])
                       + (1 - self.p) * (self.rewards[lo] + self.chance[lo]))
        return res

    def __call__(self, eps=1e-11):
        gap = 1
        while gap > eps:
            gap = 0
            for money in range(1, self.goal):
                best = max(self.outcomes(money))
                gap = max(gap, abs(best - self.chance[money]))
                self.chance[money] = best

    def bets(self):
        pol = np.zeros(self.goal + 1, dtype=int)
        for money in range(1, self.goal):
            pol[money] = np.argmax(np.round(self.outcomes(money), 7))
        return pol


g = Gambler()
g()
np.set_printoptions(precision=4, suppress=True)
print("Values for capital 1-99")
print(g.chance[1:100])
print("Stakes for capital 1-99")
print(g.bets()[1:100])
