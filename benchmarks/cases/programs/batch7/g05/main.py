EAST, NORTH, WEST, SOUTH = (1, 0), (0, 1), (-1, 0), (0, -1)
HEADINGS = {NORTH: "^", WEST: "<", SOUTH: "v", EAST: ">"}

R = {(x, y): -0.04 for x in range(4) for y in range(3) if (x, y) != (1, 1)}
R[3, 2], R[3, 1] = +1, -1
TERMINALS = {(3, 2), (3, 1)}


def turn_left(h):
    return (-h[1], h[0])


def turn_right(h):
    return (h[1], h[0])


def go(s, h):
    t = (s[0] + h[0], s[1] + h[1])
    return t if t in R else s


def T(s, a):
    if s in TERMINALS:
        return []
    return [(0.8, go(s, a)), (0.1, go(s, turn_left(a))), (0.1, go(s, turn_right(a)))]


def eu(s, a, U):
    return sum(p * U[t] for p, t in T(s, a))


def solve(gamma=1.0, epsilon=1e-7):
    U = dict.fromkeys(R, 0.0)
    while True:
        U1 = {s: R[s] + gamma * max(eu(s, a, U) for a in HEADINGS) for s in R}
        if max(abs(U1[s] - U[s]) for s in R) < epsilon:
            return U1
        U = U1


U = solve()
pi = {s: "." if s in TERMINALS else HEADINGS[max(HEADINGS, key=lambda a: eu(s, a, U))] for s in R}

for y in (2, 1, 0):
    print(*(f"{U[x, y]:7.3f}" if (x, y) in U else "   None" for x in range(4)))
print()
for y in (2, 1, 0):
    print(*(pi.get((x, y), "#") for x in range(4)))
