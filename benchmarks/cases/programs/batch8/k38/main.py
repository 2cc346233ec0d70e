# Assignment 3, question 1: iterative policy evaluation
N = 4
EPS = 0.00001
exits = [(0, 0), (N - 1, N - 1)]
directions = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def show(b):
    for line in b:
        print(" ".join("%7.2f" % x for x in line))
    print()


board = [[0.0] * N for _ in range(N)]
k = 0
while True:
    fresh = [[0.0] * N for _ in range(N)]
    biggest = 0
    for i in range(N):
        for j in range(N):
            if (i, j) in exits:
                continue
            total = 0
            for di, dj in directions:
                x, y = i + di, j + dj
                if x < 0 or x >= N or y < 0 or y >= N:
                    continue
                total += 0.25 * (-1 + board[x][y])
            fresh[i][j] = total
            biggest = max(biggest, abs(total - board[i][j]))
    board = fresh
    k += 1
    if k in (1, 2, 3, 10):
        print("k =", k)
        show(board)
    if biggest < EPS:
        break
print("converged at k =", k)
show(board)
