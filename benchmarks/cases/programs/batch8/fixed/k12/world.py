class Gridworld:
    size = 5
    moves = [(-1, 0), (0, 1), (1, 0), (0, -1)]
    portals = {(0, 1): ((4, 1), 10), (0, 3): ((2, 3), 5)}

    def cells(self):
        return [(i, j) for i in range(self.size) for j in range(self.size)]

    def step(self, cell, move):
        target = (cell[0] + move[0], cell[1] + move[1])
        if cell in self.portals:
            return self.portals[cell]
        if min(target) < 0 or max(target) >= self.size:
            return cell, -1
        return target, 0
