import gymnasium as gym
import numpy as np


class PolicyIteration:
    def __init__(self, env, gamma):
        self.P = env.unwrapped.P
        self.n = env.observation_space.n
        self.gamma = gamma
        self.vf = np.zeros(self.n)
        self.actions = np.full(self.n, 2)

    def q(self, s, a):
        return sum(p * (r + self.gamma * self.vf[t]) for p, t, r, _ in self.P[s][a])

    def evaluate(self):
        while True:
            new = np.fromiter((self.q(s, a) for s, a in enumerate(self.actions)), float)
            shift = abs(new - self.vf).max()
            self.vf = new
            if shift < 1e-9:
                break

    def improve(self):
        before = self.actions.copy()
        for s in range(self.n):
            self.actions[s] = np.argmax([round(self.q(s, a), 10) for a in range(4)])
        return np.count_nonzero(before != self.actions)

    def train(self):
        for i in range(1, 41):
            self.evaluate()
            switched = self.improve()
            print(f"[round {i}] {switched} actions changed")
            if switched == 0:
                break


bot = PolicyIteration(gym.make("FrozenLake-v1", map_name="8x8", is_slippery=True), 0.99)
bot.train()
for row in bot.vf.reshape(8, 8):
    print(" ".join(f"{x:.3f}" for x in row))
