import itertools

import numpy as np

shape = (4, 12)
start, finish = (3, 0), (3, 11)
steps = np.array([[0, 1], [1, 0], [0, -1], [-1, 0]])
glyph = ">v<^"


def env_step(cell, a):
    r, c = np.clip(np.array(cell) + steps[a], 0, np.array(shape) - 1)
    if r == 3 and 1 <= c <= 10:
        return start, -100, False
    return (r, c), -1, (r, c) == finish


Q = np.zeros(shape + (4,))
passes = 0
while True:
    passes += 1
    worst = 0
    for r, c, a in itertools.product(range(4), range(12), range(4)):
        if (r, c) == finish:
            continue
        nxt, reward, over = env_step((r, c), a)
        target = reward if over else reward + Q[nxt].max()
        worst = max(worst, abs(target - Q[r, c, a]))
        Q[r, c, a] = target
    if worst < 1e-3:
        break

print("Q-value iteration:", passes, "passes")
for r in range(4):
    line = [glyph[Q[r, c].argmax()] for c in range(12)]
    if r == 3:
        line[1:] = ["C"] * 10 + ["G"]
    print(" ".join(line))
print("best return from the start =", Q[start].max())
