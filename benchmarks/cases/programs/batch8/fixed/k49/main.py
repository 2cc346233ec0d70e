import numpy as np

# rows and columns are numbered 1..5 like in the lecture
w = np.zeros((6, 6))
discount = 0.9


def result(i, j, a):
    if (i, j) == (1, 2):
        return 5, 2, 10
    if (i, j) == (1, 4):
        return 3, 4, 5
    if a == "up" and i > 1:
        return i - 1, j, 0
    if a == "down" and i < 5:
        return i + 1, j, 0
    if a == "left" and j > 1:
        return i, j - 1, 0
    if a == "right" and j < 5:
        return i, j + 1, 0
    return i, j, -1


for t in range(1, 2000):
    before = w.copy()
    for i in range(1, 6):
        for j in range(1, 6):
            w[i, j] = 0
            for a in ("up", "down", "left", "right"):
                p, q, r = result(i, j, a)
                w[i, j] += 0.25 * (r + discount * before[p, q])
    if np.max(np.abs(w - before)) < 1e-5:
        break

print("v_pi for the random policy (%d sweeps)" % t)
for i in range(1, 6):
    for j in range(1, 6):
        print("%6.1f" % w[i, j], end="")
    print()
