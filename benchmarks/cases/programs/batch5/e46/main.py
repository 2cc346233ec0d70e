n = 4
discount = 0.9
tolerance = 1e4
goal = (3, 3)


def try_move(table, i, j, di, dj):
    a, b = i + di, j + dj
    try:
        if a < 0 or b < 0:
            raise IndexError
        future = table[a][b]
    except IndexError:
        a, b, future = i, j, table[i][j]
    return (1 if (a, b) == goal else 0) + discount * future


best = [[0.0] * n for _ in range(n)]
steps = 0
while True:
    temp = [[0.0] * n] * n
    for i in range(n):
        for j in range(n):
            if (i, j) != goal:
                temp[i][j] = max(try_move(best, i, j, di, dj) for di, dj in [(-1, 0), (1, 0), (0, -1), (0, 1)])
    change = max(abs(temp[i][j] - best[i][j]) for i in range(n) for j in range(n))
    best = temp
    steps += 1
    if change < tolerance:
        break

print("steps:", steps)
for line in best:
    print(" | ".join(str(round(x, 3)).ljust(5) for x in line))
