import sys
import numpy as np

WIND = np.array([0, 0, 0, 1, 1, 1, 2, 2, 1, 0])
SHAPE = (7, 10)
GOAL = np.ravel_multi_index((3, 7), SHAPE)
START = np.ravel_multi_index((3, 0), SHAPE)


def successor_table():
    rr, cc = np.indices(SHAPE)
    columns = []
    for dr, dc in ((0, 1), (0, -1), (1, 0), (-1, 0)):
        target = (rr + dr - WIND[cc], cc + dc)
        columns.append(np.ravel_multi_index(target, SHAPE, mode="clip").ravel())
    return np.stack(columns, axis=1)


nxt = successor_table()
best = np.full(70, -100.0)   # pessimistic start
best[GOAL] = 0

for sweep in range(1, 1000):
    candidate = (-1 + best[nxt]).max(axis=1)
    candidate[GOAL] = 0
    settled = np.allclose(candidate, best)
    best = candidate
    if settled:
        break

print("# sweeps:", sweep)
np.savetxt(sys.stdout, best.reshape(SHAPE), fmt="%.0f", delimiter=",")
print("# V(start) =", best[START])
