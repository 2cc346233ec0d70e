# My own MDP: when should a courier service her bike?
conditions = ["new", "worn", "rattling", "broken"]
gamma = 0.95

# condition -> choice -> [(probability, next condition, profit)]
mdp = {
    "new": {"ride": [(0.7, "new", 10), (0.3, "worn", 10)]},
    "worn": {"ride": [(0.6, "worn", 8), (0.3, "rattling", 8), (0.1, "broken", 0)],
             "service": [(0.9, "new", -3), (0.1, "worn", -3)]},
    "rattling": {"ride": [(0.5, "rattling", 5), (0.5, "broken", 0)],
                 "service": [(0.6, "new", -6), (0.4, "worn", -6)]},
    "broken": {"replace": [(1.0, "new", -40)]},
}


def expected(outcomes, profit_to_go):
    return sum(p * (money + gamma * profit_to_go[nxt]) for p, nxt, money in outcomes)


profit_to_go = {c: 0 for c in conditions}
day = 0
while True:
    day += 1
    tomorrow = profit_to_go
    profit_to_go = {c: max(expected(o, tomorrow) for o in mdp[c].values()) for c in conditions}
    if all(abs(profit_to_go[c] - tomorrow[c]) < 1e-8 for c in conditions):
        break

print("Converged after", day, "iterations")
for c in conditions:
    advice = max(mdp[c], key=lambda choice: expected(mdp[c][choice], profit_to_go))
    print(f"If the bike is {c}: {advice} (worth {profit_to_go[c]:.2f})")
