import numpy as np

HEIGHT, WIDTH = 7, 10
WIND = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
START, GOAL = (3, 0), (3, 7)
ACTIONS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def transition(pos, name):
    row, col = pos
    d_row, d_col = ACTIONS[name]
    new_col = min(max(col + d_col, 0), WIDTH - 1)
    new_row = min(max(row + d_row - WIND[new_col], 0), HEIGHT - 1)
    return new_row, new_col


def iterate(max_sweeps=500):
    J = np.zeros((HEIGHT, WIDTH))
    for k in range(max_sweeps):
        J_prev = J.copy()
        for pos in np.ndindex(HEIGHT, WIDTH):
            if pos != GOAL:
                J[pos] = max(-1 + J_prev[transition(pos, a)] for a in ACTIONS)
        if np.allclose(J, J_prev):
            break
    return J


def follow(J):
    pos, route = START, []
    while pos != GOAL and len(route) < 50:
        a = max(ACTIONS, key=lambda name: J[transition(pos, name)])
        route.append(a)
        pos = transition(pos, a)
    return route


J = iterate()
print(J.astype(int))
route = follow(J)
print("Route:", "".join(route))
print("Steps:", len(route))
