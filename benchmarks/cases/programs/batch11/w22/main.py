import numpy as np

# 6x6 so the playing field is 1..4; the border is never used
board = np.zeros((6, 6))
ends = {(1, 1), (4, 4)}
show_at = (1, 2, 3, 10)


def neighbours(y, x):
    yield max(y - 1, 1), x
    yield min(y + 1, 4), x
    yield y, max(x - 1, 1)
    yield y, min(x + 1, 4)


def show(title):
    print(title)
    for y in range(1, 5):
        print(" ".join("%7.2f" % board[y][x] for x in range(1, 5)))
    print()


for k in range(1, 1001):
    before = np.copy(board)
    for y in range(1, 5):
        for x in range(1, 5):
            if (y, x) not in ends:
                board[y][x] = -1 + np.mean([before[n] for n in neighbours(y, x)])
    if k in show_at:
        show("k = %d" % k)
    if np.sum(np.abs(board - before)) < 1e-6:
        break

show("k = infinity (stopped at %d)" % k)
