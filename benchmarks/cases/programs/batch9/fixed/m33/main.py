mdp = {
    "Facebook": {"facebook": (-1, {"Facebook": 1}), "quit": (0, {"Class 1": 1})},
    "Class 1": {"facebook": (-1, {"Facebook": 1}), "study": (-2, {"Class 2": 1})},
    "Class 2": {"sleep": (0, {"Asleep": 1}), "study": (-2, {"Class 3": 1})},
    "Class 3": {"study": (10, {"Asleep": 1}),
                "pub": (1, {"Class 1": 0.2, "Class 2": 0.4, "Class 3": 0.4})},
    "Asleep": {},
}
actions = sorted({a for offers in mdp.values() for a in offers})
gamma = 1


def uniform(state):
    return {a: 1 / len(mdp[state]) for a in mdp[state]}


v = dict.fromkeys(mdp, 0.0)
while True:
    delta = 0
    for state in mdp:
        total = 0.0
        for a, weight in uniform(state).items():
            reward, dests = mdp[state][a]
            total += weight * (reward + gamma * sum(p * v[t] for t, p in dests.items()))
        delta = max(delta, abs(total - v[state]))
        v[state] = total
    if delta < 1e-8:
        break

print("actions:", ", ".join(actions))
for state, x in v.items():
    print(f"{state:>9} {x:6.2f}")
