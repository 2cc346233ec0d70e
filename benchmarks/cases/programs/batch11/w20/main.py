import numpy as np
import pandas as pd


class ValueIteration:
    def __init__(self):
        # 进入每个格子得到的奖励
        self.r_map = np.array([[0, 0, 0, 0, 0],
                               [0, -10, -10, 0, 0],
                               [0, 0, -10, 0, 0],
                               [0, -10, 1, -10, 0],
                               [0, -10, 0, 0, 0]])
        self.acts = {'上': (-1, 0), '右': (0, 1), '下': (1, 0), '左': (0, -1), '停': (0, 0)}
        self.gamma = 0.9
        self.v = np.random.default_rng(1).normal(size=(5, 5))  # 初值任意
        self.best = [[''] * 5 for _ in range(5)]

    def q_value(self, i, j, name):
        ni, nj = i + self.acts[name][0], j + self.acts[name][1]
        if ni in range(5) and nj in range(5):
            return self.r_map[ni, nj] + self.gamma * self.v[ni, nj]
        return -1 + self.gamma * self.v[i, j]  # 撞墙

    def run(self, eps=1e-5):
        n = 0
        while True:
            v_next = np.empty((5, 5))
            for i in range(5):
                for j in range(5):
                    qs = {name: self.q_value(i, j, name) for name in self.acts}
                    self.best[i][j] = max(qs, key=qs.get)   # policy update
                    v_next[i, j] = qs[self.best[i][j]]      # value update
            err = np.linalg.norm(v_next - self.v)
            self.v = v_next
            n += 1
            if n % 25 == 0:
                print(f'第{n}次迭代, 误差 {err:.6f}')
            if err < eps:
                return


solver = ValueIteration()
solver.run()
idx = range(1, 6)
print(pd.DataFrame(solver.v, index=idx, columns=idx).round(2))
print(pd.DataFrame(solver.best, index=idx, columns=idx))
