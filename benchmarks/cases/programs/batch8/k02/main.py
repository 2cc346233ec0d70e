"""4x3 world from Russell & Norvig, chapter 17."""
CELLS = [(x, y) for x in range(1, 5) for y in range(1, 4) if (x, y) != (2, 2)]
ENDS = {(4, 3): 1.0, (4, 2): -1.0}
LIVING = -0.04
NORTH, WEST, SOUTH, EAST = (0, 1), (-1, 0), (0, -1), (1, 0)
HEADINGS = [NORTH, WEST, SOUTH, EAST]


def go(s, d):
    t = (s[0] + d[0], s[1] + d[1])
    return t if t in CELLS else s


def outcomes(s, d):
    i = HEADINGS.index(d)
    ahead = go(s, d)
    left = go(ahead, HEADINGS[(i + 1) % 4])
    right = go(ahead, HEADINGS[i - 1])
    return [(0.8, ahead), (0.1, left), (0.1, right)]


def expected(U, s, d):
    return sum(p * U[t] for p, t in outcomes(s, d))


def value_iteration(eps=1e-7):
    U1 = {s: 0.0 for s in CELLS}
    while True:
        U = U1.copy()
        for s in CELLS:
            if s in ENDS:
                U1[s] = ENDS[s]
            else:
                U1[s] = LIVING + max(expected(U, s, d) for d in HEADINGS)
        if max(abs(U1[s] - U[s]) for s in CELLS) < eps:
            return U1


U = value_iteration()
for y in (3, 2, 1):
    print("  ".join(f"{U[x, y]:6.3f}" if (x, y) in U else " #### " for x in range(1, 5)))
