class PolicyIteration:
    def __init__(self, env, gamma):
        self.env = env
        self.gamma = gamma
        self.table = [0.0] * 48
        # 초기 정책: 맨 위로 간 뒤 오른쪽, 마지막 열에서 아래로
        self.pi = [2 if s % 12 == 11 else 1 if s < 12 else 0 for s in range(48)]

    def q(self, s, a):
        nxt, reward = self.env.P[s][a]
        return reward + self.gamma * self.table[nxt]

    def evaluation(self):
        while True:
            next_table = [self.q(s, self.pi[s]) for s in range(48)]
            diff = max(abs(x - y) for x, y in zip(next_table, self.table))
            self.table = next_table
            if diff < 1e-4:
                return

    def improvement(self):
        changed = 0
        for s in range(48):
            best = max(range(4), key=lambda a: self.q(s, a))
            if self.q(s, best) > self.q(s, self.pi[s]):
                self.pi[s] = best
                changed += 1
        return changed

    def run(self):
        while True:
            self.evaluation()
            changed = self.improvement()
            print("changed states:", changed)
            if changed == 0:
                break
