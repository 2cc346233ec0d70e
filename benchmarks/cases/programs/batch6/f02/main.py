import numpy as np


class GridWorld:
    def __init__(self):
        self.size = 5
        self.forbidden = {6, 7, 12, 16, 18, 21}  # 禁止区域
        self.target = 17
        self.moves = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]

    def step(self, s, a):
        r, c = divmod(s, self.size)
        r, c = r + self.moves[a][0], c + self.moves[a][1]
        if not (0 <= r < self.size and 0 <= c < self.size):
            return s, -1  # 撞墙
        ns = r * self.size + c
        if ns in self.forbidden:
            return ns, -10
        return ns, int(ns == self.target)


class Agent:
    def __init__(self, env, gamma=0.9):
        self.env = env
        self.gamma = gamma
        self.state_value = np.zeros((25, 1))
        self.qtable = np.zeros((25, 5))

    def train(self):
        k = 0
        while True:
            for s in range(25):
                for a in range(5):
                    ns, r = self.env.step(s, a)
                    self.qtable[s, a] = r + self.gamma * self.state_value[ns, 0]
            # 值更新
            new = self.qtable.max(axis=1, keepdims=True)
            gap = np.linalg.norm(new - self.state_value)
            self.state_value = new
            k += 1
            if gap < 1e-5:
                return k


agent = Agent(GridWorld())
print("迭代次数:", agent.train())
print("最优状态值:")
print(agent.state_value.reshape(5, 5).round(1))
print("最优策略:")
for row in agent.qtable.argmax(axis=1).reshape(5, 5):
    print(" ".join("↑→↓←○"[a] for a in row))
