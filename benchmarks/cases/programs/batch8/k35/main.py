OFFSETS = {"U": -4, "R": 1, "D": 4, "L": -1}
INNER = range(1, 15)


def dest(s, a):
    blocked = {"U": s < 4, "D": s > 11, "L": s % 4 == 0, "R": s % 4 == 3}
    return s if blocked[a] else s + OFFSETS[a]


def evaluate(policy):
    v = dict.fromkeys(range(16), 0.0)
    while True:
        drift = 0
        for s in reversed(INNER):
            x = sum(v[dest(s, a)] - 1 for a in policy[s]) / len(policy[s])
            drift = max(drift, abs(x - v[s]))
            v[s] = x
        if drift < 1e-8:
            return v


def greedy(v):
    out = {}
    for s in INNER:
        top = max(v[dest(s, a)] for a in OFFSETS)
        out[s] = "".join(a for a in OFFSETS if v[dest(s, a)] > top - 1e-4)
    return out


policy = {s: "URDL" for s in INNER}
n = 0
while True:
    v = evaluate(policy)
    print("values of policy", n)
    for r in range(4):
        print("".join("%8.1f" % v[4 * r + c] for c in range(4)))
    improved = greedy(v)
    if improved == policy:
        break
    policy = improved
    n += 1
print("final policy")
for r in range(4):
    print("".join("%6s" % policy.get(4 * r + c, "-") for c in range(4)))
