import numpy as np


class Agent:
    def __init__(self):
        self.gamma = 0.9
        self.forbidden = [6, 7, 12, 16, 18, 21]   # 禁止区域
        self.target = 17                          # 目标
        self.moves = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]
        self.state_value = np.zeros((25, 1))
        self.pi = [4] * 25                        # 初始策略：原地不动

    def q(self, s, a):
        x, y = s // 5 + self.moves[a][0], s % 5 + self.moves[a][1]
        if not (0 <= x < 5 and 0 <= y < 5):       # 撞墙
            return -1 + self.gamma * self.state_value[s, 0]
        s2 = x * 5 + y
        r = -10 if s2 in self.forbidden else 1 if s2 == self.target else 0
        return r + self.gamma * self.state_value[s2, 0]

    def evaluate(self):
        # 策略评估
        while True:
            old = self.state_value.copy()
            for s in range(25):
                self.state_value[s, 0] = self.q(s, self.pi[s])
            if np.abs(old - self.state_value).max() < 1e-8:
                break

    def improve(self):
        # 策略改进
        stable = True
        for s in range(25):
            qs = [round(self.q(s, a), 5) for a in range(5)]
            a_star = int(np.argmax(qs))
            stable = stable and a_star == self.pi[s]
            self.pi[s] = a_star
        return stable


agent = Agent()
for k in range(100):
    agent.evaluate()
    if agent.improve():
        break
print("迭代次数:", k + 1)
print("状态值:")
print(agent.state_value.reshape(5, 5).round(1))
print("策略:")
for i in range(5):
    print(" ".join("↑→↓←o"[a] for a in agent.pi[i * 5:i * 5 + 5]))
