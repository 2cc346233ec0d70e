import numpy as np

noise = 0.2
gamma = 0.9
exits = {(0, 3): 1, (1, 3): -1}
rock = (1, 1)


def after(cell, d):
    t = (cell[0] + d[0], cell[1] + d[1])
    if t == rock or t[0] not in (0, 1, 2) or t[1] not in (0, 1, 2, 3):
        return cell
    return t


est = np.zeros((3, 4))
for k in range(100):
    prev = est.copy()
    for cell in np.ndindex(3, 4):
        if cell == rock:
            continue
        if cell in exits:
            est[cell] = exits[cell]
            continue
        qs = []
        for d in [(-1, 0), (0, -1), (1, 0), (0, 1)]:
            ahead = prev[after(cell, d)]
            side1 = prev[after(cell, (d[1], d[0]))]
            side2 = prev[after(cell, (-d[1], -d[0]))]
            qs.append(gamma * ((1 - noise) * ahead + noise / 2 * (side1 + side2)))
        est[cell] = max(qs)

np.set_printoptions(precision=2, suppress=True)
print("V_100 =")
print(est)
