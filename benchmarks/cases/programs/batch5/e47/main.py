import gymnasium as gym
import numpy as np


def to_tensors(env):
    nS, nA = env.observation_space.n, env.action_space.n
    T = np.zeros((nS, nA, nS))
    R = np.zeros((nS, nA))
    for s, by_action in env.unwrapped.P.items():
        for a, branches in by_action.items():
            probs, targets, rewards, _ = map(np.array, zip(*branches))
            T[s, a, targets] += probs
            R[s, a] = probs @ rewards
    return T, R


def solve(T, R, gamma=0.99, atol=1e-10, max_iter=5000):
    values = np.zeros(len(R))
    for n in range(1, max_iter + 1):
        backed = (R + gamma * T @ values).max(axis=1)
        if np.abs(backed - values).max() < atol:
            break
        values = backed
    return backed, n


T, R = to_tensors(gym.make("FrozenLake-v1", map_name="8x8"))
values, n = solve(T, R)
with np.printoptions(precision=4, suppress=True, linewidth=120):
    print("iterations :", n)
    print("V[start]   :", round(values[0], 4))
    print(values.reshape(8, 8))
