from enum import Enum

Age = Enum("Age", "YOUNG MIDDLE OLD")
GAMMA, P_FIRE = 0.9, 0.1
income = {"wait": {Age.YOUNG: 0, Age.MIDDLE: 0, Age.OLD: 4},
          "cut": {Age.YOUNG: 0, Age.MIDDLE: 1, Age.OLD: 2}}


def future(s, a, val):
    if a == "cut":
        return val[Age.YOUNG]
    older = Age(min(s.value + 1, 3))
    return P_FIRE * val[Age.YOUNG] + (1 - P_FIRE) * val[older]


def evaluate(policy):
    val = {s: 0.0 for s in Age}
    while True:
        new = {s: income[policy[s]][s] + GAMMA * future(s, policy[s], val) for s in Age}
        if max(abs(new[s] - val[s]) for s in Age) < 1e-8:
            return new
        val = new


policy = {s: "cut" for s in Age}
while True:
    val = evaluate(policy)
    greedy = {s: max(income, key=lambda a: income[a][s] + GAMMA * future(s, a, val)) for s in Age}
    if greedy == policy:
        break
    policy = greedy

for s in Age:
    print(f"{s.name.lower():<8}{policy[s]:<6}{val[s]:.3f}")
