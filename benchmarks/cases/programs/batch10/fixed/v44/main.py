import gymnasium as gym
import numpy as np

P = gym.make("FrozenLake-v1").unwrapped.P
gamma = 0.99
eps = 1e-9


def backup(V, s, a):
    return sum(p * (r + gamma * V[t]) for p, t, r, _ in P[s][a])


def greedy(V):
    return [int(np.argmax([round(backup(V, s, a), 8) for a in range(4)])) for s in range(16)]


def run_vi():
    V = np.zeros(16)
    while True:
        W = np.array([max(backup(V, s, a) for a in range(4)) for s in range(16)])
        if np.abs(W - V).max() < eps:
            return W, greedy(W)
        V = W


def run_pi():
    pol = [1] * 16
    V = np.zeros(16)
    for _ in range(50):
        while True:
            W = np.array([backup(V, s, pol[s]) for s in range(16)])
            gap = np.abs(W - V).max()
            V = W
            if gap < eps:
                break
        new_pol = greedy(V)
        if new_pol == pol:
            break
        pol = new_pol
    return V, pol


V_vi, pol_vi = run_vi()
V_pi, pol_pi = run_pi()
for name, V, pol in [("Value iteration", V_vi, pol_vi), ("Policy iteration", V_pi, pol_pi)]:
    print("*****", name, "*****")
    print(np.round(V, 3).reshape(4, 4))
    print("policy:", pol)
print("Same policy?", pol_vi == pol_pi)
