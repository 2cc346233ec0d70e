import gymnasium as gym
import numpy as np
import pandas as pd


def to_tensors(env):
    n, m = env.observation_space.n, env.action_space.n
    T = np.zeros((n, m, n))
    R = np.zeros((n, m))
    for s, by_action in env.unwrapped.P.items():
        for a, rows in by_action.items():
            for prob, s2, rew, _ in rows:
                T[s, a, s2] += prob
                R[s, a] += prob * rew
    return T, R


def fit(T, R, gamma=0.99, tol=1e-9):
    v = np.zeros(len(R))
    history = []
    while not history or history[-1] > tol:
        v_new = (R + gamma * T @ v).max(axis=1)
        history.append(np.abs(v_new - v).max())
        v = v_new
    return v, history


T, R = to_tensors(gym.make("FrozenLake-v1", map_name="8x8"))
v, history = fit(T, R)
print(f"converged in {len(history)} iterations")
print(pd.DataFrame(v.reshape(8, 8)).to_string(float_format="%.3f"))
