import numpy as np

WANTED = [0, 1, 2, 3, 10]


def neighbours(s):
    r, c = divmod(s, 4)
    return [s - 4 if r > 0 else s,
            s + 4 if r < 3 else s,
            s - 1 if c > 0 else s,
            s + 1 if c < 3 else s]


def sweep(grid):
    old = grid.copy()
    for s in range(1, 15):
        grid[s] = np.mean([-1 + old[t] for t in neighbours(s)])
    return np.max(np.abs(grid - old))


grid = np.zeros(16)
history = {}
k = 0
while True:
    if k in WANTED:
        history[k] = grid
    k += 1
    if sweep(grid) < 1e-6:
        break
history["inf"] = grid

for key, snapshot in history.items():
    print("----- k =", key, "-----")
    print(np.round(snapshot.reshape(4, 4), 1))
