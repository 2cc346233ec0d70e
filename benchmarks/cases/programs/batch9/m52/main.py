import numpy as np

gamma = 0.9
cell_reward = np.zeros(25)
cell_reward[[6, 7, 12, 16, 18, 21]] = -10
cell_reward[17] = 1
shifts = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]

P = np.zeros((5, 25, 25))
r = np.zeros((5, 25, 1))
for a, (di, dj) in enumerate(shifts):
    for s in range(25):
        i, j = s // 5 + di, s % 5 + dj
        if 0 <= i < 5 and 0 <= j < 5:
            P[a, s, 5 * i + j] = 1
            r[a, s] = cell_reward[5 * i + j]
        else:
            P[a, s, s] = 1
            r[a, s] = -1

states = np.arange(25)
policy = np.full(25, 4)
for k in range(60):
    v = np.linalg.inv(np.eye(25) - gamma * P[policy, states]) @ r[policy, states]
    columns = [r[a] + gamma * P[a] @ v for a in range(5)]
    q = np.array(columns).reshape(25, 5)
    improved = q.round(9).argmax(axis=1)
    if (improved == policy).all():
        break
    policy = improved

print("v_pi =\n", v.reshape(5, 5).round(1) + 0.0)
print("pi =\n", np.array(list("↑→↓←o"))[policy].reshape(5, 5))
