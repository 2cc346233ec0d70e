SIZE = 4
GAMMA = 0.9
THETA = 1e-6
GOAL = 15


def move(s, a):
    row, col = divmod(s, SIZE)
    if s == GOAL:
        return s, 0
    if a == "up" and row > 0:
        row -= 1
    elif a == "down" and row < SIZE - 1:
        row += 1
    elif a == "left" and col > 0:
        col -= 1
    elif a == "right" and col < SIZE - 1:
        col += 1
    t = row * SIZE + col
    return t, (1 if t == GOAL else 0)


vals = [0.0] * 16
n = 0
while True:
    diff = 0
    nxt = []
    for s in range(16):
        total = 0
        for a in ["up", "down", "left", "right"]:
            t, r = move(s, a)
            total += 0.25 * (r + GAMMA * vals[t])
        nxt.append(total)
        diff = max(diff, abs(total - vals[s]))
    vals = nxt
    n += 1
    if n % 20 == 1:
        print("sweep", n, "diff", diff)
    if diff < THETA:
        break

print("Random policy values after %d sweeps:" % n)
for row in range(SIZE):
    print(["%.3f" % v for v in vals[row * SIZE:(row + 1) * SIZE]])
