import numpy as np

# a border of NaN stands for the outer walls
util = np.full((5, 6), np.nan)
util[1:4, 1:5] = 0.0
util[2, 2] = np.nan
util[1, 4] = 1.0
util[2, 4] = -1.0
free = [(r, c) for r in range(1, 4) for c in range(1, 5) if (r, c) not in [(2, 2), (1, 4), (2, 4)]]

heading = [(-1, 0), (0, 1), (1, 0), (0, -1)]
living = -0.04
THRESHOLD = 1e8


def look(r, c, h):
    x = util[r + heading[h % 4][0], c + heading[h % 4][1]]
    return util[r, c] if np.isnan(x) else x


def backup(r, c, h):
    return living + 0.8 * look(r, c, h) + 0.1 * look(r, c, h + 1) + 0.1 * look(r, c, h - 1)


pi = {cell: 1 for cell in free}
changed = True
rounds = 0
while changed:
    rounds += 1
    while True:
        delta = 0
        for r, c in free:
            new = backup(r, c, pi[r, c])
            delta = max(delta, abs(new - util[r, c]))
            util[r, c] = new
        if delta < THRESHOLD:
            break
    changed = False
    for r, c in free:
        h = max(range(4), key=lambda k: backup(r, c, k))
        if backup(r, c, h) > backup(r, c, pi[r, c]) + 1e-9:
            pi[r, c] = h
            changed = True

print("policy iteration needed", rounds, "rounds")
print(np.round(util[1:4, 1:5], 3))
for r in range(1, 4):
    print([("N", "E", "S", "W")[pi[r, c]] if (r, c) in pi else "-" for c in range(1, 5)])
