ACTIONS = {"R": (0, 1), "D": (1, 0), "L": (0, -1), "U": (-1, 0)}


class Maze:
    def __init__(self):
        self.cells = [(r, c) for r in range(4) for c in range(4)]
        self.goal = (3, 3)

    def step(self, cell, action):
        dr, dc = ACTIONS[action]
        nxt = (cell[0] + dr, cell[1] + dc)
        if nxt not in self.cells:
            nxt = cell
        return nxt, 1 if nxt == self.goal else 0


def draw(table, fmt):
    for r in range(4):
        print("   " + " ".join(fmt.format(table[r, c]) for c in range(4)))
    print()
