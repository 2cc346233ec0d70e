from enum import Enum

import numpy as np


class Move(Enum):
    RIGHT = (0, 1)
    DOWN = (1, 0)
    LEFT = (0, -1)
    UP = (-1, 0)


START, FINISH = (3, 0), (3, 11)


def walk(at, move):
    r = int(np.clip(at[0] + move.value[0], 0, 3))
    c = int(np.clip(at[1] + move.value[1], 0, 11))
    if r == 3 and 1 <= c <= 10:
        return START, -100
    return (r, c), -1


def score(at, move):
    to, reward = walk(at, move)
    return reward + togo[to]


togo = np.zeros((4, 12))
dirty = True
while dirty:
    dirty = False
    for at in reversed(list(np.ndindex(4, 12))):
        if at == FINISH:
            continue
        top = max(score(at, m) for m in Move)
        if top != togo[at]:
            togo[at] = top
            dirty = True

at, route = START, []
while at != FINISH:
    m = max(Move, key=lambda m: score(at, m))
    route.append(m.name)
    at = walk(at, m)[0]
print(" -> ".join(route))
print(len(route), "steps")
