import numpy as np

THETA = 1e-6
TERMINAL = (0, 15)


def successor(s, a):
    if a == "U":
        return s - 4 if s >= 4 else s
    if a == "D":
        return s + 4 if s < 12 else s
    if a == "L":
        return s - 1 if s % 4 else s
    return s + 1 if s % 4 != 3 else s


def iterative_policy_evaluation():
    est = np.zeros(16)
    while True:
        Delta = 0
        for s in range(16):
            if s in TERMINAL:
                continue
            v = est[s]
            est[s] = sum(0.25 * (-1 + est[successor(s, a)]) for a in "UDLR")
            Delta = max(Delta, est[s] - v)
        if Delta < THETA:
            return est


est = iterative_policy_evaluation()
for s in range(1, 15):
    print(f"v_pi({s}) = {est[s]:.2f}")
