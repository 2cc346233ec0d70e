from itertools import product

ARROWS = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}
GOAL = (3, 3)
LIVE = [s for s in product(range(4), repeat=2) if s != GOAL]


def look(table, s, arrow, gamma=0.9):
    t = (s[0] + ARROWS[arrow][0], s[1] + ARROWS[arrow][1])
    if t == GOAL:
        return 1.0
    return gamma * table[t if t in LIVE else s]
