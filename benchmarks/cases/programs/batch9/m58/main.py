from enum import IntEnum
import numpy as np


class Move(IntEnum):
    DOWN = 0
    UP = 1
    LEFT = 2
    RIGHT = 3


VECTORS = [(1, 0), (-1, 0), (0, -1), (0, 1)]
GOAL, GAMMA = (3, 3), 0.9


def backup(s, action):
    t = tuple(min(3, max(0, x + d)) for x, d in zip(s, VECTORS[action]))
    return float(t == GOAL) + GAMMA * values[t]


values = np.zeros((4, 4))
plan = {s: None if s == GOAL else Move.UP for s in np.ndindex(4, 4)}
while True:
    delta = 1.0
    while delta > 1e-8:
        delta = 0.0
        for s, action in plan.items():
            if not action:
                continue
            new = backup(s, action)
            delta = max(delta, abs(new - values[s]))
            values[s] = new
    new_plan = {s: None if s == GOAL else max(Move, key=lambda m: backup(s, m)) for s in plan}
    if new_plan == plan:
        break
    plan = new_plan

print(values.round(3))
for r in range(4):
    print(*["-" if (r, c) == GOAL else plan[r, c].name for c in range(4)], sep="\t")
