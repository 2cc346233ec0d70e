import numpy as np

gamma = 0.9
noise = 0.2

solid = np.ones((5, 6), dtype=bool)
solid[1:4, 1:5] = False
solid[2, 2] = True
payout = {(1, 4): 1.0, (2, 4): -1.0}
util = np.zeros((5, 6))


def look(u, r, c, dr, dc):
    return u[r, c] if solid[r + dr, c + dc] else u[r + dr, c + dc]


for k in range(100):
    u = util.copy()
    for r, c in zip(*np.where(~solid)):
        if (r, c) in payout:
            util[r, c] = payout[r, c]
            continue
        qs = []
        for dr, dc in [(-1, 0), (0, -1), (1, 0), (0, 1)]:
            ahead = look(u, r, c, dr, dc)
            sides = look(u, r, c, dc, dr) + look(u, r, c, -dc, -dr)
            qs.append(gamma * (1 - noise) * ahead + noise / 2 * sides)
        util[r, c] = max(qs)
    if k + 1 in (1, 2, 3, 100):
        print(f"k = {k + 1}")
        print(util[1:4, 1:5].round(2))
