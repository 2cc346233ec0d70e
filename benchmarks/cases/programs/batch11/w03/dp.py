import numpy as np


def to_arrays(model):
    n = len(model)
    T, R = np.zeros((4, n, n)), np.zeros((4, n))
    for s in model:
        for a in model[s]:
            for p, t, r, done in model[s][a]:
                R[a, s] += p * r
                if not done:
                    T[a, s, t] += p
    return T, R


def value_iteration(T, R, gamma):
    v = np.zeros(R.shape[1])
    for k in range(1, 10000):
        w = (R + gamma * T @ v).max(axis=0)
        if np.abs(w - v).max() < 1e-9:
            break
        v = w
    return w, k


def policy_iteration(T, R, gamma):
    every = np.arange(R.shape[1])
    pi = np.ones(len(every), dtype=int)
    for k in range(1, 100):
        v = np.linalg.solve(np.eye(len(every)) - gamma * T[pi, every], R[pi, every])
        q = R + gamma * T @ v
        worse = q[pi, every] < q.max(axis=0) - 1e-12
        if not worse.any():
            break
        pi = np.where(worse, q.argmax(axis=0), pi)
    return v, k
