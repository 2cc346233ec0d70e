COMPASS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
NAMES = dict(zip(COMPASS, "NESW"))
EXITS = {(4, 3): 1.0, (4, 2): -1.0}
STATES = [(x, y) for x in range(1, 5) for y in range(1, 4) if (x, y) != (2, 2)]


def R(s):
    return EXITS.get(s, -0.04)


def turn_left(d):
    return COMPASS[(COMPASS.index(d) - 1) % 4]


def turn_right(d):
    return COMPASS[(COMPASS.index(d) + 2) % 4]


def go(s, d):
    t = (s[0] + d[0], s[1] + d[1])
    return t if t in STATES else s


def T(s, d):
    if s in EXITS:
        return []
    return [(0.8, go(s, d)), (0.1, go(s, turn_left(d))), (0.1, go(s, turn_right(d)))]


def expected_utility(d, s, U):
    return sum(p * U[t] for p, t in T(s, d))


def value_iteration(gamma=1.0, epsilon=1e-7):
    U1 = {s: 0.0 for s in STATES}
    while True:
        U = U1.copy()
        for s in STATES:
            U1[s] = R(s) + gamma * max(expected_utility(d, s, U) for d in COMPASS)
        if max(abs(U1[s] - U[s]) for s in STATES) < epsilon:
            return U1


U = value_iteration()
for s in sorted(U):
    move = "exit" if s in EXITS else NAMES[max(COMPASS, key=lambda d: expected_utility(d, s, U))]
    print("U%s = %.3f   %s" % (s, U[s], move))
