import numpy as np

H, W = 7, 10
WIND = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
START, GOAL = (3, 0), (3, 7)
MOVES = {'U': (-1, 0), 'R': (0, 1), 'D': (1, 0), 'L': (0, -1)}


def blow(pos, m):
    r, c = pos
    dr, dc = MOVES[m]
    c2 = min(max(c + dc, 0), W - 1)
    r2 = r + dr - WIND[c2]
    r2 = min(max(r2, 0), H - 1)
    return r2, c2


cost_to_go = np.zeros((H, W))
for sweep in range(1, 501):
    nxt = np.zeros((H, W))
    for r in range(H):
        for c in range(W):
            if (r, c) != GOAL:
                nxt[r, c] = max(-1 + cost_to_go[blow((r, c), m)] for m in MOVES)
    gap = np.abs(nxt - cost_to_go).max()
    cost_to_go = nxt
    if gap < 1e-6:
        break

print("sweeps:", sweep)
print(cost_to_go)
pos, route = START, []
while pos != GOAL and len(route) < 40:
    m = max(MOVES, key=lambda m: cost_to_go[blow(pos, m)])
    route.append(m)
    pos = blow(pos, m)
print("route:", "".join(route), "(%d steps)" % len(route))
