from collections import defaultdict

GRID = [[' ', ' ', ' ', 1],
        [' ', '#', ' ', -1],
        ['S', ' ', ' ', ' ']]
NOISE, GAMMA = 0.2, 0.9
VEC = {'north': (-1, 0), 'west': (0, -1), 'south': (1, 0), 'east': (0, 1)}
SIDES = {'north': ('west', 'east'), 'south': ('west', 'east'),
         'west': ('north', 'south'), 'east': ('north', 'south')}
STATES = [(r, c) for r in range(3) for c in range(4) if GRID[r][c] != '#']


def legal(s):
    return ['exit'] if isinstance(GRID[s[0]][s[1]], int) else list(VEC)


def shift(s, d):
    t = (s[0] + VEC[d][0], s[1] + VEC[d][1])
    return t if t in STATES else s


def successors(s, a):
    one, other = SIDES[a]
    dist = {shift(s, a): 1 - NOISE, shift(s, one): NOISE / 2, shift(s, other): NOISE / 2}
    return dist


Q = defaultdict(dict)
for s in STATES:
    for a in legal(s):
        Q[s][a] = 0.0

for k in range(100):
    newQ = defaultdict(dict)
    for s in STATES:
        for a in legal(s):
            if a == 'exit':
                newQ[s][a] = float(GRID[s[0]][s[1]])
            else:
                newQ[s][a] = sum(p * GAMMA * max(Q[t].values()) for t, p in successors(s, a).items())
    Q = newQ

print("VALUES AFTER 100 ITERATIONS")
for r in range(3):
    print(" | ".join("%5.2f" % max(Q[r, c].values()) if (r, c) in STATES else "  #  " for c in range(4)))
