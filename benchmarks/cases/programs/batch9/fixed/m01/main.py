import numpy as np

n = 4
gamma = 0.9
ids = np.arange(n * n).reshape(n, n)

up = np.vstack([ids[:1], ids[:-1]]).ravel()
down = np.vstack([ids[1:], ids[-1:]]).ravel()
left = np.hstack([ids[:, :1], ids[:, :-1]]).ravel()
right = np.hstack([ids[:, 1:], ids[:, -1:]]).ravel()
following = np.column_stack([up, down, left, right])

terminal = np.zeros(n * n, dtype=bool)
terminal[15] = 1
reward = (following == 15) * 1.0
pi = np.full((n * n, 4), 0.25)

val = np.zeros(n * n)
for t in range(1, 1000):
    backed_up = np.sum(pi * (reward + gamma * val[following]), axis=1)
    new_val = val.copy()
    new_val[~terminal] = backed_up[~terminal]
    diff = np.max(np.abs(new_val - val))
    val = new_val
    if diff < 1e-7:
        break

print("Policy evaluation finished at iteration", t)
for line in val.reshape(n, n):
    print("\t".join(f"{x:.3f}" for x in line))
