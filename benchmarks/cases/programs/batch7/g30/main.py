import numpy as np

# 状态编号 s1~s25，与书上一致
jinqu = {7, 8, 13, 17, 19, 22}
mubiao = 18
gamma = 0.9


def zhuanyi(s, a):
    # a: 1上 2右 3下 4左 5原地
    if a == 1 and s <= 5:
        return s, -1
    if a == 2 and s % 5 == 0:
        return s, -1
    if a == 3 and s > 20:
        return s, -1
    if a == 4 and s % 5 == 0:
        return s, -1
    t = s + {1: -5, 2: 1, 3: 5, 4: -1, 5: 0}[a]
    if t in jinqu:
        return t, -10
    return t, int(t == mubiao)


v_k = np.zeros((25, 1))
q_k = np.zeros((25, 5))
k = 0
while 1:
    for s in range(1, 26):
        for a in range(1, 6):
            t, r = zhuanyi(s, a)
            q_k[s - 1, a - 1] = r + gamma * v_k[t - 1, 0]
    v_k1 = q_k.max(axis=1, keepdims=True)  # 值更新
    cha = np.linalg.norm(v_k1 - v_k)
    v_k = v_k1
    k += 1
    if k % 30 == 0:
        print('k=%d  ||v_k+1 - v_k||=%.6f' % (k, cha))
    if cha < 1e-5:
        break

print('最优状态值 v*:')
print(v_k.reshape(5, 5).round(2))
print('最优动作 (1上 2右 3下 4左 5原地):')
print(q_k.argmax(axis=1).reshape(5, 5) + 1)
