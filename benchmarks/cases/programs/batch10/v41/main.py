# -*- coding: utf-8 -*-
# 作业二：值迭代（状态编号 1~25，下标 0 不用）
import numpy as np

r_boundary, r_forbidden, r_target = -1, -10, 1
gamma = 0.9
forbidden = [7, 8, 13, 17, 19, 22]
target = 18


def get_next(s, a):
    """返回下一个状态和奖励"""
    if a == 1:      # 上
        hit, s_ = s <= 5, s - 5
    elif a == 2:    # 右
        hit, s_ = s % 5 == 0, s + 1
    elif a == 3:    # 下
        hit, s_ = s > 20, s + 5
    elif a == 4:    # 左
        hit, s_ = s % 5 == 1, s - 1
    else:           # 原地
        hit, s_ = False, s
    if hit:
        return s, r_boundary
    if s_ in forbidden:
        return s_, r_forbidden
    if s_ == target:
        return s_, r_target
    return s_, 0


v_old = np.zeros(26)
pi = np.zeros(26, dtype=int)
for k in range(1000):
    v_new = np.zeros(26)
    for s in range(1, 26):
        q_list = []
        for a in range(1, 5):
            s_, r = get_next(s, a)
            q_list.append(r + gamma * v_old[s_])
        pi[s] = np.argmax(q_list) + 1   # 策略更新
        v_new[s] = max(q_list)          # 值更新
    if np.max(np.abs(v_new - v_old)) < 1e-5:
        break
    v_old = v_new

print("迭代次数：", k + 1)
print("最优状态值：")
print(np.round(v_new[1:].reshape(5, 5), 1))
print("最优策略（1上 2右 3下 4左 5不动）：")
print(pi[1:].reshape(5, 5))
