class CliffWalkingEnv:
    """悬崖漫步环境"""

    def __init__(self, ncol=12, nrow=4):
        self.ncol = ncol
        self.nrow = nrow
        self.P = self.createP()

    def createP(self):
        # P[state][action] = (下一个状态, 奖励)
        P = [[None] * 4 for _ in range(self.nrow * self.ncol)]
        change = [[0, -1], [0, 1], [-1, 0], [1, 0]]  # 上下左右
        for i in range(self.nrow):
            for j in range(self.ncol):
                for a in range(4):
                    if i == self.nrow - 1 and j == self.ncol - 1:  # 终点
                        P[i * self.ncol + j][a] = (i * self.ncol + j, 0)
                        continue
                    next_x = min(self.ncol - 1, max(0, j + change[a][0]))
                    next_y = min(self.nrow - 1, max(0, i + change[a][1]))
                    reward = -1
                    if next_y == self.nrow - 1 and 0 < next_x < self.ncol - 1:  # 悬崖
                        reward = -100
                        next_x = 0
                    P[i * self.ncol + j][a] = (next_y * self.ncol + next_x, reward)
        return P


class ValueIteration:
    """价值迭代"""

    def __init__(self, env, theta, gamma):
        self.env = env
        self.v = [0] * env.ncol * env.nrow
        self.theta = theta
        self.gamma = gamma

    def value_iteration(self):
        cnt = 0
        while 1:
            max_diff = 0
            new_v = [0] * len(self.v)
            for s in range(len(self.v)):
                qsa_list = [r + self.gamma * self.v[n] for n, r in self.env.P[s]]
                new_v[s] = max(qsa_list)
                max_diff = max(max_diff, abs(new_v[s] - self.v[s]))
            self.v = new_v
            cnt += 1
            if max_diff < self.theta:
                break
        print("价值迭代一共进行%d轮" % cnt)


agent = ValueIteration(CliffWalkingEnv(), 0.001, 1.0)
agent.value_iteration()
print("状态价值：")
for i in range(4):
    print(' '.join('%7.3f' % agent.v[i * 12 + j] for j in range(12)))
