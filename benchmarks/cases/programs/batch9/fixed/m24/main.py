import numpy as np

ages = ["young", "middle", "old"]
choices = ["wait", "cut"]
fire = 0.1
beta = 0.9

P = np.array([[[fire, 1 - fire, 0], [fire, 0, 1 - fire], [fire, 0, 1 - fire]],
              [[1, 0, 0], [1, 0, 0], [1, 0, 0]]])
R = np.array([[0, 0], [0, 1], [4, 2]], dtype=float)
idx = np.arange(3)


def evaluate(rule):
    P_rule = P[rule, idx]
    R_rule = R[idx, rule]
    A = np.eye(3) - beta * P_rule
    return np.linalg.lstsq(A, R_rule, rcond=None)[0]


rule = np.ones(3, dtype=int)
for step in range(20):
    worth = evaluate(rule)
    better = (R + beta * (P @ worth).T).argmax(axis=1)
    if np.array_equal(better, rule):
        break
    rule = better

for name, w, a in zip(ages, worth, rule):
    print(f"{name:>7}: {w:8.3f}  {choices[a]}")
