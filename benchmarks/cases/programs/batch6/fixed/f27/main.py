import numpy as np

H, W = 7, 10
WIND = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)
GOAL = (3, 7)
ACTIONS = ((-1, 0), (0, 1), (1, 0), (0, -1))


def blow(y, x, a):
    ny = y + ACTIONS[a][0] - WIND[x]
    nx = x + ACTIONS[a][1]
    ny = max(0, min(ny, H - 1))
    nx = max(0, min(nx, W - 1))
    return ny, nx


Q = np.zeros((H, W, 4))
for n in range(200):
    biggest = 0
    for y in range(H):
        for x in range(W):
            if (y, x) == GOAL:
                continue
            for a in range(4):
                ny, nx = blow(y, x, a)
                target = -1 + Q[ny, nx].max()
                biggest = max(biggest, abs(target - Q[y, x, a]))
                Q[y, x, a] = target
    if biggest == 0:
        break

print(Q.max(axis=2).astype(int))
print("steps from start:", int(-Q[3, 0].max()))
