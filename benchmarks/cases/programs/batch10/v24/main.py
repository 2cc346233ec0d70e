import random

random.seed(2024)

# 奖励矩阵：禁区 -10，目标 +1
jiangli = [[0, 0, 0, 0, 0],
           [0, -10, -10, 0, 0],
           [0, 0, -10, 0, 0],
           [0, -10, 1, -10, 0],
           [0, -10, 0, 0, 0]]
dongzuo = [(0, 0), (0, -1), (1, 0), (0, 1), (-1, 0)]
fuhao = ["O", "←", "↓", "→", "↑"]
gamma = 0.9
J_TRUNCATE = 5  # 每轮策略评估的次数


def qsa(zhi, s, a):
    h, l = s // 5 + dongzuo[a][0], s % 5 + dongzuo[a][1]
    if 0 <= h < 5 and 0 <= l < 5:
        return jiangli[h][l] + gamma * zhi[h * 5 + l]
    return -1 + gamma * zhi[s]


zhi = [random.uniform(-1, 1) for _ in range(25)]
celue = [random.randrange(5) for _ in range(25)]
lun = 0
while True:
    shangci = zhi[:]
    # 截断的策略评估
    for _ in range(J_TRUNCATE):
        zhi = [qsa(zhi, s, celue[s]) for s in range(25)]
    # 策略改进
    xin = [max(range(5), key=lambda a: qsa(zhi, s, a)) for s in range(25)]
    lun += 1
    wucha = max(abs(x - y) for x, y in zip(zhi, shangci))
    celue = xin
    if wucha < 1e-6:
        break

print("迭代轮数:", lun)
for h in range(5):
    print("  ".join("%5.2f%s" % (zhi[h * 5 + l], fuhao[celue[h * 5 + l]]) for l in range(5)))
