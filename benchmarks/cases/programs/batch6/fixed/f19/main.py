import numpy as np


class Gridworld:
    compass = {"N": (-1, 0), "S": (1, 0), "E": (0, 1), "W": (0, -1)}

    def __init__(self):
        self.table = np.zeros((5, 5))

    def dynamics(self, pos, heading):
        if pos == (0, 1):
            dest, pay = (4, 1), 10
        elif pos == (0, 3):
            dest, pay = (2, 3), 5
        else:
            dy, dx = self.compass[heading]
            dest, pay = (pos[0] + dy, pos[1] + dx), 0
            if min(dest) < 0 or max(dest) > 4:
                dest, pay = pos, -1
        return dest, pay

    def relax(self, combine):
        self.table = np.zeros((5, 5))
        while True:
            nxt = np.empty((5, 5))
            for pos in np.ndindex(5, 5):
                results = [self.dynamics(pos, h) for h in self.compass]
                nxt[pos] = combine([pay + 0.9 * self.table[dest] for dest, pay in results])
            diff = np.abs(nxt - self.table).sum()
            self.table = nxt
            if diff < 1e-4:
                break


g = Gridworld()
g.relax(np.mean)
print("Figure 3.2 (random policy)")
print(g.table.round(1))
g.relax(max)
print("Figure 3.5 (optimal)")
print(g.table.round(1))
