AGES = ["young", "middle", "old"]
FIRE = 0.1
DISCOUNT = 0.9

# (probability, next state, reward)
MODEL = {
    "young": {"wait": [(FIRE, "young", 0), (1 - FIRE, "middle", 0)],
              "cut": [(1.0, "young", 0)]},
    "middle": {"wait": [(FIRE, "young", 0), (1 - FIRE, "old", 0)],
               "cut": [(1.0, "young", 1)]},
    "old": {"wait": [(FIRE, "young", 0), (1 - FIRE, "old", 4)],
            "cut": [(1.0, "young", 2)]},
}


def lookahead(age, act, worth):
    return sum(p * (r + DISCOUNT * worth[nxt]) for p, nxt, r in MODEL[age][act])


def evaluate(plan):
    worth = dict.fromkeys(AGES, 0.0)
    while True:
        updated = {a: lookahead(a, plan[a], worth) for a in AGES}
        if all(abs(updated[a] - worth[a]) < 1e-9 for a in AGES):
            return updated
        worth = updated


plan = dict.fromkeys(AGES, "cut")
rnd = 0
while True:
    worth = evaluate(plan)
    better = {a: max(MODEL[a], key=lambda act: lookahead(a, act, worth)) for a in AGES}
    rnd += 1
    print("round", rnd, "policy", list(plan.values()))
    if better == plan:
        break
    plan = better

for a in AGES:
    print(f"{a:>7}: {worth[a]:.3f}  ({plan[a]})")
