GAMMA = 0.9
JUMPS = {(0, 1): (4, 1, 10), (0, 3): (2, 3, 5)}
COMPASS = [(-1, 0), (1, 0), (0, 1), (0, -1)]


def target(table, i, j, di, dj):
    if (i, j) in JUMPS:
        x, y, bonus = JUMPS[i, j]
        return bonus + GAMMA * table[x][y]
    try:
        if i + di < 0 or j + dj < 0:
            raise IndexError
        return GAMMA * table[i + di][j + dj]
    except IndexError:
        return -1 + GAMMA * table[i][j]


def sweep(table):
    return [[sum(target(table, i, j, *d) for d in COMPASS) / len(COMPASS)
             for j in range(5)] for i in range(5)]


est = [[0.0] * 5 for _ in range(5)]
while True:
    new = sweep(est)
    moved = max(abs(a - b) for r1, r2 in zip(est, new) for a, b in zip(r1, r2))
    est = new
    if moved < 1e-6:
        break

print("State values, equiprobable policy")
for row in est:
    print("".join(format(x, "6.1f") for x in row))
