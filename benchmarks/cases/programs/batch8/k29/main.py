import numpy as np
import pandas as pd

wind = np.array([0, 0, 0, 1, 1, 1, 2, 2, 1, 0])
shape = (7, 10)
goal = np.ravel_multi_index((3, 7), shape)
nS = shape[0] * shape[1]

nxt = np.zeros((nS, 4), dtype=int)
for s in range(nS):
    i, j = np.unravel_index(s, shape)
    for a, (di, dj) in enumerate([(0, -1), (0, 1), (-1, 0), (1, 0)]):
        nxt[s, a] = np.ravel_multi_index((i + di - wind[j], j + dj), shape, mode="clip")

cur, spare = np.zeros(nS), np.zeros(nS)
sweeps = 0
while True:
    for s in range(nS):
        spare[s] = 0 if s == goal else -1 + cur[nxt[s]].max()
    cur, spare = spare, cur
    sweeps += 1
    if np.abs(cur - spare).max() < 1e-3:
        break

frame = pd.DataFrame(cur.reshape(shape).astype(int),
                     index=[f"r{i}" for i in range(7)],
                     columns=[f"c{j}" for j in range(10)])
print(frame)
print()
print(sweeps, "sweeps; the start is worth", frame.loc["r3", "c0"])
