# Algorithm 4.3: truncated policy iteration
import numpy as np

LAYOUT = "....." ".XX.." "..X.." ".XGX." ".X..."
PAY = {".": 0, "X": -10, "G": 1}
J_TRUNCATE = 5
GAMMA = 0.9

succ = np.zeros((25, 5), dtype=int)
rew = np.zeros((25, 5))
for s in range(25):
    for a, (dy, dx) in enumerate([(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]):
        y, x = s // 5 + dy, s % 5 + dx
        if 0 <= y <= 4 and 0 <= x <= 4:
            succ[s, a] = 5 * y + x
            rew[s, a] = PAY[LAYOUT[5 * y + x]]
        else:
            succ[s, a] = s
            rew[s, a] = -1


def partial_eval(pi, v_start):
    v = np.zeros(len(v_start))
    for j in range(J_TRUNCATE):
        v = np.array([rew[s, pi[s]] + GAMMA * v[succ[s, pi[s]]] for s in range(25)])
    return v


pi = np.full(25, 4)
vk = np.zeros(25)
for k in range(100):
    vk = partial_eval(pi, vk)
    for s in range(25):
        pi[s] = np.argmax(rew[s] + GAMMA * vk[succ[s]])

print("j_truncate =", J_TRUNCATE)
for y in range(5):
    numbers = " ".join(f"{vk[5 * y + x]:5.1f}" for x in range(5))
    signs = " ".join("^>v<o"[pi[5 * y + x]] for x in range(5))
    print(numbers, "   ", signs)
