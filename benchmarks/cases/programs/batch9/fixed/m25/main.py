class Cell:
    def __init__(self, row, col):
        self.links = {}
        self.row, self.col = row, col
        self.value = 0.0
        self.is_goal = (row, col) == (3, 3)

    def lookahead(self, name):
        other = self.links[name]
        return (1.0 if other.is_goal else 0.0) + 0.9 * other.value

    def update(self):
        if self.is_goal:
            return 0.0
        old = self.value
        self.value = max(map(self.lookahead, self.links))
        return abs(self.value - old)


OFFSETS = dict(up=(-1, 0), down=(1, 0), left=(0, -1), right=(0, 1))
world = [[Cell(r, c) for c in range(4)] for r in range(4)]
everything = [cell for line in world for cell in line]
for cell in everything:
    for name, (dr, dc) in OFFSETS.items():
        r, c = cell.row + dr, cell.col + dc
        cell.links[name] = world[r][c] if 0 <= r < 4 and 0 <= c < 4 else cell

while max([cell.update() for cell in everything]) > 1e-6:
    pass

for line in world:
    print("  ".join(f"{cell.value:.3f}" for cell in line))
for line in world:
    print(" ".join("goal " if c.is_goal else max(c.links, key=c.lookahead).ljust(5) for c in line))
