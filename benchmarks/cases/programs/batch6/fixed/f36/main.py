import numpy as np

# 贝尔曼方程的迭代解: v = r + γPv   (图 2.7 的好策略)
策略 = ["→→→↓↓",
        "↑↑→↓↓",
        "↑←↓→↓",
        "↑→o←↓",
        "↑→↑←←"]
地图 = [".....", ".XX..", "..X..", ".XGX.", ".X..."]
方向 = {"↑": (-1, 0), "→": (0, 1), "↓": (1, 0), "←": (0, -1), "o": (0, 0)}
gamma = 0.9

P_pi = np.zeros((25, 25))
r_pi = np.zeros(25)
for i in range(5):
    for j in range(5):
        di, dj = 方向[策略[i][j]]
        x, y = i + di, j + dj
        if 0 <= x < 5 and 0 <= y < 5:
            r = {".": 0, "X": -1, "G": 1}[地图[x][y]]
        else:
            x, y, r = i, j, -1  # 出界
        P_pi[i * 5 + j, x * 5 + y] = 1
        r_pi[i * 5 + j] = r

v = np.zeros(25)
for k in range(300):
    v = r_pi + gamma * P_pi @ v

print("状态值:")
for row in v.reshape(5, 5):
    print("  ".join(f"{x:5.1f}" for x in row))
