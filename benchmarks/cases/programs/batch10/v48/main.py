HEAD = 0.4
N = 100

chance = {s: 0.0 for s in range(N + 1)}


def action_returns(s):
    rs = []
    for a in range(1, min(s, N - s) + 1):
        r = 1.0 if s + a == N else 0.0
        rs.append(HEAD * (r + chance[s + a]) + (1 - HEAD) * chance[s - a])
    return rs


sweep = 0
while True:
    sweep += 1
    new_chance = dict(chance)
    for s in range(1, N):
        new_chance[s] = max(action_returns(s))
    delta = max(abs(new_chance[s] - chance[s]) for s in chance)
    chance = new_chance
    if delta < 1e-13:
        break

policy = {}
for s in range(1, N):
    rs = [round(x, 9) for x in action_returns(s)]
    policy[s] = rs.index(max(rs))

print("Value iteration converged, sweeps =", sweep)
for s in (1, 12, 25, 50, 51, 75, 99):
    print("V(%d) = %.4f" % (s, chance[s]))
print("Stakes for capital 1..99:")
for first in range(1, N, 25):
    print([policy[s] for s in range(first, min(first + 25, N))])
