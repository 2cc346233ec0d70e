from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Windy:
    n_rows: int = 7
    n_cols: int = 10
    goal: tuple = (3, 7)
    wind: tuple = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)

    def successors(self, y, x):
        for dy, dx in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            ny = max(0, min(y + dy - self.wind[x], self.n_cols - 1))
            nx = max(0, min(x + dx, self.n_cols - 1))
            yield ny, nx


def plan(world, eps=1e-4):
    values = np.zeros((world.n_rows, world.n_cols))
    residual = np.inf
    while residual > eps:
        residual = 0
        for y in range(world.n_rows):
            for x in range(world.n_cols):
                if (y, x) == world.goal:
                    continue
                backed_up = max(-1 + values[s] for s in world.successors(y, x))
                residual = max(residual, abs(backed_up - values[y, x]))
                values[y, x] = backed_up
    return values


cost_map = plan(Windy())
print(cost_map.astype(int))
print("Minimum number of steps:", int(-cost_map[3, 0]))
