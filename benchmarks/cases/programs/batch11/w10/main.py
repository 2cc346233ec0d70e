from dataclasses import dataclass
import numpy as np


@dataclass
class Config:
    gamma: float = 0.5      # figure 3.4(b): the short-sighted agent
    r_boundary: float = -1
    r_forbidden: float = -1
    r_target: float = 1
    tol: float = 1e-6


FORBIDDEN = {(2, 2), (2, 3), (3, 3), (4, 2), (4, 4), (5, 2)}
TARGET = (4, 3)
ACTIONS = {"o": (0, 0), "↑": (-1, 0), "→": (0, 1), "↓": (1, 0), "←": (0, -1)}


def action_values(cfg: Config, v: np.ndarray, r: int, c: int) -> dict:
    out = {}
    for name, (dr, dc) in ACTIONS.items():
        to = (r + dr, c + dc)
        if not (1 <= to[0] <= 5 and 1 <= to[1] <= 5):
            to, pay = (r, c), cfg.r_boundary
        elif to in FORBIDDEN:
            pay = cfg.r_forbidden
        else:
            pay = cfg.r_target if to == TARGET else 0
        out[name] = pay + cfg.gamma * v[to[0] - 1, to[1] - 1]
    return out


def solve(cfg: Config) -> np.ndarray:
    v = np.zeros((5, 5))
    worst = np.inf
    while worst > cfg.tol:
        worst = 0.0
        for r in range(5, 0, -1):
            for c in range(5, 0, -1):
                top = max(action_values(cfg, v, r, c).values())
                worst = max(worst, abs(top - v[r - 1, c - 1]))
                v[r - 1, c - 1] = top
    return v


cfg = Config()
cfg_result = solve(cfg)
print("gamma =", cfg.gamma)
print(np.array2string(cfg_result, precision=3, suppress_small=True))
for r in range(1, 6):
    qs = [action_values(cfg, cfg_result, r, c) for c in range(1, 6)]
    print(*[max(q, key=q.get) for q in qs])
