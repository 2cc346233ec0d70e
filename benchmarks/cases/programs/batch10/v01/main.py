# HW3 question 1 - gridworld with the random policy

grid = [[0.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 0.0]]

count = 0
keep_going = True
while keep_going:
    grid2 = [[0.0 for j in range(4)] for i in range(4)]
    biggest = 0
    for i in range(4):
        for j in range(4):
            if (i == 0 and j == 0) or (i == 3 and j == 3):
                continue
            if i > 0:
                up = grid[i - 1][j]
            else:
                up = grid[i][j]
            if i < 3:
                down = grid[i + 1][j]
            else:
                down = grid[i][j]
            if j > 0:
                left = grid[i][j - 1]
            else:
                left = grid[i][j]
            if j < 3:
                right = grid[i][j + 1]
            else:
                right = grid[i][j - 1]
            grid2[i][j] = -1 + (up + down + left + right) / 4
            change = abs(grid2[i][j] - grid[i][j])
            if change > biggest:
                biggest = change
    grid = grid2
    count = count + 1
    if biggest < 0.00001:
        keep_going = False

print("It took", count, "iterations")
for row in grid:
    print([round(x, 1) for x in row])
