import numpy as np
import pandas as pd

n = 5
discount = 0.9
compass = {"N": (-1, 0), "S": (1, 0), "E": (0, 1), "W": (0, -1)}
special = {1: (21, 10.0), 3: (13, 5.0)}

T = np.zeros((4, n * n, n * n))
Rw = np.zeros((4, n * n))
for k, (dy, dx) in enumerate(compass.values()):
    for s in range(n * n):
        y, x = divmod(s, n)
        if s in special:
            t, r = special[s]
        elif 0 <= y + dy < n and 0 <= x + dx < n:
            t, r = (y + dy) * n + x + dx, 0.0
        else:
            t, r = s, -1.0
        T[k, s, t] = 1
        Rw[k, s] = r

# (a) equiprobable policy, exactly
v_rand = np.linalg.solve(np.eye(n * n) - discount * T.mean(axis=0), Rw.mean(axis=0))
print("(a) v_pi for the random policy")
print(pd.DataFrame(v_rand.reshape(n, n)).round(1))

# (b) optimal values, warm start from (a)
v_star = v_rand.copy()
for it in range(1, 5000):
    q = Rw + discount * T @ v_star
    residual = np.linalg.norm(q.max(axis=0) - v_star, np.inf)
    v_star = q.max(axis=0)
    if residual < 1e-8:
        break

print(f"\n(b) v_* ({it} iterations)")
print(pd.DataFrame(v_star.reshape(n, n)).round(1))

names = list(compass)
best = ["".join(names[k] for k in range(4) if q[k, s] > v_star[s] - 1e-5) for s in range(n * n)]
print("\n(c) all optimal actions")
print(pd.DataFrame(np.array(best).reshape(n, n)))
