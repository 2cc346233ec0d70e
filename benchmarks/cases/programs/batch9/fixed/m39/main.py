import pandas as pd

strength = dict(enumerate([0, 0, 0, 1, 1, 1, 2, 2, 1, 0]))
goal = (3, 7)
kings = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def next_cell(row, col, action):
    d_row, d_col = kings[action]
    new_col = min(9, max(0, col + d_col))
    new_row = min(6, max(0, row + d_row - strength[col]))
    return new_row, new_col


togo = {(r, c): 0 for r in range(7) for c in range(10)}
for sweep in range(200):
    following = {}
    for cell in togo:
        if cell == goal:
            following[cell] = 0
        else:
            following[cell] = max(-1 + togo[next_cell(*cell, a)] for a in kings)
    if following == togo:
        break
    togo = following

frame = pd.Series(togo).unstack()
print(frame.to_string())
print()
print("steps from the start:", -togo[3, 0])
