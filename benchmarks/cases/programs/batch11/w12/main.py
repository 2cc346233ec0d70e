"""Iterative policy evaluation without loops over the states."""
import numpy as np

np.set_printoptions(precision=2, suppress=True)

N = 4
GAMMA = 1.0
live = np.ones((N, N), dtype=bool)
live[0, 0] = live[-1, -1] = False


def bellman(u):
    p = np.pad(u, 1)
    north = p[:-2, 1:-1]
    south = p[2:, 1:-1]
    west = p[1:-1, :-2]
    east = p[1:-1, 2:]
    mean = (north + south + west + east) / 4
    return np.where(live, -1 + GAMMA * mean, 0.0)


u = np.zeros((N, N))
residuals = []
for _ in range(5000):
    nxt = bellman(u)
    residuals.append(np.max(np.abs(nxt - u)))
    u = nxt
    if residuals[-1] < 1e-7:
        break

print(f"{len(residuals)} sweeps, last residual {residuals[-1]:.1e}")
print(u)
