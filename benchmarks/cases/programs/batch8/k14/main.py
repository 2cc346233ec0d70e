class Cell:
    def __init__(self, terminal):
        self.terminal = terminal
        self.value = 0.0
        self.pending = 0.0
        self.links = []

    def compute(self):
        if not self.terminal:
            mean = sum(other.value for other in self.links) / len(self.links)
            self.pending = round(-1 + mean, 1)

    def commit(self):
        moved = abs(self.pending - self.value)
        self.value = self.pending
        return moved


maze = [[Cell(r + c in (0, 6)) for c in range(4)] for r in range(4)]
for r in range(4):
    for c in range(4):
        maze[r][c].links = [maze[max(r - 1, 0)][c], maze[min(r + 1, 3)][c],
                            maze[r][max(c - 1, 0)], maze[r][min(c + 1, 3)]]

everything = [cell for row in maze for cell in row]
rounds = 0
while True:
    rounds += 1
    for cell in everything:
        cell.compute()
    if max([cell.commit() for cell in everything]) < 1e-4:
        break

print("Random policy after %d rounds" % rounds)
for row in maze:
    print([round(cell.value, 1) for cell in row])
