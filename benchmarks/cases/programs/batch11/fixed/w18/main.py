import numpy as np

gamma = 0.9
deltas = [(-1, 0), (1, 0), (0, -1), (0, 1)]
Q = np.zeros((4, 4, 4))


def env(i, j, a):
    ni = int(np.clip(i + deltas[a][0], 0, 3))
    nj = int(np.clip(j + deltas[a][1], 0, 3))
    finished = ni == 3 and nj == 3
    return ni, nj, float(finished), finished


for it in range(100):
    Q_prev = Q.copy()
    for i, j, a in np.ndindex(Q.shape):
        if (i, j) == (3, 3):
            continue
        ni, nj, rew, finished = env(i, j, a)
        Q[i, j, a] = rew if finished else rew + gamma * Q_prev[ni, nj].max()
    if np.abs(Q - Q_prev).max() < 1e-9:
        print("Q-value iteration converged at iteration", it + 1)
        break

print("max_a Q:")
print(Q.max(axis=2).round(3))

words = ["up", "down", "left", "right"]
print("greedy:")
for i in range(4):
    line = ""
    for j in range(4):
        line += ("goal" if (i, j) == (3, 3) else words[Q[i, j].argmax()]).ljust(7)
    print(line)
