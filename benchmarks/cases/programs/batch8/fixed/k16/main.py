P_HEADS = 0.4
GOAL = 100
THETA = 1e-9

prob = [0.0] * (GOAL + 1)


def stake_value(s, a):
    win = 1.0 if s + a == GOAL else prob[s + a]
    return P_HEADS * win + (1 - P_HEADS) * prob[s - a]


def stakes(s):
    return range(1, min(s, GOAL - s) + 1)


n_sweeps = 0
delta = 0.0
while True:
    delta = 0.0
    for s in range(1, GOAL):
        old = prob[s]
        prob[s] = max(stake_value(s, a) for a in stakes(s))
        delta = max(delta, abs(old - prob[s]))
    n_sweeps += 1
    if delta < THETA:
        break

print("sweeps:", n_sweeps)
print("probability of winning, capital 0 to 99")
for lo in range(0, GOAL, 10):
    print(" ".join("%.4f" % x for x in prob[lo:lo + 10]))
