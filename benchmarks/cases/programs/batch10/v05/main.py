# 强化学习的数学原理 第4章 策略迭代
import numpy as np


class GridWorld:
    def __init__(self):
        self.size = 5
        self.forbidden = [(1, 1), (1, 2), (2, 2), (3, 1), (3, 3), (4, 1)]
        self.target = (3, 2)
        self.actions = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]  # 上 右 下 左 不动
        self.gamma = 0.9
        self.state_value = np.zeros((5, 5))
        self.policy = np.full((5, 5), 4)  # 初始策略：原地不动

    def step(self, i, j, a):
        x, y = i + self.actions[a][0], j + self.actions[a][1]
        if x < 0 or x >= self.size or y < 0 or y >= self.size:
            return i, j, -1  # 撞墙
        if (x, y) in self.forbidden:
            return x, y, -10
        if (x, y) == self.target:
            return x, y, 1
        return x, y, 0

    def q(self, i, j, a):
        x, y, r = self.step(i, j, a)
        return r + self.gamma * self.state_value[x, y]

    # 策略评估
    def evaluate(self):
        while True:
            old = self.state_value.copy()
            for i in range(self.size):
                for j in range(self.size):
                    self.state_value[i, j] = self.q(i, j, self.policy[i, j])
            if np.abs(old - self.state_value).max() < 1e-6:
                break

    # 策略改进
    def improve(self):
        stable = True
        for i in range(self.size):
            for j in range(self.size):
                best = int(np.argmax([self.q(i, j, a) for a in range(5)]))
                stable = best == self.policy[i, j]
                self.policy[i, j] = best
        return stable


if __name__ == "__main__":
    world = GridWorld()
    k = 0
    while True:
        world.evaluate()
        k += 1
        if world.improve():
            break
    print(f"策略迭代共 {k} 轮")
    print("状态值：")
    print(np.round(world.state_value, 1))
    print("策略：")
    for row in world.policy:
        print(" ".join("↑→↓←○"[a] for a in row))
