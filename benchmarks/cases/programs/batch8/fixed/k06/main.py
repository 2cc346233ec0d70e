import numpy as np

R_CELL = np.zeros((5, 5))
for spot in [(1, 1), (1, 2), (2, 2), (3, 1), (3, 3), (4, 1)]:
    R_CELL[spot] = -1
R_CELL[3, 2] = 1
ACTS = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]
SYM = "^>v<o"
G = 0.9


def q_values(vs, y, x):
    res = []
    for dy, dx in ACTS:
        if 0 <= y + dy < 5 and 0 <= x + dx < 5:
            res.append(R_CELL[y + dy, x + dx] + G * vs[y + dy, x + dx])
        else:
            res.append(-1 + G * vs[y, x])
    return np.array(res)


vs = np.zeros((5, 5))
pol = np.full((5, 5), -1)
for step in range(1000):
    qs = np.array([[q_values(vs, y, x) for x in range(5)] for y in range(5)])
    vs_new, pol_new = qs.max(axis=2), qs.round(9).argmax(axis=2)
    finished = np.abs(vs_new - vs).max() < 1e-6
    vs, pol = vs_new, pol_new
    if finished:
        break

print("value iteration took", step + 1, "steps; optimal state values and policy:")
bar = "+" + "--------+" * 5
print(bar)
for y in range(5):
    print("|" + "|".join(f"{vs[y, x]:5.1f} {SYM[pol[y, x]]} " for x in range(5)) + "|")
    print(bar)
