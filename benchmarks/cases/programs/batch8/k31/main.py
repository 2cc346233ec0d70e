# 值迭代  5x5 网格世界
GAMMA = 0.9
R_BOUND, R_FORBID, R_TARGET = -1, -10, 1
ditu = [[0, 0, 0, 0, 0],
        [0, 1, 1, 0, 0],
        [0, 0, 1, 0, 0],
        [0, 1, 2, 1, 0],
        [0, 1, 0, 0, 0]]
dongzuo = {"↑": (-1, 0), "→": (0, 1), "↓": (1, 0), "←": (0, -1)}


def zou(i, j, a):
    """返回下一个状态和奖励"""
    m, n = i + dongzuo[a][0], j + dongzuo[a][1]
    if m < 0 or m > 4 or n < 0 or n > 4:
        return i, j, R_BOUND
    return m, n, [0, R_FORBID, R_TARGET][ditu[m][n]]


zhi = [[0.0] * 5 for _ in range(5)]
celue = [[""] * 5 for _ in range(5)]
while True:
    xin = [[0.0] * 5 for _ in range(5)]
    for i in range(5):
        for j in range(5):
            q = {}
            for a in dongzuo:
                m, n, r = zou(i, j, a)
                q[a] = r + GAMMA * zhi[m][n]
            celue[i][j] = max(q, key=q.get)     # 策略更新
            xin[i][j] = q[celue[i][j]]          # 值更新
    cha = max(abs(xin[i][j] - zhi[i][j]) for i in range(5) for j in range(5))
    zhi = xin
    if cha < 1e-5:
        break

print("最优状态值")
for hang in zhi:
    print("  ".join("{:5.1f}".format(x) for x in hang))
print("最优策略")
for hang in celue:
    print("  ".join(hang))
