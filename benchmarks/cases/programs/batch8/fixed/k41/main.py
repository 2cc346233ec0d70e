ph = 0.4
goal = 100
W = {s: 0.0 for s in range(goal + 1)}
W[goal] = 1.0


def gains(s):
    out = {}
    for bet in range(1, min(s, goal - s) + 1):
        out[bet] = ph * W[s + bet] + (1 - ph) * W[s - bet]
    return out


def sweep():
    changes = []
    for s in range(1, goal):
        best = max(gains(s).values(), default=0.0)
        changes.append(abs(best - W[s]))
        W[s] = best
    return changes


count = 1
while max(sweep()) > 1e-10:
    count += 1

bets = {}
for s in range(1, goal):
    g = gains(s)
    bets[s] = max(g, key=lambda b: round(g[b], 8), default=0)

print("number of sweeps", count)
for s in range(5, goal, 5):
    print("V(%d) = %.5f   bet %d" % (s, W[s], bets[s]))
