import sys


class Cell:
    def __init__(self, row, col):
        self.row = row
        self.col = col
        self.cliff = row == 3 and 0 < col < 11
        self.goal = row == 3 and col == 11
        self.utility = 0.0

    def getUtility(self):
        return self.utility

    def setUtility(self, utility):
        self.utility = utility


class CliffSolver:
    DIRECTIONS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
    EPSILON = 0.0001

    def __init__(self):
        self.board = [[Cell(r, c) for c in range(12)] for r in range(4)]

    def getReturn(self, cell, direction):
        r = max(0, min(3, cell.row + direction[0]))
        c = max(0, min(11, cell.col + direction[1]))
        target = self.board[r][c]
        if target.cliff:
            return -100 + self.board[3][0].getUtility()
        return -1 + target.getUtility()

    def solve(self):
        done = False
        while not done:
            done = True
            for line in self.board:
                for cell in line:
                    if cell.goal or cell.cliff:
                        continue
                    best = sys.float_info.min
                    for direction in self.DIRECTIONS:
                        candidate = self.getReturn(cell, direction)
                        if candidate > best:
                            best = candidate
                    if abs(best - cell.getUtility()) > self.EPSILON:
                        done = False
                    cell.setUtility(best)

    def toString(self):
        text = ""
        for line in self.board:
            for cell in line:
                text += "     C" if cell.cliff else "%6.1f" % cell.getUtility()
            text += "\n"
        return text


if __name__ == "__main__":
    solver = CliffSolver()
    solver.solve()
    print(solver.toString())
