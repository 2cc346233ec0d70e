# AIMA fig 17.1, columns x = 1..4, rows y = 1..3 from the bottom
STEP = -0.04
ENDS = {(4, 3): 1.0, (4, 2): -1.0}
CELLS = [(x, y) for x in range(1, 5) for y in range(1, 4) if (x, y) != (2, 2)]

DIRS = [(0, 1), (0, -1), (-1, 0), (1, 0)]
SYMBOL = {(0, 1): "^", (0, -1): "v", (-1, 0): "<", (1, 0): ">"}


def go(cell, d):
    there = (cell[0] + d[0], cell[1] + d[1])
    return there if there in CELLS else cell


def outcomes(cell, k):
    return [(0.8, go(cell, DIRS[k])),
            (0.1, go(cell, DIRS[(k + 1) % 4])),
            (0.1, go(cell, DIRS[(k - 1) % 4]))]


def expected_utility(cell, k, U):
    return sum(p * U[c] for p, c in outcomes(cell, k))


def value_iteration(gamma=1.0, eps=1e-8):
    U1 = dict.fromkeys(CELLS, 0.0)
    while True:
        U = dict(U1)
        for cell in CELLS:
            if cell in ENDS:
                U1[cell] = ENDS[cell]
            else:
                U1[cell] = STEP + gamma * max(expected_utility(cell, k, U) for k in range(4))
        if max(abs(U1[c] - U[c]) for c in CELLS) < eps:
            return U1


utility = value_iteration()
plan = {c: DIRS[max(range(4), key=lambda k: expected_utility(c, k, utility))] for c in CELLS if c not in ENDS}

for y in (3, 2, 1):
    print("  ".join(f"{utility[x, y]:6.3f}" if (x, y) in utility else "  WALL" for x in range(1, 5)))
print()
for y in (3, 2, 1):
    print(" ".join(SYMBOL[plan[x, y]] if (x, y) in plan else "." for x in range(1, 5)))
