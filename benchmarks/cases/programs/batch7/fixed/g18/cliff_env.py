class CliffEnv:
    rows, cols = 4, 12
    start, goal = 36, 47

    def __init__(self):
        # 절벽 위치
        self.cliff = [(3, c) for c in range(1, 11)]
        self.P = {s: [self._move(s, a) for a in range(4)] for s in range(48)}

    def _move(self, s, a):
        if s == self.goal:
            return s, 0
        r, c = divmod(s, self.cols)
        dr, dc = [(-1, 0), (0, 1), (1, 0), (0, -1)][a]
        r = max(0, min(self.rows - 1, r + dr))
        c = max(0, min(self.cols - 1, c + dc))
        if (r, c) in self.cliff:
            return self.start, -100
        return r * self.cols + c, -1
