from collections import defaultdict

WIDTH, HEIGHT = 12, 4
start, finish = (0, 0), (11, 0)
cliff = {(x, 0) for x in range(1, 11)}
states = [(x, y) for x in range(WIDTH) for y in range(HEIGHT)]


def successors(x, y):
    for nx, ny in ((x, y + 1), (x + 1, y), (x, y - 1), (x - 1, y)):
        if not (0 <= nx < WIDTH and 0 <= ny < HEIGHT):
            nx, ny = x, y
        if (nx, ny) in cliff:
            yield start, -100
        else:
            yield (nx, ny), -1


togo = defaultdict(float)
changed = True
passes = 0
while changed:
    changed = False
    passes += 1
    for s in states:
        if s == finish:
            continue
        b = max(r + togo[t] for t, r in successors(*s))
        if b != togo[s]:
            togo[s] = b
            changed = True

print(passes, "passes; top row first, cliff at the bottom")
for y in reversed(range(HEIGHT)):
    print(" ".join("%4d" % togo[x, y] for x in range(WIDTH)))
