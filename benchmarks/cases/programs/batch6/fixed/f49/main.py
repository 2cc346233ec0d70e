class CliffEnv:
    """悬崖漫步环境"""

    def __init__(self, ncol=12, nrow=4):
        self.ncol = ncol
        self.nrow = nrow
        self.P = [[self.outcome(i, j, d) for d in ((-1, 0), (1, 0), (0, -1), (0, 1))]
                  for i in range(nrow) for j in range(ncol)]

    def outcome(self, i, j, d):
        if (i, j) == (3, 11):  # 终点
            return 47, 0, True
        y = min(self.nrow - 1, max(0, i + d[0]))
        x = min(self.ncol - 1, max(0, j + d[1]))
        if y == 3 and 0 < x < 11:  # 掉下悬崖, 回到起点
            return 36, -100, False
        return y * self.ncol + x, -1, (y, x) == (3, 11)


class ValueIteration:
    def __init__(self, env, theta, gamma):
        self.env = env
        self.theta = theta
        self.gamma = gamma
        self.v = [0] * (env.ncol * env.nrow)

    def run(self):
        cnt = 0
        while cnt < 200:
            new_v = []
            for row in self.env.P:
                new_v.append(max(r + self.gamma * self.v[ns] * (1 - done) for ns, r, done in row))
            max_diff = max(abs(a - b) for a, b in zip(new_v, self.v))
            self.v = new_v
            cnt += 1
            if max_diff < self.theta:
                break
        return cnt


agent = ValueIteration(CliffEnv(), 0.001, 1)
print("价值迭代一共进行%d轮" % agent.run())
print("状态价值：")
for i in range(4):
    print(" ".join("%7.2f" % agent.v[i * 12 + j] for j in range(12)))
