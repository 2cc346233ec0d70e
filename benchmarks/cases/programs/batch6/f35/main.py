from itertools import product

ROWS, COLS = 4, 12
start = (3, 0)
goal = [3, 11]
cliff = {(3, c) for c in range(1, 11)}
places = [p for p in product(range(ROWS), range(COLS)) if p not in cliff]


def neighbours(p):
    for dr, dc in ((-1, 0), (0, 1), (1, 0), (0, -1)):
        n = (min(max(p[0] + dr, 0), ROWS - 1), min(max(p[1] + dc, 0), COLS - 1))
        yield (start, -100) if n in cliff else (n, -1)


def bellman(worth):
    return {
        p: 0 if p == goal else max(r + worth[n] for n, r in neighbours(p))
        for p in places
    }


def fixed_point(f, x):
    while True:
        y = f(x)
        if max(abs(y[k] - x[k]) for k in x) < 1e-6:
            return y
        x = y


worth = fixed_point(bellman, dict.fromkeys(places, 0))
for r in range(ROWS):
    print("".join(f"{worth.get((r, c), '~'):>5}" for c in range(COLS)))
