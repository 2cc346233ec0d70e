import numpy as np

GAMMA = 0.9
# 外面加一圈墙，下标从 1 开始
ditu = np.full((7, 7), "墙")
ditu[1:6, 1:6] = "空"
for p in [(2, 2), (2, 3), (3, 3), (4, 2), (4, 4), (5, 2)]:
    ditu[p] = "禁"
ditu[4, 3] = "终"
huibao = {"空": 0, "禁": -1, "终": 1, "墙": -1}
fangxiang = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]

biao = np.zeros((7, 7))
cishu = 0
while True:
    xin = np.zeros((7, 7))
    for i, j in np.argwhere(ditu != "墙"):
        q = []
        for di, dj in fangxiang:
            ge = ditu[i + di, j + dj]
            xia = (i, j) if ge == "墙" else (i + di, j + dj)
            q.append(huibao[ge] + GAMMA * biao[xia])
        xin[i, j] = max(q)
    wucha = np.abs(xin - biao).max()
    biao = xin
    cishu += 1
    if wucha < 1e-6:  # 收敛
        break

print(f"共迭代 {cishu} 次，最优状态值：")
print(biao[1:-1, 1:-1].round(1))
