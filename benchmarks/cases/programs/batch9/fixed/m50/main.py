import numpy as np

GOAL = 100
p_heads = 0.4

money = np.arange(GOAL + 1)[:, None]
stake = np.arange(1, GOAL // 2 + 1)[None, :]
allowed = stake <= np.minimum(money, GOAL - money)
richer = np.clip(money + stake, 0, GOAL)
poorer = np.clip(money - stake, 0, GOAL)


def stake_table(f):
    mixed = p_heads * f[richer] + (1 - p_heads) * f[poorer]
    return np.where(allowed, mixed, 0.0)


f = np.zeros(GOAL + 1)
f[GOAL] = 1
for sweeps in range(1, 5001):
    g = stake_table(f).max(axis=1)
    g[0], g[GOAL] = 0, 1
    small = np.abs(g - f).max() < 1e-10
    f = g
    if small:
        break

np.set_printoptions(precision=4, suppress=True, linewidth=90)
print("sweeps needed:", sweeps)
print("value estimates, capital 0..100")
print(f)
