import numpy as np

WIND = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
START, GOAL = (3, 0), (3, 7)
MOVES = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def blow(pos, m):
    row, col = pos
    new_col = int(np.clip(col + MOVES[m][1], 0, 9))
    new_row = int(np.clip(row + MOVES[m][0] - WIND[new_col], 0, 6))
    return new_row, new_col


def solve():
    table = np.zeros((7, 10))
    for k in range(1, 201):
        last = table.copy()
        for pos in np.ndindex(7, 10):
            if pos == GOAL:
                continue
            table[pos] = max(-1 + last[blow(pos, m)] for m in MOVES)
        if np.array_equal(last, table):
            break
    return table, k


togo, k = solve()
print("stopped after", k)
for line in togo:
    print("".join("%5d" % x for x in line))

here, route = START, []
while here != GOAL and len(route) < 40:
    m = max(MOVES, key=lambda m: togo[blow(here, m)])
    route.append(m)
    here = blow(here, m)
print("route:", "".join(route), "(%d steps)" % len(route))
