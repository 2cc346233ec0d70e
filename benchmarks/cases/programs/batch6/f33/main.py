import gymnasium as gym
import numpy as np


class PolicyIteration:
    def __init__(self, gamma=0.99, tol=1e-8):
        self.gamma = gamma
        self.tol = tol

    def _q(self, s, a):
        total = 0.0
        for p, s2, r, done in self.P_[s][a]:
            total += p * (r + (0 if done else self.gamma * self.values_[s2]))
        return total

    def fit(self, env):
        self.P_ = env.unwrapped.P
        self.values_ = np.zeros(len(self.P_))
        self.policy_ = np.full(len(self.P_), 2)
        self.n_iter_ = 0
        while True:
            self.n_iter_ += 1
            shift = np.inf
            while shift > self.tol:
                shift = 0
                for s in self.P_:
                    x = self._q(s, self.policy_[s])
                    shift = max(shift, abs(x - self.values_[s]))
                    self.values_[s] = x
            flips = 0
            for s in self.P_:
                q = [self._q(s, a) for a in range(4)]
                if max(q) > q[self.policy_[s]] + 1e-9:
                    self.policy_[s] = np.argmax(q)
                    flips += 1
            print(f"[iter {self.n_iter_}] flips={flips}")
            if flips == 0:
                return self


est = PolicyIteration().fit(gym.make("FrozenLake-v1", map_name="8x8"))
np.set_printoptions(precision=3, suppress=True)
print(est.values_.reshape(8, 8))
print(est.policy_.reshape(8, 8))
