import numpy as np

WIDTH, HEIGHT = 12, 4
HOME, TARGET = (0, 0), (11, 0)
CONTROLS = {"right": (1, 0), "left": (-1, 0), "up": (0, 1), "down": (0, -1)}


def f(p, u):
    x = min(max(p[0] + CONTROLS[u][0], 0), WIDTH - 1)
    y = min(max(p[1] + CONTROLS[u][1], 0), HEIGHT - 1)
    if y == 0 and 1 <= x <= 10:
        return HOME, -100
    return (x, y), -1


def rate(togo, p, u):
    nxt, r = f(p, u)
    return r + togo[nxt]


togo = np.full((WIDTH, HEIGHT), -500.0)
togo[TARGET] = 0
while True:
    saved = togo.copy()
    for p in np.ndindex(WIDTH, HEIGHT):
        if p != TARGET:
            togo[p] = max(rate(togo, p, u) for u in CONTROLS)
    if np.array_equal(saved, togo):
        break

p, taken = HOME, []
while p != TARGET:
    u = max(CONTROLS, key=lambda u: rate(togo, p, u))
    taken.append(u)
    p = f(p, u)[0]
print("Best route:", " -> ".join(taken))
print("Length:", len(taken))
