ph = 0.4
goal = 100
small = 1e-10


def bet_value(vals, money, stake):
    if money + stake == goal:
        won = 1
    else:
        won = vals[money + stake]
    lost = vals[money - stake]
    return ph * won + (1 - ph) * lost


def value_iteration():
    vals = [0.0] * (goal + 1)
    n = 0
    while True:
        diff = 0
        for money in range(1, goal):
            top = 0
            for stake in range(1, min(money, goal - money)):
                top = max(top, bet_value(vals, money, stake))
            diff = max(diff, abs(top - vals[money]))
            vals[money] = top
        n += 1
        if diff < small:
            return vals, n


estimates, n = value_iteration()
print("Finished after %d sweeps" % n)
print("Probability of reaching 100:")
for lo in range(1, goal, 10):
    hi = min(lo + 9, goal - 1)
    print("%2d-%2d: " % (lo, hi) + " ".join("%.4f" % estimates[m] for m in range(lo, hi + 1)))
