import json

# what does a very impatient owner do?
DISCOUNT = 0.2

mdp = {
    "young": {"wait": (0, {"young": 0.1, "middle": 0.9}), "cut": (0, {"young": 1.0})},
    "middle": {"wait": (0, {"young": 0.1, "old": 0.9}), "cut": (1, {"young": 1.0})},
    "old": {"wait": (4, {"young": 0.1, "old": 0.9}), "cut": (2, {"young": 1.0})},
}


def payoff(age, decision, npv):
    cash, future = mdp[age][decision]
    return cash + DISCOUNT * sum(p * npv[k] for k, p in future.items())


def appraise(rule):
    npv = {age: 0.0 for age in mdp}
    for _ in range(60):
        npv = {age: payoff(age, rule[age], npv) for age in mdp}
    return npv


rule = {age: "cut" for age in mdp}
while True:
    npv = appraise(rule)
    revised = {age: max(mdp[age], key=lambda d: payoff(age, d, npv)) for age in mdp}
    if revised == rule:
        break
    rule = revised

print(json.dumps({"discount": DISCOUNT,
                  "values": {k: round(x, 4) for k, x in npv.items()},
                  "policy": rule}, indent=2))
