import numpy as np

GAMMA = 0.9
EXITS = {(0, 3): 1, (1, 3): -1}
WALL = (1, 1)
DIRS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def land(s, d):
    t = (s[0] + DIRS[d][0], s[1] + DIRS[d][1])
    if t == WALL or not (0 <= t[0] < 3 and 0 <= t[1] < 4):
        return s
    return t


table = np.zeros((3, 4))
for k in range(1, 101):
    old = table.copy()
    for s in np.ndindex(3, 4):
        if s == WALL:
            continue
        if s in EXITS:
            table[s] = EXITS[s]
            continue
        candidates = []
        total = 0
        for a in range(4):
            for turn, p in ((0, 0.8), (1, 0.1), (-1, 0.1)):
                total += p * GAMMA * old[land(s, (a + turn) % 4)]
            candidates.append(total)
        table[s] = max(candidates)
    if k in (1, 2, 3, 5, 100):
        print("k = {}".format(k))
        for row in table:
            print("   ".join("{:6.3g}".format(x) for x in row))
