class Tile:
    def __init__(self, symbol):
        self.wall = symbol == "#"
        self.payout = {"+": 1.0, "-": -1.0}.get(symbol)
        self.value = 0.0
        self.pending = 0.0
        self.arrow = " "


board = [[Tile(ch) for ch in line] for line in ["...+", ".#.-", "...."]]
STEP = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}
SIDES = {"^": "<>", "v": "<>", "<": "^v", ">": "^v"}
NOISE = 0.2
DISCOUNT = 0.9


def neighbour(r, c, d):
    r2, c2 = r + STEP[d][0], c + STEP[d][1]
    if 0 <= r2 < 3 and 0 <= c2 < 4 and not board[r2][c2].wall:
        return board[r2][c2]
    return board[r][c]


def q_value(r, c, d):
    total = (1 - NOISE) * neighbour(r, c, d).value
    for side in SIDES[d]:
        total += NOISE / 2 * neighbour(r, c, side).value
    return DISCOUNT * total


for _ in range(100):
    for r, row in enumerate(board):
        for c, tile in enumerate(row):
            if tile.wall:
                continue
            if tile.payout is not None:
                tile.pending = tile.payout
            else:
                tile.arrow = max(STEP, key=lambda d: q_value(r, c, d))
                tile.pending = q_value(r, c, tile.arrow)
    for row in board:
        for tile in row:
            tile.value = tile.pending

print("VALUES AFTER 100 ITERATIONS")
rule = "+---------" * 4 + "+"
for row in board:
    print(rule)
    print("|" + "|".join("  #####  " if t.wall else f" {t.value:5.2f} {t.arrow} " for t in row) + "|")
print(rule)
