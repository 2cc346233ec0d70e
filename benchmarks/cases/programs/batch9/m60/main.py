ROWS, COLS = 4, 12
START, GOAL = (3, 0), (3, 11)
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
cliff = {(3, c) for c in range(1, 11)}
best = {(r, c): 0 for r in range(ROWS) for c in range(COLS)}


def step(s, name):
    t = (s[0] + MOVES[name][0], s[1] + MOVES[name][1])
    if t not in best:
        t = s
    return (START, -100) if t in cliff else (t, -1)


def action_values(s):
    results = {name: step(s, name) for name in MOVES}
    return {name: r + best[t] for name, (t, r) in results.items()}


changed = True
while changed:
    changed = False
    for s in best:
        if s != GOAL and (new := max(action_values(s).values())) != best[s]:
            best[s] = new
            changed = True

policy = {}
for s in best:
    qs = action_values(s)
    policy[s] = max(qs)

for r in range(ROWS):
    print(" ".join("G" if (r, c) == GOAL else "C" if (r, c) in cliff else policy[r, c][0].upper()
                   for c in range(COLS)))
