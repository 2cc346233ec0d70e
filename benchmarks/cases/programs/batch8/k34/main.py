import logging
import sys
import numpy as np

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)s %(message)s")

pad = np.full((6, 6), np.nan)
pad[1:5, 1:5] = 0.0
GOAL = (4, 4)


def target(i, j, di, dj):
    if np.isnan(pad[i + di, j + dj]):
        di = dj = 0
    if (i + di, j + dj) == GOAL:
        return 1.0
    return 0.9 * pad[i + di, j + dj]


for sweep in range(1, 100):
    delta = 0.0
    for j in range(4, 0, -1):
        for i in range(1, 5):
            if (i, j) == GOAL:
                continue
            best = max(target(i, j, *d) for d in ((0, 1), (0, -1), (1, 0), (-1, 0)))
            delta = max(delta, abs(best - pad[i, j]))
            pad[i, j] = best
    logging.info("sweep %d delta=%.4f", sweep, delta)
    if delta < 1e-3:
        break

print(np.round(pad[1:5, 1:5], 3))
