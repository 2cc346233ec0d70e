import logging
import sys

import numpy as np

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)s %(message)s")
log = logging.getLogger("hw2")

rng = np.random.default_rng(3)
terminals = [(0, 0), (3, 3)]


def initial_guess():
    guess = rng.uniform(-5, 5, size=(4, 4))
    for t in terminals:
        guess[t] = 0
    return guess


def neighbours(i, j):
    return [(max(i - 1, 0), j), (min(i + 1, 3), j), (i, max(j - 1, 0)), (i, min(j + 1, 3))]


h = initial_guess()
for sweep in range(1, 5000):
    biggest = 0.0
    for (i, j), old in np.ndenumerate(h.copy()):
        if (i, j) in terminals:
            continue
        h[i, j] = np.mean([-1 + h[n] for n in neighbours(i, j)])
        biggest = max(biggest, abs(h[i, j] - old))
    if sweep % 50 == 0:
        log.info("sweep %d, max change %.2e", sweep, biggest)
    if biggest < 1e-6:
        break

log.info("converged after %d sweeps", sweep)
for row in h:
    log.info(" ".join(f"{x:7.2f}" for x in row))
