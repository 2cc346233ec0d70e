class CliffWalk:
    """4 x 12 cliff walking task."""

    MOVES = ((-1, 0), (0, 1), (1, 0), (0, -1))

    def __init__(self):
        self.height = 4
        self.width = 12
        self.start = (3, 0)
        self.goal = (3, 11)
        self.cliff = {(3, c) for c in range(1, 11)}

    def cells(self):
        return [(r, c) for r in range(self.height) for c in range(self.width)]

    def step(self, cell, action):
        dr, dc = self.MOVES[action]
        r = min(max(cell[0] + dr, 0), self.height - 1)
        c = min(max(cell[1] + dc, 0), self.width - 1)
        if (r, c) in self.cliff:
            return self.start, -100
        return (r, c), -1
