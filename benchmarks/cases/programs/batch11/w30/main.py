from itertools import product

discount = 0.9
goal = (3, 3)
cells = list(product(range(4), range(4)))
arrows = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}


def step(cell, arrow):
    dr, dc = arrows[arrow]
    landed = (min(3, max(0, cell[0] + dr)), min(3, max(0, cell[1] + dc)))
    return landed, (1 if landed == goal else 0)


def q(cell, arrow, table):
    landed, r = step(cell, arrow)
    return r + discount * table[landed]


worth = dict.fromkeys(cells, 0.0)
while True:
    fresh = dict(worth)
    for cell in cells:
        fresh[cell] = max(q(cell, a, worth) for a in arrows)
    gap = max(abs(fresh[c] - worth[c]) for c in cells)
    worth = fresh
    if gap < 1e-6:
        break

print("state values")
for r in range(4):
    print(" | ".join(f"{worth[r, c]:.3f}" for c in range(4)))
print("policy")
for r in range(4):
    print(" ".join("G" if (r, c) == goal else max(arrows, key=lambda a: q((r, c), a, worth)) for c in range(4)))
