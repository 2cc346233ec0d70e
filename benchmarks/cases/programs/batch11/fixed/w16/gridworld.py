class GridWorld:
    size = 5
    moves = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1), "stay": (0, 0)}

    def __init__(self):
        self.target = (3, 2)
        self.forbidden = [(1, 1), (1, 2), (2, 2), (3, 1), (3, 3), (4, 1)]

    def step(self, state, action):
        row = state[0] + self.moves[action][0]
        col = state[1] + self.moves[action][1]
        if min(row, col) < 0 or max(row, col) >= self.size:
            return state, -1
        if (row, col) == self.target:
            return (row, col), 1
        if (row, col) in self.forbidden:
            return (row, col), -10
        return (row, col), 0
