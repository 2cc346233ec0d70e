import numpy as np

ROWS, COLS = 4, 12
START = (3, 0)
GOAL = (3, 11)
acts = {'U': (-1, 0), 'D': (1, 0), 'L': (0, -1), 'R': (0, 1)}


def take(pos, a):
    r = min(max(pos[0] + acts[a][0], 0), ROWS - 1)
    c = min(max(pos[1] + acts[a][1], 0), COLS - 1)
    if r == 3 and 1 <= c <= 10:
        return START, -100
    return (r, c), -1


cost = np.zeros((ROWS, COLS))
choice = np.full((ROWS, COLS), '.')
for episode in range(500):
    delta = 0
    for r in range(ROWS):
        for c in range(COLS):
            if (r, c) == GOAL:
                continue
            best = -np.inf
            for a in acts:
                p, rew = take((r, c), a)
                if rew + cost[p] > best:
                    best = rew + cost[p]
                    choice[r, c] = a
            delta = max(delta, abs(best - cost[r, c]))
            cost[r, c] = best
    if delta < 1e-6:
        break

np.set_printoptions(linewidth=120)
print(cost)
for row in choice:
    print(''.join(row))
print('value of start:', cost[START])
