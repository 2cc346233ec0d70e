import numpy as np

SIZE = 5
GAMMA = 0.9
MOVES = [np.array(m) for m in ([0, -1], [-1, 0], [0, 1], [1, 0])]


def step(state, move):
    if state == [0, 1]:
        return [4, 1], 10
    if state == [0, 3]:
        return [3, 2], 5
    x, y = (np.array(state) + move).tolist()
    if x < 0 or x >= SIZE or y < 0 or y >= SIZE:
        return state, -1.0
    return [x, y], 0


def solve(combine, gamma=0.95, tol=1e-6):
    value = np.zeros((SIZE, SIZE))
    while True:
        new_value = np.zeros_like(value)
        for i in range(SIZE):
            for j in range(SIZE):
                backups = []
                for move in MOVES:
                    (ni, nj), reward = step([i, j], move)
                    backups.append(reward + gamma * value[ni, nj])
                new_value[i, j] = combine(backups)
        if np.sum(np.abs(value - new_value)) < tol:
            return new_value
        value = new_value


def show(title, table):
    print(title)
    print("-" * len(title))
    for row in table:
        print(" ".join(f"{x:6.1f}" for x in row))
    print()


random_values = solve(np.mean, GAMMA)
show("Figure 3.2: random policy", random_values)
best_values = solve(np.max)
show("Figure 3.5: optimal values", best_values)
