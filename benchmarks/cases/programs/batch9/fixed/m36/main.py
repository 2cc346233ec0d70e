import numpy as np

# 奖励地图
jiangli = np.array([[0, 0, 0, 0, 0],
                    [0, -1, -1, 0, 0],
                    [0, 0, -1, 0, 0],
                    [0, -1, 1, -1, 0],
                    [0, -1, 0, 0, 0]])
dongzuo = {"↑": (-1, 0), "→": (0, 1), "↓": (1, 0), "←": (0, -1), "o": (0, 0)}
gamma = 0.9


def q_value(v, i, j, a):
    x, y = i + dongzuo[a][0], j + dongzuo[a][1]
    if x not in range(5) or y not in range(5):  # 撞墙
        return -1 + gamma * v[i, j]
    return jiangli[x, y] + gamma * v[x, y]


jiazhi = np.zeros_like(jiangli, dtype=float)
for k in range(1000):
    jiu = jiazhi.copy()
    for i, j in np.ndindex(jiazhi.shape):
        jiazhi[i, j] = max(q_value(jiu, i, j, a) for a in dongzuo)
    if np.abs(jiazhi - jiu).max() < 1e-5:
        break

print("迭代次数:", k + 1)
print("状态值:")
for hang in jiazhi:
    print("  ".join("%5.2f" % x for x in hang))
print("策略:")
for i in range(5):
    print(" ".join(max(dongzuo, key=lambda a: q_value(jiazhi, i, j, a)) for j in range(5)))
