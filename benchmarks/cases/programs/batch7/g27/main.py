import copy

goal = [3, 3]
gamma = 0.9
moves = ["up", "down", "left", "right"]

scores = []
for a in range(4):
    scores.append([0.0, 0.0, 0.0, 0.0])

def where(row, col, m):
    if m == "up" and row != 0:
        return [row - 1, col]
    if m == "down" and row != 3:
        return [row + 1, col]
    if m == "left" and col != 0:
        return [row, col - 1]
    if m == "right" and col != 3:
        return [row, col + 1]
    return [row, col]

biggest = 100
loops = 0
while biggest > 0.00001:
    biggest = 0
    scores2 = copy.deepcopy(scores)
    for row in range(4):
        for col in range(4):
            if (row, col) == goal:
                continue
            options = []
            for m in moves:
                n = where(row, col, m)
                if n == goal:
                    prize = 1
                else:
                    prize = 0
                options.append(prize + gamma * scores[n[0]][n[1]])
            scores2[row][col] = max(options)
            if abs(scores2[row][col] - scores[row][col]) > biggest:
                biggest = abs(scores2[row][col] - scores[row][col])
    scores = scores2
    loops += 1

print("loops:", loops)
for row in range(4):
    for col in range(4):
        print("row", row, "col", col, "=", round(scores[row][col], 3))
