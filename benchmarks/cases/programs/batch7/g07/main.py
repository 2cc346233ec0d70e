# -*- coding: utf-8 -*-
# 强化学习的数学原理 第四章作业：策略迭代
import numpy as np


class GridWorld:
    def __init__(self):
        self.size = 5
        self.forbidden = [(1, 1), (1, 2), (2, 2), (3, 1), (3, 3), (4, 1)]
        self.target = (3, 2)
        # 上 右 下 左 不动
        self.action_space = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]
        self.r_boundary = -1
        self.r_forbidden = -10
        self.r_target = 1

    def id2pos(self, sid):
        return sid // self.size, sid % self.size

    def pos2id(self, pos):
        return pos[0] * self.size + pos[1]

    def step(self, sid, aid):
        pos = self.id2pos(sid)
        dx, dy = self.action_space[aid]
        new_pos = (pos[0] + dx, pos[1] + dy)
        # 撞墙
        if not (0 <= new_pos[0] < self.size and 0 <= new_pos[1] < self.size):
            return sid, self.r_boundary
        if new_pos == self.target:
            reward = self.r_target
        elif pos in self.forbidden:
            reward = self.r_forbidden
        else:
            reward = 0
        return self.pos2id(new_pos), reward


class Agent:
    def __init__(self, env, gamma=0.9):
        self.env = env
        self.gamma = gamma
        self.n = env.size ** 2
        self.state_value = np.zeros(self.n)
        self.qtable = np.zeros((self.n, 5))
        # 初始策略：原地不动
        self.policy = np.zeros((self.n, 5))
        self.policy[:, 4] = 1

    def evaluate(self):
        """策略评估"""
        cnt = 0
        while True:
            tmp = np.zeros(self.n)
            for s in range(self.n):
                for a in range(5):
                    s_, r = self.env.step(s, a)
                    tmp[s] += self.policy[s, a] * (r + self.gamma * self.state_value[s_])
            err = np.linalg.norm(tmp - self.state_value, ord=1)
            self.state_value = tmp
            cnt += 1
            if err < 1e-5:
                return cnt

    def improve(self):
        """策略改进"""
        for s in range(self.n):
            for a in range(5):
                s_, r = self.env.step(s, a)
                self.qtable[s, a] = r + self.gamma * self.state_value[s_]
        new_policy = np.eye(5)[self.qtable.round(4).argmax(axis=1)]
        same = np.array_equal(new_policy, self.policy)
        self.policy = new_policy
        return same

    def train(self):
        for k in range(100):
            cnt = self.evaluate()
            print("第{}轮，策略评估迭代{}次".format(k + 1, cnt))
            if self.improve():
                print("策略已收敛")
                break

    def show(self):
        print("状态值：")
        print(np.round(self.state_value.reshape(5, 5), 1))
        print("最优策略：")
        arrows = "↑→↓←○"
        for i in range(5):
            print(" ".join(arrows[self.policy[i * 5 + j].argmax()] for j in range(5)))


if __name__ == "__main__":
    agent = Agent(GridWorld())
    agent.train()
    agent.show()
