# AIMA chapter 17, value iteration on the 4x3 world
S = [(x, y) for x in range(1, 5) for y in range(1, 4) if (x, y) != (2, 2)]
terminals = {(4, 3): 1.0, (4, 2): -1.0}
A = [(0, 1), (-1, 0), (0, -1), (1, 0)]
gamma = 1.0


def R(s):
    return terminals.get(s, -0.04)


def go(s, d):
    t = (s[0] + d[0], s[1] + d[1])
    return t if t in S else s


def T(s, a):
    dist = {}
    for d, p in [(a, 0.8), ((-a[1], a[0]), 0.1), ((a[1], -a[0]), 0.1)]:
        t = go(s, d)
        dist[t] = p
    return dist


def value_iteration(epsilon=1e-7):
    U1 = {s: 0 for s in S}
    while True:
        U = U1.copy()
        delta = 0
        for s in S:
            if s in terminals:
                U1[s] = R(s)
            else:
                U1[s] = R(s) + gamma * max(sum(p * U[t] for t, p in T(s, a).items()) for a in A)
            delta = max(delta, abs(U1[s] - U[s]))
        if delta < epsilon:
            return U1


U = value_iteration()
for y in (3, 2, 1):
    print(y, "  ".join(f"{U[x, y]:6.3f}" if (x, y) in U else "  ####" for x in (1, 2, 3, 4)))
print("    1       2       3       4")
