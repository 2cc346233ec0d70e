STEP = {"N": (-1, 0), "W": (0, -1), "S": (1, 0), "E": (0, 1)}
SIDES = {"N": "WE", "S": "WE", "W": "NS", "E": "NS"}


class World:
    exits = {(0, 3): 1, (1, 3): -1}
    states = [(r, c) for r in range(3) for c in range(4) if (r, c) != (1, 1)]

    def actions(self, s):
        return ["exit"] if s in self.exits else list(STEP)

    def outcomes(self, s, a):
        if a == "exit":
            return [("END", 1.0, self.exits[s])]
        result = []
        for d, p in zip(a + SIDES[a], (0.8, 0.1, 0.1)):
            t = (s[0] + STEP[d][0], s[1] + STEP[d][1])
            result.append((t if t in self.states else s, p, 0))
        return result
