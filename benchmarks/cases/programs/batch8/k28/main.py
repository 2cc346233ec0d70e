import json

# question 4: repeat with an impatient owner
GAMMA = 0.2
STAGES = ("young", "middle", "old")
WAIT_PAY = (0, 0, 4)
CUT_PAY = (0, 1, 2)
BURN = 0.1

Q = {s: {"wait": 0.0, "cut": 0.0} for s in STAGES}


def best(stage):
    return max(Q[stage].values())


for sweep in range(1000):
    shift = 0.0
    for i, s in enumerate(STAGES):
        older = STAGES[min(i + 1, 2)]
        targets = {
            "wait": WAIT_PAY[i] + GAMMA * (BURN * best("young") + (1 - BURN) * best(older)),
            "cut": CUT_PAY[i] + GAMMA * best("young"),
        }
        shift = max(shift, *(abs(targets[a] - Q[s][a]) for a in targets))
        Q[s] = targets
    if shift < 1e-9:
        break

print(json.dumps({
    "gamma": GAMMA,
    "values": {s: round(best(s), 4) for s in STAGES},
    "policy": {s: max(Q[s], key=Q[s].get) for s in STAGES},
}, indent=2))
