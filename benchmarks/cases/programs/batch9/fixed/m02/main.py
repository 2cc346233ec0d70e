from dataclasses import dataclass
import numpy as np


@dataclass(frozen=True)
class Windy:
    shape: tuple = (7, 10)
    goal: tuple = (3, 7)
    wind: tuple = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)

    def successors(self, cell):
        pushes = np.array([[-1, 0], [0, 1], [1, 0], [0, -1]]) - [self.wind[cell[1]], 0]
        ends = np.clip(np.array(cell) + pushes, 0, np.array(self.shape) - 1)
        return [tuple(e) for e in ends]


def iterate(world):
    out = np.zeros(world.shape)
    while True:
        old = out.copy()
        for cell in np.ndindex(*world.shape):
            if cell != world.goal:
                out[cell] = max(old[n] - 1 for n in world.successors(cell))
        if np.array_equal(old, out):
            return out


steps = iterate(Windy())
for row in steps:
    print(" ".join(f"{x:4.0f}" for x in row))
