import numpy as np

R = np.full((3, 4), -0.04)
R[0, 3], R[1, 3], R[1, 1] = 1, -1, np.nan
ends = [(0, 3), (1, 3)]
dirs = [(-1, 0), (0, -1), (1, 0), (0, 1)]

# row: intended direction, column: actual direction
slip = np.array([np.roll([0.8, 0.1, 0.0, 0.1], k) for k in range(4)])


def around(u, r, c):
    seen = []
    for dr, dc in dirs:
        i, j = r + dr, c + dc
        blocked = not (0 <= i < 3 and 0 <= j < 4) or np.isnan(R[i, j])
        seen.append(u[r, c] if blocked else u[i, j])
    return np.array(seen)


util = R * 0
while True:
    nxt = R.copy()
    for r, c in np.argwhere(~np.isnan(R)):
        if (r, c) not in ends:
            nxt[r, c] += (slip @ around(util, r, c)).max()
    change = np.nanmax(abs(nxt - util))
    util = nxt
    if change < 1e-8:
        break

print("Utilities:")
print(util.round(3))
