import random

MAP = """\
...+
.#.-
....""".splitlines()
VEC = {"^": (-1, 0), ">": (0, 1), "v": (1, 0), "<": (0, -1)}
CLOCK = "^>v<"

random.seed(1)
kind = {(r, c): ch for r, line in enumerate(MAP) for c, ch in enumerate(line) if ch != "#"}
util = {pos: {"+": 1.0, "-": -1.0}.get(ch, random.random()) for pos, ch in kind.items()}


def eu(pos, aim):
    i = CLOCK.index(aim)
    total = 0
    for turn, p in ((0, 0.8), (1, 0.1), (-1, 0.1)):
        dr, dc = VEC[CLOCK[(i + turn) % 4]]
        total += p * util.get((pos[0] + dr, pos[1] + dc), util[pos])
    return total


free = [pos for pos in kind if kind[pos] == "."]
worst = 1
while worst > 1e-7:
    worst = 0
    for pos in free:
        u = -0.04 + max(eu(pos, aim) for aim in CLOCK)
        worst = max(worst, abs(u - util[pos]))
        util[pos] = u

for r in range(3):
    print(" ".join(f"{util[r, c]:+.3f}" if (r, c) in util else " wall " for c in range(4)))
print()
for r in range(3):
    print(" ".join(max(CLOCK, key=lambda a: eu((r, c), a)) if (r, c) in free else MAP[r][c] for c in range(4)))
