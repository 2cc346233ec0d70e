LEFT, STAY, RIGHT = -1, 0, 1
LABEL = {LEFT: "left", STAY: "stay", RIGHT: "right"}
GAMMA = 0.9


def q(values, s, a):
    t = s + a
    if t not in (0, 1):
        return -1 + GAMMA * values[s]
    return t + GAMMA * values[t]     # cell 1 is the target and pays 1


def evaluate(policy):
    values = [0, 0]
    while True:
        after = [q(values, s, a) for s, a in enumerate(policy)]
        if max(abs(x - y) for x, y in zip(after, values)) < 1e-7:
            return after
        values = after


def iterate(policy, depth=0):
    values = evaluate(policy)
    print("Policy %d: %s" % (depth, ", ".join(LABEL[a] for a in policy)))
    print("   values: %.2f %.2f" % tuple(values))
    better = [max(LABEL, key=lambda a: q(values, s, a)) for s in (0, 1)]
    if better == policy:
        return policy, values
    return iterate(better, depth + 1)


policy, values = iterate([LEFT, LEFT])
print("The last policy is optimal.")
