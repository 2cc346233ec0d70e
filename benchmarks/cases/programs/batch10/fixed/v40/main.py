NOISE = 0.2
DISCOUNT = 0.9
layout = [[" ", " ", " ", 1],
          [" ", "#", " ", -1],
          [" ", " ", " ", " "]]
turns = {"U": "LR", "D": "LR", "L": "UD", "R": "UD"}
delta = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def landing(r, c, d):
    r2, c2 = r + delta[d][0], c + delta[d][1]
    if r2 < 0 or r2 >= len(layout) or c2 < 0 or c2 >= len(layout[0]):
        return r, c
    if layout[r2][c2] == "#":
        return r, c
    return r2, c2


def q(board, r, c, d):
    total = 0
    for way, p in [(d, 1 - NOISE), (turns[d][0], NOISE / 2), (turns[d][1], NOISE / 2)]:
        r2, c2 = landing(r, c, way)
        total += p * DISCOUNT * board[r2][c2]
    return total


def next_board(board):
    out = []
    for r in range(3):
        out.append([])
        for c in range(4):
            if layout[r][c] == "#":
                out[r].append(None)
            elif layout[r][c] != " ":
                out[r].append(layout[r][c])
            else:
                out[r].append(max(q(board, r, c, d) for d in "UDLR"))
    return out


board = [[0] * 4 for _ in range(3)]
for k in range(100):
    board = next_board(board)

for row in board:
    print(*["  ---" if x is None else format(x, "5.2f") for x in row])
