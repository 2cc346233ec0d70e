# My MDP: when should the print shop service or replace its printer?
CONDITIONS = ["new", "used", "worn", "broken"]
DISCOUNT = 0.95

# condition -> decision -> (cost this week, {next condition: probability})
SHOP = {
    "new": {"run": (0, {"new": 0.7, "used": 0.3})},
    "used": {"run": (1, {"used": 0.6, "worn": 0.3, "broken": 0.1}),
             "service": (4, {"new": 0.8, "used": 0.2})},
    "worn": {"run": (3, {"worn": 0.6, "broken": 0.4}),
             "service": (6, {"used": 0.9, "worn": 0.1}),
             "replace": (15, {"new": 1.0})},
    "broken": {"run": (10, {"broken": 1.0}),
               "replace": (20, {"new": 1.0})},
}

cost = dict.fromkeys(CONDITIONS, 0.0)
advice = {}
for week in range(2000):
    revised = {}
    for cond in CONDITIONS:
        totals = {}
        for decision, (now, nexts) in SHOP[cond].items():
            later = 0.0
            for nxt, p in nexts.items():
                later += p * cost[nxt]
            totals[decision] = now + DISCOUNT * later
        advice[cond] = min(totals, key=totals.get)
        revised[cond] = totals[advice[cond]]
    gap = max(abs(revised[c] - cost[c]) for c in CONDITIONS)
    cost = revised
    if gap < 1e-7:
        break

for cond in CONDITIONS:
    print(f"If the printer is {cond}: {advice[cond]} (expected cost {cost[cond]:.2f})")
