"""AIMA chapter 17: the 4x3 world."""
STATES = [(x, y) for x in range(1, 5) for y in range(1, 4) if (x, y) != (2, 2)]
EXITS = {(4, 3): 1.0, (4, 2): -1.0}
HEADINGS = [(0, 1), (-1, 0), (0, -1), (1, 0)]


def R(s):
    return EXITS.get(s, -0.04)


def turn_left(h):
    return (-h[1], h[0])


def turn_right(h):
    return (-h[1], -h[0])


def go(s, h):
    t = (s[0] + h[0], s[1] + h[1])
    return t if t in STATES else s


def T(s, h):
    return [(0.8, go(s, h)), (0.1, go(s, turn_left(h))), (0.1, go(s, turn_right(h)))]


def value_iteration(gamma=1.0, eps=1e-7):
    U1 = {s: 0.0 for s in STATES}
    while True:
        U = dict(U1)
        delta = 0
        for s in STATES:
            if s in EXITS:
                U1[s] = R(s)
            else:
                U1[s] = R(s) + gamma * max(sum(p * U[t] for p, t in T(s, h)) for h in HEADINGS)
            delta = max(delta, abs(U1[s] - U[s]))
        if delta < eps:
            return U


U = value_iteration()
for y in (3, 2, 1):
    print(y, "|", "  ".join("%6.3f" % U[x, y] if (x, y) in U else "  ####" for x in range(1, 5)))
print("         1       2       3       4")
