import numpy as np
from lake import build, DESC
from report import show

GAMMA = 0.99
mdp = build()


def one_step(vtable, s):
    return [sum(p * (r + GAMMA * vtable[t]) for p, t, r in mdp[s][a]) for a in range(4)]


def evaluate(policy):
    vtable = np.zeros(16)
    while True:
        prev = vtable.copy()
        for s in range(16):
            if policy[s] is None:
                continue
            vtable[s] = sum(p * (r + GAMMA * vtable[t]) for p, t, r in mdp[s][policy[s]])
        if np.abs(vtable - prev).max() < 1e-10:
            return vtable


policy = [None if DESC[s] in "HG" else 2 for s in range(16)]
for rounds in range(1, 31):
    vtable = evaluate(policy)
    updated = [None if policy[s] is None else int(np.argmax(np.round(one_step(vtable, s), 8)))
               for s in range(16)]
    if updated == policy:
        break
    policy = updated
show(vtable, policy, rounds)
