import numpy as np

grid = np.zeros((5, 5))
for pos in [(1, 1), (1, 2), (2, 2), (3, 1), (3, 3), (4, 1)]:
    grid[pos] = -10
grid[3, 2] = 1
acts = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]
gamma = 0.9


def q_row(s, v):
    i, j = divmod(s, 5)
    q = np.zeros(5)
    for a, (di, dj) in enumerate(acts):
        if 0 <= i + di < 5 and 0 <= j + dj < 5:
            q[a] = grid[i + di, j + dj] + gamma * v[(i + di) * 5 + j + dj]
        else:
            q[a] = -1 + gamma * v[s]
    return q


pi = np.ones((25, 5)) / 5
v = np.zeros(25)
j_truncate = 10

for k in range(30):
    # policy evaluation
    for j in range(j_truncate):
        v = np.array([pi[s] @ q_row(s, v) for s in range(25)])
    # policy improvement
    for s in range(25):
        a_star = np.argmax(q_row(s, v))
        pi[s] = 0
        pi[s, a_star] = 1

print("truncated policy iteration, j =", j_truncate)
for i in range(5):
    print("  ".join("{:>10.3g}".format(x) for x in v[5 * i:5 * i + 5]))
print(pi.argmax(axis=1).reshape(5, 5) + 1)
