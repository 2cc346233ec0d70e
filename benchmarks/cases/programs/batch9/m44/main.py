import numpy as np

lake = np.array(list("SFFF" "FHFH" "FFFH" "HFFG"))
DIRS = [(0, -1), (1, 0), (0, 1), (-1, 0)]
gamma = 0.99


def slide(s, d):
    r, c = divmod(s, 4)
    r = min(3, max(0, r + DIRS[d][0]))
    c = min(3, max(0, c + DIRS[d][1]))
    return 4 * r + c


T = np.zeros((16, 4, 16))
for s in np.flatnonzero(~np.isin(lake, ["H", "G"])):
    for a in range(4):
        targets = [slide(s, (a + turn) % 4) for turn in (-1, 0, 1)]
        T[s, a, targets] += 1 / 3

prize = (lake == "G").astype(float)
U = np.zeros(16)
for it in range(5000):
    Q = T @ (prize + gamma * U)
    if np.max(np.abs(Q.max(1) - U)) < 1e-9:
        break
    U = Q.max(1)

arrows = np.array(list("<v>^"))[Q.argmax(1)]
arrows = np.where(np.isin(lake, ["H", "G"]), lake, arrows)
print(np.round(U.reshape(4, 4), 4))
print("\n".join(" ".join(row) for row in arrows.reshape(4, 4)))
