import gymnasium as gym
import numpy as np


class PolicyIterationAgent:
    def __init__(self, env, gamma):
        self.mdp = env.unwrapped.P
        self.gamma = gamma
        self.vf = np.zeros(64)
        self.policy = np.full(64, 2)

    def q(self, s, a):
        return sum(p * (r + self.gamma * self.vf[n] * (not d)) for p, n, r, d in self.mdp[s][a])

    def evaluation(self):
        while True:
            new_vf = np.array([self.q(s, self.policy[s]) for s in range(64)])
            gap = np.abs(new_vf - self.vf).max()
            self.vf = new_vf
            if gap < 1e-8:
                break

    def improvement(self):
        for s in range(64):
            qs = [self.q(s, a) for a in range(4)]
            if max(qs) > qs[self.policy[s]] + 1e-8:
                self.policy[s] = np.argmax(qs)

    def train(self):
        n = 0
        while True:
            n += 1
            self.evaluation()
            old_policy = self.policy.copy()
            self.improvement()
            if np.array_equal(old_policy, self.policy):
                print("stable after", n, "improvements")
                return


bot = PolicyIterationAgent(gym.make("FrozenLake-v1", map_name="8x8"), 0.99)
bot.train()
print("V(start) = %.4f" % bot.vf[0])
print(np.around(bot.vf.reshape(8, 8), 2))
print("\n".join("".join("<v>^"[a] for a in row) for row in bot.policy.reshape(8, 8)))
