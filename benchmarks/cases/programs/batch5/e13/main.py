import numpy as np
import pandas as pd

# s1 s2
# s3 s4      s2 is forbidden, s4 is the target
labels = ["up", "right", "down", "left", "stay"]
goes_to = np.array([
    [0, 1, 2, 0, 0],
    [1, 1, 3, 0, 1],
    [0, 3, 2, 2, 2],
    [1, 3, 3, 2, 3],
])
pays = np.array([
    [-1, -1, 0, -1, 0],
    [-1, -1, 1, 0, -1],
    [0, 1, -1, -1, 0],
    [-1, -1, -1, 0, 1],
])

Q = np.zeros((4, 5))
for k in range(1000):
    Q_old = Q.copy()
    for s in range(4):
        for a in range(5):
            Q[s, a] = pays[s, a] + 0.9 * Q_old[goes_to[s, a]].max()
    if np.abs(Q - Q_old).max() < 1e-6:
        break

frame = pd.DataFrame(Q, index=["s1", "s2", "s3", "s4"], columns=labels)
print("q-table after", k + 1, "iterations")
print(frame.round(2))
print()
print(pd.DataFrame({"v": frame.max(axis=1).round(2), "action": frame.idxmax(axis=1)}))
