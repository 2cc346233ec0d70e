import numpy as np

# s1 s2
# s3 s4      s2 forbidden, s4 target
# columns: up right down left stay
NEXT = np.array([
    [0, 1, 0, 0, 0],
    [1, 1, 3, 0, 1],
    [0, 3, 2, 2, 2],
    [1, 3, 3, 2, 3],
])
REW = np.array([
    [-1, -1, 0, -1, 0],
    [-1, -1, 1, 0, -1],
    [0, 1, -1, -1, 0],
    [-1, -1, -1, 0, 1],
])
gamma = 0.9

Q = np.zeros((4, 5))
for k in range(1000):
    Q_prev = Q.copy()
    for s in range(4):
        for a in range(5):
            Q[s, a] = REW[s, a] + gamma * Q_prev[NEXT[s, a]].max()
    if np.abs(Q - Q_prev).max() < 1e-6:
        break

print("q-table      a1     a2     a3     a4     a5")
for s in range(4):
    print(f"s{s + 1}      " + "".join(f"{x:7.2f}" for x in Q[s]))
print("v* =", Q.max(axis=1).round(2))
print("best:", [f"a{a + 1}" for a in Q.argmax(axis=1)])
