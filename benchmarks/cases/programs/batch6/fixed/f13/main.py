SIZE = 4
DISCOUNT = 0.9
GOAL = (3, 3)


def move(row, col, direction):
    if direction == "up" and row > 0:
        row -= 1
    elif direction == "down" and row < SIZE - 1:
        row += 1
    elif direction == "left" and col > 0:
        col -= 1
    elif direction == "right" and col < SIZE - 1:
        col += 1
    return row, col


scores = [[0.0 for _ in range(SIZE)] for _ in range(SIZE)]
for turn in range(50):
    fresh = [[0.0] * SIZE for _ in range(SIZE)]
    for row in range(SIZE):
        for col in range(SIZE):
            if (row, col) == GOAL:
                continue
            options = []
            for direction in ["up", "down", "left", "right"]:
                r, c = move(row, col, direction)
                prize = 1 if (r, c) == GOAL else 0
                options.append(prize + DISCOUNT * scores[r][c])
            fresh[row][col] = max(options)
    scores = fresh

print("Here are the final values:")
for line in scores:
    print([round(x, 3) for x in line])
