# Homework 3 question 1
# random walk on the 4x4 grid

grid = [[0.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 0.0]]

count = 0
keep_going = True
while keep_going:
    before = grid.copy()
    for i in range(4):
        for j in range(4):
            if i == 0 and j == 0:
                continue
            if i == 3 and j == 3:
                continue
            if i == 0:
                up = before[i][j]
            else:
                up = before[i - 1][j]
            if i == 3:
                down = before[i][j]
            else:
                down = before[i + 1][j]
            if j == 0:
                left = before[i][j]
            else:
                left = before[i][j - 1]
            if j == 3:
                right = before[i][j]
            else:
                right = before[i][j + 1]
            grid[i][j] = 0.25 * (-1 + up) + 0.25 * (-1 + down) + 0.25 * (-1 + left) + 0.25 * (-1 + right)
    count = count + 1
    biggest = 0
    for i in range(4):
        for j in range(4):
            if abs(grid[i][j] - before[i][j]) > biggest:
                biggest = abs(grid[i][j] - before[i][j])
    if biggest < 0.00001:
        keep_going = False

print("It took", count, "iterations")
for i in range(4):
    print(round(grid[i][0], 1), round(grid[i][1], 1), round(grid[i][2], 1), round(grid[i][3], 1))
