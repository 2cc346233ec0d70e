import numpy as np
import pandas as pd

names = ["up", "down", "left", "right"]
Q = np.zeros((4, 4, 4))
DISCOUNT = .9


def nxt(r, c, a):
    match names[a]:
        case "up":
            return max(r - 1, 0), c
        case "down":
            return min(r + 1, 3), c
        case "left":
            return r, max(c - 1, 0)
        case "right":
            return r, min(c + 1, 3)


moved = 1
while moved > 1e-6:
    moved = 0
    for r, c, a in np.ndindex(Q.shape):
        if (r, c) == (3, 3):
            continue
        s2 = nxt(r, c, a)
        target = float(s2 == (3, 3)) + DISCOUNT * Q[s2].max()
        moved = max(moved, abs(target - Q[r, c, a]))
        Q[r, c, a] = target

df = pd.DataFrame(Q.reshape(16, 4), columns=names).round(3)
df["best"] = df.idxmax(axis=1)
df.loc[15, "best"] = "-"
df.index.name = "state"
print(df)
