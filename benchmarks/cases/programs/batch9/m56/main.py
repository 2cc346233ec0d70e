from enum import Enum


class Tile(Enum):
    FREE = "."
    FORBIDDEN = "X"
    TARGET = "T"


LAYOUT = [".....", ".XX..", "..X..", ".XTX.", ".X..."]
board = {(r, c): Tile(ch) for r, line in enumerate(LAYOUT) for c, ch in enumerate(line)}
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]


def transition(pos, step):
    new = (pos[0] + step[0], pos[1] + step[1])
    if new not in board:
        return pos, -1
    if board[new] == Tile.FORBIDDEN.value:
        return new, -10
    if board[new] == Tile.TARGET:
        return new, 1
    return new, 0


score = {pos: 0.0 for pos in board}
while True:
    last = dict(score)
    for pos in board:
        outcomes = (transition(pos, step) for step in STEPS)
        score[pos] = max(rew + 0.9 * last[new] for new, rew in outcomes)
    if all(abs(score[p] - last[p]) < 1e-6 for p in board):
        break

for r in range(5):
    print(" | ".join(f"{score[r, c]:5.1f}" for c in range(5)))
