import numpy as np


class Gambler:
    def __init__(self, p=0.4, goal=100):
        self.p = p
        self.goal = goal
        self.rewards = np.zeros(goal + 1)
        self.rewards[goal] = 1
        self.estimate = np.zeros(goal + 1)

    def lookahead(self, s):
        stakes = np.arange(1, min(s, self.goal - s) + 1)
        heads = self.rewards[s + stakes] + self.estimate[s + stakes]
        tails = self.rewards[s - stakes] + self.estimate[s - stakes]
        return self.p * heads + (1 - self.p) * tails

    def train(self, theta=1e-10):
        while True:
            snapshot = self.estimate.copy()
            for s in range(1, self.goal):
                self.estimate[s] = self.lookahead(s).max()
            if np.abs(snapshot - self.estimate).max() < theta:
                break

    def stake(self, s):
        return int(np.argmax(self.lookahead(s).round(7))) + 1


g = Gambler()
g.train()
print("capital,value,stake")
for s in range(5, 100, 5):
    print(f"{s},{g.estimate[s]:.5f},{g.stake(s)}")
