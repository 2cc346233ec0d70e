import gymnasium as gym
import numpy as np


class DPAgent:
    def __init__(self, env, gamma=0.99, theta=1e-8):
        self.P = env.unwrapped.P
        self.nS = env.observation_space.n
        self.nA = env.action_space.n
        self.gamma = gamma
        self.theta = theta
        self.v = np.zeros(self.nS)
        self.pi = np.zeros(self.nS, dtype=int)

    def q(self, s, a):
        return sum(p * (r + self.gamma * self.v[n]) for p, n, r, _ in self.P[s][a])

    def evaluate(self):
        while True:
            new_v = np.array([self.q(s, self.pi[s]) for s in range(self.nS)])
            err = np.max(np.abs(new_v - self.v))
            self.v = new_v
            if err < self.theta:
                break

    def improve(self):
        for s in range(self.nS):
            qs = [self.q(s, a) for a in range(self.nA)]
            if max(qs) > qs[self.pi[s]] + 1e-12:
                self.pi[s] = np.argmax(qs)

    def train(self):
        for epoch in range(1, 100):
            self.evaluate()
            old_pi = self.pi
            self.improve()
            print(f"[epoch {epoch}] V(start) = {self.v[0]:.4f}")
            if np.all(old_pi == self.pi):
                print("Policy converged.")
                break


agent = DPAgent(gym.make("FrozenLake-v1", map_name="8x8", is_slippery=True))
agent.train()
for row in agent.v.reshape(8, 8):
    print(" ".join(f"{x:.3f}" for x in row))
