import numpy as np
from scipy.linalg import solve

WAIT, CUT = 0, 1


def make_forest(n=3, r1=4, r2=2, p=0.1):
    P = np.zeros((2, n, n))
    P[WAIT, :, 0] = p
    for s in range(n):
        P[WAIT, s, min(s + 1, n - 1)] = 1 - p
    P[CUT, :, 0] = 1
    R = np.zeros((n, 2))
    R[1:, CUT] = 1
    R[-1] = r1, r2
    return P, R


P, R = make_forest()
lam = 0.9
every = np.arange(3)
decision = np.array([CUT, CUT, CUT])

while True:
    value = solve(np.eye(3) - lam * P[decision, every], R[every, decision])
    print("policy", decision, "-> value", value.round(3))
    greedy = (R + lam * (P @ value).T).argmax(axis=1)
    if np.array_equal(greedy, decision):
        break
    decision = greedy

print("Best plan:", ["wait" if d == WAIT else "cut" for d in decision])
print("Value:", tuple(round(float(x), 3) for x in value))
