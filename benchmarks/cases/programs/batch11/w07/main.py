import numpy as np

wind = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
n_rows, n_cols = 7, 10
goal = (3, 7)


def blow(row, col, drow, dcol):
    new_col = min(max(col + dcol, 0), n_cols - 1)
    new_row = row + drow - wind[new_col]
    new_row = min(max(new_row, 0), n_rows - 1)
    return new_row, new_col


def one_sweep(old):
    new = np.zeros_like(old)
    for row in range(n_rows):
        for col in range(n_cols):
            if (row, col) != goal:
                new[row, col] = max(-1 + old[blow(row, col, *d)]
                                    for d in [(-1, 0), (1, 0), (0, -1), (0, 1)])
    return new


steps = np.zeros((n_rows, n_cols))
for n in range(200):
    following = one_sweep(steps)
    if np.array_equal(following, steps):
        break
    steps = following

bar = "+" + "-----+" * n_cols
print(bar)
for row in steps:
    print("|" + "|".join(f"{x:4.0f} " for x in row) + "|")
print(bar)
print("wind:", wind)
print("From S the goal is", int(-steps[3, 0]), "steps away")
