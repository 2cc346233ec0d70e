from collections import defaultdict

CELLS = {(x, y) for x in range(1, 5) for y in range(1, 4)} - {(2, 2)}
FINAL = {(4, 3): 1.0, (4, 2): -1.0}
HEADINGS = {"N": (0, 1), "W": (-1, 0), "S": (0, -1), "E": (1, 0)}
LIVING = -0.04


def go(cell, dx, dy):
    there = (cell[0] + dx, cell[1] + dy)
    return there if there in CELLS else cell


def distribution(cell, heading):
    dx, dy = HEADINGS[heading]
    dist = defaultdict(float)
    for p, vec in [(0.8, (dx, dy)), (0.1, (-dy, dx)), (0.1, (dy, -dx))]:
        dist[go(cell, *vec)] += p
    return dist


def expected(cell, heading, u):
    return sum(p * u[t] for t, p in distribution(cell, heading).items())


util = dict.fromkeys(CELLS, 0.0)
while True:
    fresh = {c: FINAL[c] if c in FINAL else LIVING + max(expected(c, h, util) for h in HEADINGS)
             for c in CELLS}
    residual = max(abs(fresh[c] - util[c]) for c in CELLS)
    util = fresh
    if residual < 1e-8:
        break

for y in (3, 2, 1):
    print(*(f"{util[x, y]:7.3f}" if (x, y) in CELLS else "   ####" for x in range(1, 5)))
