class Tile:
    def __init__(self, reward, isWall=False, isTerminal=False):
        self.reward = reward
        self.isWall = isWall
        self.isTerminal = isTerminal
        self.utility = 0.0
        self.nextUtility = 0.0


STEP_REWARD = -0.04
DR = [-1, 0, 1, 0]
DC = [0, 1, 0, -1]

tiles = [[Tile(STEP_REWARD) for c in range(4)] for r in range(3)]
tiles[0][3] = Tile(1.0, isTerminal=True)
tiles[1][3] = Tile(-1.0, isTerminal=True)
tiles[1][1] = Tile(0.0, isWall=True)


def utilityAfter(r, c, d):
    nr = r + DR[d]
    nc = c + DC[d]
    if nr < 0 or nr >= 3 or nc < 0 or nc >= 4 or tiles[nr][nc].isWall:
        return tiles[r][c].utility
    return tiles[nr][nc].utility


def expectedUtility(r, c, d):
    result = 0.8 * utilityAfter(r, c, d)
    result += 0.1 * utilityAfter(r, c, (d + 3) % 4)
    result += 0.1 * utilityAfter(r, c, (d + 1) % 4)
    return result


iteration = 0
while True:
    for r in range(3):
        for c in range(4):
            tile = tiles[r][c]
            tile.nextUtility = tile.reward
            if not tile.isWall and not tile.isTerminal:
                tile.nextUtility += max(expectedUtility(r, c, d) for d in range(4))
    maxChange = 0.0
    for row in tiles:
        for tile in row:
            maxChange = max(maxChange, abs(tile.nextUtility - tile.utility))
            tile.utility = tile.nextUtility
    iteration += 1
    if maxChange < 1e-6:
        break

print("Converged after " + str(iteration) + " iterations.")
for r in range(3):
    for c in range(4):
        if not tiles[r][c].isWall:
            print("U(%d,%d) = %.3f" % (c + 1, 3 - r, tiles[r][c].utility))
