import numpy as np

# 策略迭代 (赵世钰 第四章)
GAMMA = 0.9
reward_map = np.zeros((5, 5))
for pos in [(1, 1), (1, 2), (2, 2), (3, 1), (3, 3), (4, 1)]:
    reward_map[pos] = -10
reward_map[3, 2] = 1
A = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]


def get_q(v, i, j):
    q = np.zeros(5)
    for a, (di, dj) in enumerate(A):
        x, y = i + di, j + dj
        if x < 0 or x > 4 or y < 0 or y > 4:
            q[a] = -1 + GAMMA * v[i, j]
        else:
            q[a] = reward_map[x, y] + GAMMA * v[x, y]
    return q


pi = np.zeros((5, 5, 5))
pi[:, :, 4] = 1  # 初始策略: 原地不动
v = np.zeros((5, 5))

for k in range(15):
    # 策略评估
    for _ in range(120):
        for i in range(5):
            for j in range(5):
                v[i, j] = pi[i, j] @ get_q(v, i, j)
    # 策略改进
    for i in range(5):
        for j in range(5):
            a_star = np.argmax(get_q(v, i, j))
            pi[i, j] = 0
            pi[i, j, a_star] = 1

np.set_printoptions(precision=2, linewidth=120)
print("状态值")
print(v)
print("策略")
print(pi.argmax(axis=2) + 1)
