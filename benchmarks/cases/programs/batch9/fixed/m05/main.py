"""Figure 4.1 without any loops over states."""
import numpy as np

np.set_printoptions(precision=1, suppress=True)

exits = np.zeros((4, 4), dtype=bool)
exits[0, 0] = exits[-1, -1] = True


def neighbours(table):
    big = np.pad(table, 1, mode="edge")
    north = big[:-2, 1:-1]
    south = big[2:, 1:-1]
    west = big[1:-1, :-2]
    east = big[1:-1, 2:]
    return np.stack([north, south, west, east])


grid = np.zeros((4, 4))
for k in range(1, 2001):
    updated = (-1 + neighbours(grid)).mean(axis=0)
    updated[exits] = 0
    change = np.abs(updated - grid).max()
    grid = updated
    if k in (1, 2, 3, 10):
        print(f"k = {k}")
        print(grid)
    if change < 1e-6:
        break

print("converged")
print(grid)
