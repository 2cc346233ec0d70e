# 作业二：策略迭代
import numpy as np

gamma = 0.9
jinqu = [6, 7, 12, 16, 18, 21]  # 禁区
mubiao = 17  # 目标
dongzuo = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]  # 上 右 下 左 不动
fuhao = ['↑', '→', '↓', '←', '○']


def zhuanyi(s, a):
    x = s // 5 + dongzuo[a][0]
    y = s % 5 + dongzuo[a][1]
    if x < 0 or x > 4 or y < 0 or y > 4:  # 撞墙
        return s, -1
    s2 = x * 5 + y
    if s2 in jinqu:
        return s2, -10
    if s2 == mubiao:
        return s2, 1
    return s2, 0


state_value = np.zeros((25, 1))
pi = [4] * 25
for lun in range(100):
    # 策略评估
    while True:
        jiu = state_value.copy()
        for s in range(25):
            s2, r = zhuanyi(s, pi[s])
            state_value[s, 0] = r + gamma * jiu[s2, 0]
        if np.max(np.abs(state_value - jiu)) < 1e-6:
            break
    # 策略改进
    xin_pi = []
    for s in range(25):
        q = []
        for a in range(5):
            s2, r = zhuanyi(s, a)
            q.append(r + gamma * state_value[s2, 0])
        xin_pi.append(int(np.argmax(np.round(q, 4))))
    if xin_pi == pi:
        break
    pi = xin_pi

print('迭代次数：', lun + 1)
print('状态值：')
print(np.round(state_value.reshape(5, 5), 1))
print('最优策略：')
for i in range(5):
    print(' '.join(fuhao[a] for a in pi[i * 5:i * 5 + 5]))
