import logging
import sys

import gymnasium

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="[%(levelname)s] %(message)s")
log = logging.getLogger("lake")

dynamics = gymnasium.make("FrozenLake-v1").unwrapped.P
DISCOUNT = 0.99
qtab = [[0.0] * 4 for _ in range(16)]


def target(state, action):
    acc = 0.0
    for prob, nxt, reward, terminated in dynamics[state][action]:
        future = 0.0 if terminated else max(qtab[nxt])
        acc += prob * (reward + DISCOUNT * future)
    return acc


epoch = 0
while True:
    epoch += 1
    residual = 0.0
    for state in range(16):
        for action in range(4):
            t = target(state, action)
            residual = max(residual, abs(t - qtab[state][action]))
            qtab[state][action] = t
    if epoch % 50 == 0:
        log.info("epoch %d residual %.2e", epoch, residual)
    if residual < 1e-9:
        break

for state, row in enumerate(qtab):
    log.info("state %2d  value %.4f  action %s", state, max(row), "LDRU"[row.index(max(row))])
