from enum import Enum


class Ground(Enum):
    ICE = 0
    HOLE = 0
    GOAL = 1


KIND = {"S": Ground.ICE, "F": Ground.ICE, "H": Ground.HOLE, "G": Ground.GOAL}
pond = [[KIND[ch] for ch in line] for line in ("SFFF", "FHFH", "FFFH", "HFFG")]
WAYS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def outcome(r, c, way, table):
    r2 = sorted((0, r + way[0], 3))[1]
    c2 = sorted((0, c + way[1], 3))[1]
    return (pond[r2][c2] is Ground.GOAL) + 0.99 * table[r2][c2]


def backup(r, c, table):
    if pond[r][c] in (Ground.HOLE, Ground.GOAL):
        return 0.0
    each = [outcome(r, c, way, table) for way in WAYS]
    return max((each[a - 1] + each[a] + each[(a + 1) % 4]) / 3 for a in range(4))


table = [[0.0 for _ in range(4)] for _ in range(4)]
for _ in range(1000):
    table = [[backup(r, c, table) for c in range(4)] for r in range(4)]

for line in table:
    print([round(x, 3) for x in line])
