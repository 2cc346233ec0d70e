import logging
import sys

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)s %(message)s")
log = logging.getLogger("dp")


def neighbours(s):
    yield s - 4 if s >= 4 else s
    yield s + 4 if s < 12 else s
    yield s - 1 if s % 4 else s
    yield s + 1 if s % 4 != 3 else s


def evaluate(theta=1e-5):
    v = [0.0] * 16
    sweeps = 0
    while True:
        delta = 0.0
        for s in range(1, 15):
            new = sum(0.25 * (-1 + v[t]) for t in neighbours(s))
            delta = max(delta, new - v[s])
            v[s] = new
        sweeps += 1
        if delta < theta:
            log.info("converged after %d sweeps", sweeps)
            return v


v = evaluate()
for start in range(0, 16, 4):
    print(*(f"{x:7.2f}" for x in v[start:start + 4]))
