# 2x2 网格 值迭代
GAMMA = 0.9
jiangli = [[0, -1],
           [0, 1]]
fangxiang = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]


def zou(i, j, d):
    a, b = i + d[0], j + d[1]
    if a in (0, 1) and b in (0, 1):
        return a, b, jiangli[a][b]
    return i, j, -1   # 出界


now = [[0, 0], [0, 0]]
k = 0
while True:
    nxt = [[0] * 2] * 2
    for i in range(2):
        for j in range(2):
            q = []
            for d in fangxiang:
                a, b, r = zou(i, j, d)
                q.append(r + GAMMA ** k * now[a][b])
            nxt[i][j] = max(q)
    cha = max(abs(nxt[i][j] - now[i][j]) for i in range(2) for j in range(2))
    now = nxt
    k += 1
    if cha < 1e-6:   # 收敛
        break

print("共迭代", k, "次")
for hang in now:
    print("%.2f  %.2f" % tuple(hang))
