import numpy as np

# Zhao Fig 3.4(b): what happens with a short-sighted agent?
gamma = 0.5
j_truncate = 5
rng = np.random.default_rng(3)

cell_r = np.zeros(25)
cell_r[[6, 7, 12, 16, 18, 21]] = -1
cell_r[17] = 1

nxt = np.zeros((25, 5), dtype=int)
rew = np.zeros((25, 5))
for s in range(25):
    blocked = [s < 5, s % 5 == 4, s >= 20, s % 5 == 0, False]
    for a, shift in enumerate([-5, 1, 5, -1, 0]):
        nxt[s, a] = s if blocked[a] else s + shift
        rew[s, a] = -1 if blocked[a] else cell_r[s + shift]

v = rng.normal(size=25)
idx = np.arange(25)
for k in range(200):
    v_before = v
    pi = (rew + gamma * v[nxt]).argmax(axis=1)
    for j in range(j_truncate):
        v = rew[idx, pi] + gamma * v[nxt[idx, pi]]
    if np.abs(v - v_before).max() < 1e-8:
        break

print(f"gamma = {gamma}, {k + 1} outer iterations")
for r in range(5):
    print("  ".join(f"{v[s]:5.2f}{'↑→↓←o'[pi[s]]}" for s in range(5 * r, 5 * r + 5)))
