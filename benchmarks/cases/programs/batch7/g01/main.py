# Week 3 assignment
# random walk on the 4x4 board

grid = [[0, 0, 0, 0],
        [0, 0, 0, 0],
        [0, 0, 0, 0],
        [0, 0, 0, 0]]

count = 0
finished = False

while finished == False:
    old = grid[:]
    for i in range(4):
        for j in range(4):
            if i == 0 and j == 0:
                continue
            if i == 3 and j == 3:
                continue
            if i > 0:
                up = old[i-1][j]
            else:
                up = old[i][j]
            if i < 3:
                down = old[i+1][j]
            else:
                down = old[i][j]
            if j > 0:
                left = old[i][j-1]
            else:
                left = old[i][j]
            if j < 3:
                right = old[i][j+1]
            else:
                right = old[i][j]
            grid[i][j] = -1 + (up + down + left + right) / 4
    count = count + 1

    finished = True
    for i in range(4):
        for j in range(4):
            if abs(grid[i][j] - old[i][j]) > 0.00001:
                finished = False

print("It took", count, "rounds")
for line in grid:
    print([round(x, 1) for x in line])
