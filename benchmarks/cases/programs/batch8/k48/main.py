from dataclasses import dataclass
import numpy as np


@dataclass
class Config:
    height: int = 7
    width: int = 10
    goal: tuple = (3, 7)
    wind: tuple = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)
    tol: float = 1e-6


def successors(cfg, y, x):
    for dy, dx in ((-1, 0), (0, 1), (1, 0), (0, -1)):
        yield (int(np.clip(y + dy - cfg.wind[x], 0, cfg.height - 1)),
               int(np.clip(x + dx, 0, cfg.width - 1)))


def solve(cfg):
    rng = np.random.default_rng(3)
    field = rng.uniform(-5, 5, (cfg.height, cfg.width))
    residual = np.inf
    while residual > cfg.tol:
        residual = 0.0
        for y, x in np.ndindex(*field.shape):
            if (y, x) == cfg.goal:
                continue
            backed_up = max(field[s] - 1 for s in successors(cfg, y, x))
            residual = max(residual, abs(backed_up - field[y, x]))
            field[y, x] = backed_up
    return field


field = solve(Config())
print(np.array2string(field, precision=2, floatmode="fixed", max_line_width=120))
print("value of the start state: %.2f" % field[3, 0])
