import copy


class Windy:
    strength = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)
    compass = {"n": (-1, 0), "e": (0, 1), "s": (1, 0), "w": (0, -1)}

    def __init__(self):
        self.table = [[0 for _ in range(10)] for _ in range(7)]

    def clamp(self, x, top):
        return max(0, min(top, x))

    def land(self, y, x, way):
        dy, dx = self.compass[way]
        y2 = self.clamp(y + dy, 6) - self.strength[x]
        x2 = self.clamp(x + dx, 9)
        return y2, x2

    def iterate(self):
        frozen = copy.deepcopy(self.table)
        for y in range(7):
            for x in range(10):
                if y == 3 and x == 7:
                    continue
                results = []
                for way in self.compass:
                    y2, x2 = self.land(y, x, way)
                    results.append(frozen[y2][x2] - 1)
                self.table[y][x] = max(results)
        return frozen != self.table


if __name__ == "__main__":
    mdp = Windy()
    t = 1
    while mdp.iterate():
        t += 1
    print("done after", t)
    for line in mdp.table:
        print(*line, sep="\t")
