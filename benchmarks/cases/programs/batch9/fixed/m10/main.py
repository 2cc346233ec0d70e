import numpy as np
import pandas as pd

moves = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1), "stay": (0, 0)}
entry_reward = np.array([[0, -1],
                         [0, 1]])
gamma = 0.9


def model(s, move):
    r, c = s // 2 + move[0], s % 2 + move[1]
    if {r, c} <= {0, 1}:
        return 2 * r + c, entry_reward[r, c]
    return s, -1


q = np.zeros((4, 5))
while True:
    q_old = q.copy()
    for s in range(4):
        for a, move in enumerate(moves.values()):
            s2, reward = model(s, move)
            q[s, a] = reward + gamma * q_old[s2].max()
    if np.abs(q - q_old).max() < 1e-7:
        break

report = pd.DataFrame(q, index=["s1", "s2", "s3", "s4"], columns=list(moves))
summary = pd.DataFrame({"v": report.max(axis=1), "action": report.idxmax(axis=1)})
print(report.round(2))
print()
print(summary.round(2))
