import numpy as np

LAKE = "SFFFFHFHFFFHHFFG"
gamma = 0.99


def slide(s, a):
    row, col = s // 4, s % 4
    if a == 0:
        col = max(col - 1, 0)
    elif a == 1:
        row = min(row + 1, 3)
    elif a == 2:
        col = min(col + 1, 3)
    else:
        row = max(row - 1, 0)
    return 4 * row + col


chance = np.zeros(16)
for sweep in range(1000):
    old = chance.copy()
    for s in range(16):
        if LAKE[s] in "HG":
            continue
        qs = []
        total = 0
        for a in range(4):
            for real in (a - 1, a, a + 1):
                t = slide(s, real % 4)
                total += ((LAKE[t] == "G") + gamma * old[t]) / 3
            qs.append(total)
        chance[s] = max(qs)
    if np.max(np.abs(chance - old)) < 1e-8:
        break

print("stopped at sweep", sweep)
for row in range(4):
    print("\t".join(f"{LAKE[s]} {chance[s]:.4g}" for s in range(4 * row, 4 * row + 4)))
