class Tile:
    def __init__(self, isGoal):
        self.isGoal = isGoal
        self.score = 0.0
        self.heading = "N"
        self.links = {}

    def tryHeading(self, heading):
        other = self.links[heading]
        return (1.0 if other.isGoal else 0.0) + 0.9 * other.score


class World:
    def __init__(self, n):
        self.tiles = [[Tile(i == n - 1 and j == n - 1) for j in range(n)] for i in range(n)]
        for i in range(n):
            for j in range(n):
                t = self.tiles[i][j]
                t.links["N"] = self.tiles[i - 1][j] if i > 0 else t
                t.links["S"] = self.tiles[i + 1][j] if i < n - 1 else t
                t.links["W"] = self.tiles[i][j - 1] if j > 0 else t
                t.links["E"] = self.tiles[i][j + 1] if j < n - 1 else t

    def openTiles(self):
        return [t for row in self.tiles for t in row if not t.isGoal]

    def evaluatePolicy(self):
        while True:
            maxDiff = 0.0
            for t in self.openTiles():
                newScore = t.tryHeading(t.heading)
                maxDiff = max(maxDiff, abs(newScore - t.score))
                t.score = newScore
            if maxDiff < 1e-8:
                return

    def improvePolicy(self):
        numChanged = 0
        for t in self.openTiles():
            best = max("NSWE", key=t.tryHeading)
            if t.tryHeading(best) > t.tryHeading(t.heading) + 1e-9:
                t.heading = best
                numChanged += 1
        return numChanged


world = World(4)
while True:
    world.evaluatePolicy()
    changed = world.improvePolicy()
    print("Changed actions:", changed)
    if changed == 0:
        break
for row in world.tiles:
    print("  ".join("%.3f(%s)" % (t.score, "*" if t.isGoal else t.heading) for t in row))
