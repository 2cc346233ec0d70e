import config

UP, RIGHT, DOWN, LEFT = range(4)


class WindyGrid:
    n_states = config.ROWS * config.COLS

    def encode(self, row, col):
        return row * config.COLS + col

    def is_goal(self, s):
        return divmod(s, config.COLS) == config.GOAL

    def step(self, s, action):
        row, col = divmod(s, config.COLS)
        row += config.WIND[col]
        if action == UP:
            row -= 1
        elif action == DOWN:
            row += 1
        elif action == LEFT:
            col -= 1
        else:
            col += 1
        row = max(0, min(row, config.ROWS - 1))
        col = max(0, min(col, config.COLS - 1))
        return self.encode(row, col), -1
