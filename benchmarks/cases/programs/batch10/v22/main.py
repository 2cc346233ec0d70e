ROWS = 4
COLS = 12
dRow = [-1, 0, 1, 0]
dCol = [0, 1, 0, -1]
discountFactor = 1.0

valueGrid = [[0.0] * COLS for _ in range(ROWS)]
numSweeps = 0
maxChange = 1.0

while maxChange > 0.0001:
    maxChange = 0.0
    for r in range(ROWS):
        for c in range(COLS):
            if r == 3 and c == 11:
                continue
            bestValue = 0
            for a in range(4):
                nr = r + dRow[a]
                nc = c + dCol[a]
                if nr < 0 or nr >= ROWS or nc < 0 or nc >= COLS:
                    nr = r
                    nc = c
                reward = -1
                if nr == 3 and nc > 0 and nc < 11:
                    reward = -100
                    nr = 3
                    nc = 0
                thisValue = reward + discountFactor * valueGrid[nr][nc]
                if thisValue > bestValue:
                    bestValue = thisValue
            if abs(bestValue - valueGrid[r][c]) > maxChange:
                maxChange = abs(bestValue - valueGrid[r][c])
            valueGrid[r][c] = bestValue
    numSweeps += 1

print("Number of sweeps: " + str(numSweeps))
for r in range(ROWS):
    for c in range(COLS):
        print("%6.1f" % valueGrid[r][c], end="")
    print()
