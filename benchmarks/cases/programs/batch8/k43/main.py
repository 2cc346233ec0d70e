import numpy as np

# 2x2 网格: s2 是禁止区域, s4 是目标
gamma = 0.9
action_name = ["上", "右", "下", "左", "不动"]
offset = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]
enter_reward = [0, -1, 0, 1]

P = np.zeros((5, 4, 4))
R = np.zeros((5, 4, 1))
for a, (dx, dy) in enumerate(offset):
    for s in range(4):
        x, y = s // 2 + dx, s % 2 + dy
        if x in (0, 1) and y in (0, 1):
            P[a, s, 2 * x + y] = 1
            R[a, s] = enter_reward[2 * x + y]
        else:  # 出界
            P[a, s, s] = 1
            R[a, s] = -1

v = np.zeros((4, 1))
for k in range(1000):
    q = R + gamma * P @ v
    v_last, v = v, q.max(axis=0)
    if np.linalg.norm(v - v_last) < 1e-6:
        break

print("共迭代", k + 1, "次")
print("q 表:")
print(q[:, :, 0].T.round(2))
for s in range(4):
    print("v(s{}) = {:.2f}  动作: {}".format(s + 1, v[s, 0], action_name[q[:, s, 0].argmax()]))
