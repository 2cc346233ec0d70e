# 赵世钰《强化学习的数学原理》第4章 策略迭代
import numpy as np

gamma = 0.9
jinqu = [6, 7, 12, 16, 18, 21]   # 禁区
mubiao = 17                      # 目标
dongzuo = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]
fuhao = ['↑', '→', '↓', '←', 'o']


def zhuanyi(s, a):
    """返回下一个状态和奖励"""
    x, y = s // 5 + dongzuo[a][0], s % 5 + dongzuo[a][1]
    if not (0 <= x < 5 and 0 <= y < 5):
        return s, -1
    s2 = x * 5 + y
    if s2 in jinqu:
        return s2, -10
    return s2, 1 if s2 == mubiao else 0


state_value = np.full((25, 1), 0)
celue = [4] * 25   # 初始策略: 原地不动

for k in range(50):
    # 策略评估
    for j in range(200):
        old = state_value.copy()
        for s in range(25):
            s2, r = zhuanyi(s, celue[s])
            state_value[s, 0] = r + gamma * old[s2, 0]
    # 策略改进
    xin = []
    for s in range(25):
        q = []
        for a in range(5):
            s2, r = zhuanyi(s, a)
            q.append(round(r + gamma * state_value[s2, 0], 6))
        xin.append(int(np.argmax(q)))
    if xin == celue:
        break
    celue = xin

print('迭代次数:', k + 1)
print('状态值:')
print(np.round(state_value.reshape(5, 5), 1))
print('策略:')
for i in range(5):
    print(' '.join(fuhao[a] for a in celue[i * 5:i * 5 + 5]))
