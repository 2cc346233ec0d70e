class Cell:
    def __init__(self, row, col, kind, payout=0.0):
        self.row = row
        self.col = col
        self.kind = kind
        self.payout = payout
        self.value = 0.0
        self.pending = 0.0
        self.arrow = " "

    def getValue(self):
        return self.value

    def setPending(self, pending):
        self.pending = pending

    def commit(self):
        difference = abs(self.pending - self.value)
        self.value = self.pending
        return difference

    def isWall(self):
        return self.kind == "WALL"

    def isExit(self):
        return self.kind == "EXIT"


class Board:
    DIRECTIONS = ["N", "E", "S", "W"]
    NOISE = 0.2
    DISCOUNT = 0.9

    def __init__(self):
        self.cells = []
        for row in range(3):
            self.cells.append([Cell(row, col, "FLOOR") for col in range(4)])
        self.cells[1][1] = Cell(1, 1, "WALL")
        self.cells[0][3] = Cell(0, 3, "EXIT", 1.0)
        self.cells[1][3] = Cell(1, 3, "EXIT", -1.0)

    def getNeighbour(self, cell, direction):
        row = cell.row
        col = cell.col
        if direction == "N":
            row -= 1
        elif direction == "S":
            row += 1
        elif direction == "E":
            col += 1
        else:
            col -= 1
        if row < 0 or row > 2 or col < 0 or col > 3:
            return cell
        return self.cells[row][col]

    def computeQValue(self, cell, index):
        ahead = self.getNeighbour(cell, Board.DIRECTIONS[index])
        left = self.getNeighbour(cell, Board.DIRECTIONS[(index + 3) % 4])
        right = self.getNeighbour(cell, Board.DIRECTIONS[(index + 1) % 4])
        total = (1 - Board.NOISE) * ahead.getValue()
        total += Board.NOISE / 2 * left.getValue()
        total += Board.NOISE / 2 * right.getValue()
        return Board.DISCOUNT * total

    def iterateOnce(self):
        for line in self.cells:
            for cell in line:
                if cell.isWall():
                    continue
                if cell.isExit():
                    cell.setPending(cell.payout)
                    continue
                bestValue = None
                for index in range(4):
                    qValue = self.computeQValue(cell, index)
                    if bestValue is None or qValue > bestValue:
                        bestValue = qValue
                        cell.arrow = Board.DIRECTIONS[index]
                cell.setPending(bestValue)
        largest = 0.0
        for line in self.cells:
            for cell in line:
                largest = max(largest, cell.commit())
        return largest

    def toString(self):
        border = "+---------" * 4 + "+\n"
        text = border
        for line in self.cells:
            for cell in line:
                if cell.isWall():
                    text += "| ####### "
                else:
                    text += "| {:5.2f} {} ".format(cell.getValue(), cell.arrow)
            text += "|\n" + border
        return text


class Main:
    @staticmethod
    def run():
        board = Board()
        iterations = 1
        while board.iterateOnce() > 1e-6:
            iterations += 1
        print("VALUES AFTER " + str(iterations) + " ITERATIONS")
        print(board.toString())
        return board


board = Main.run()
