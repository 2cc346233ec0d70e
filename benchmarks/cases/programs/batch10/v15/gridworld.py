class BookGrid:
    wall = (1, 1)
    exits = {(3, 2): 1, (3, 1): -1}
    noise = 0.2
    vectors = {"north": (0, 1), "west": (-1, 0), "south": (0, -1), "east": (1, 0)}

    def getStates(self):
        return [(x, y) for x in range(4) for y in range(3) if (x, y) != self.wall]

    def getPossibleActions(self, state):
        return ["exit"] if state in self.exits else list(self.vectors)

    def getReward(self, state):
        return self.exits.get(state, 0)

    def _move(self, state, dx, dy):
        target = (state[0] + dx, state[1] + dy)
        return target if target in self.getStates() else state

    def getTransitionStatesAndProbs(self, state, action):
        if action == "exit":
            return [("TERMINAL_STATE", 1.0)]
        dx, dy = self.vectors[action]
        return [(self._move(state, dx, dy), 1 - self.noise),
                (self._move(state, dy, dx), self.noise / 2),
                (self._move(state, -dy, -dx), self.noise / 2)]
