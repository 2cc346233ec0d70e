import numpy as np


class ValueIteration:
    def __init__(self, transitions, gamma):
        self.transitions = transitions
        self.gamma = gamma
        self.values_ = np.zeros(len(transitions))

    def _q(self, s, a):
        total = 0.0
        for prob, s_next, reward, terminated in self.transitions[s][a]:
            if terminated:
                total += reward
            else:
                total += prob * (reward + self.gamma * self.values_[s_next])
        return total

    def fit(self, tol, max_iter=5000):
        for n in range(1, max_iter + 1):
            new = np.array([max(self._q(s, a) for a in self.transitions[s]) for s in self.transitions])
            residual = np.abs(new - self.values_).max()
            self.values_ = new
            if residual < tol:
                break
        return n
