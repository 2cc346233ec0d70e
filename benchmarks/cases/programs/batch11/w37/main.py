# Sutton & Barto, example 4.1
import numpy as np

SIZE = 4
MOVES = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def is_exit(r, c):
    return (r, c) in [(0, 0), (SIZE - 1, SIZE - 1)]


def move(r, c, m):
    r2, c2 = r + m[0], c + m[1]
    if r2 < 0 or r2 >= SIZE or c2 < 0 or c2 >= SIZE:
        return r, c
    return r2, c2


grid = np.zeros((SIZE, SIZE))
k = 0
while True:
    updated = grid
    for r in range(SIZE):
        for c in range(SIZE):
            if is_exit(r, c):
                continue
            total = 0
            for m in MOVES:
                r2, c2 = move(r, c, m)
                total += 0.25 * (-1 + grid[r2, c2])
            updated[r, c] = total
    change = np.abs(updated - grid).max()
    grid = updated
    k += 1
    if change < 1e-5:
        break

print("Random policy, converged after", k, "iterations")
print(np.round(grid, 1))
