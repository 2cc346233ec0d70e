import numpy as np

living_reward = -0.04
utilities = np.zeros((3, 4))
utilities[0][3] = 1
utilities[1][3] = -1


def look(u, r, c, dr, dc):
    if r + dr < 0 or r + dr > 2 or c + dc < 0 or c + dc > 3:
        return u[r][c]
    if r + dr == 1 and c + dc == 1:
        return u[r][c]
    return u[r + dr][c + dc]


for iteration in range(200):
    u = np.array(utilities)
    for r in range(3):
        for c in range(4):
            if r == 1 and c == 1:
                continue
            if c == 3 and r < 2:
                continue
            n = look(u, r, c, -1, 0)
            s = look(u, r, c, 1, 0)
            w = look(u, r, c, 0, -1)
            e = look(u, r, c, 0, 1)
            go_up = 0.8 * n + 0.1 * w + 0.1 * e
            go_down = 0.8 * s + 0.1 * w + 0.1 * e
            go_left = 0.8 * w + 0.1 * n + 0.1 * s
            go_right = 0.8 * e + 0.1 * n + 0.1 * s
            utilities[r][c] = living_reward + max(go_up, go_down, go_left, go_right)

print("Final utilities:")
print(np.around(utilities, 3))
