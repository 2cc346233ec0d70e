from itertools import groupby
from operator import itemgetter

alpha, beta, gamma = 0.8, 0.6, 0.9
r_search, r_wait = 3, 1

# s, a, s', p, r
dynamics = [
    ("high", "search", "high", alpha, r_search),
    ("high", "search", "low", 1 - alpha, r_search),
    ("low", "search", "high", 1 - beta, -3),
    ("high", "wait", "high", 1, r_wait),
    ("low", "search", "low", beta, r_search),
    ("low", "wait", "low", 1, r_wait),
    ("low", "recharge", "high", 1, 0),
]
pair = itemgetter(0, 1)
grouped = {key: list(rows) for key, rows in groupby(sorted(dynamics, key=pair), key=pair)}

v = {"high": 0.0, "low": 0.0}
while True:
    q = {key: sum(p * (r + gamma * v[t]) for _, _, t, p, r in rows) for key, rows in grouped.items()}
    improved = {s: max(x for (s0, _), x in q.items() if s0 == s) for s in v}
    gap = max(abs(improved[s] - v[s]) for s in v)
    v = improved
    if gap < 1e-8:
        break

for s in v:
    print(f"v*({s}) = {v[s]:.3f}")
for (s, a), x in sorted(q.items()):
    print(f"q*({s}, {a}) = {x:.3f}")
