import random
from enum import Enum


class Dir(Enum):
    UP = (-1, 0)
    LEFT = (0, -1)
    DOWN = (1, 0)
    RIGHT = (0, 1)


random.seed(7)
ends = {(0, 3): 1.0, (1, 3): -1.0}
free = [(r, c) for r in range(3) for c in range(4) if (r, c) != (1, 1) and (r, c) not in ends]
util = {s: random.random() for s in free}
util.update(ends)
plan = {s: Dir.UP for s in free}


def action_value(s, d):
    dr, dc = d.value
    total = -0.04
    for p, (a, b) in [(0.8, (dr, dc)), (0.1, (dc, dr)), (0.1, (-dc, -dr))]:
        total += p * util.get((s[0] + a, s[1] + b), util[s])
    return total


edits = None
while edits != 0:
    worst = 1
    while worst > 1e-8:
        worst = 0
        for s in free:
            u = action_value(s, plan[s])
            worst = max(worst, abs(u - util[s]))
            util[s] = u
    edits = 0
    for s in free:
        challenger = max(Dir, key=lambda d: action_value(s, d))
        if action_value(s, challenger) > action_value(s, plan[s]) + 1e-9:
            plan[s] = challenger
            edits += 1
    print("improvement changed", edits, "actions")

for r in range(3):
    print("\t".join(f"{util[r, c]:+.3f}" if (r, c) in util else "WALL" for c in range(4)))
print()
for r in range(3):
    print("\t".join(plan[r, c].name if (r, c) in plan else "-" for c in range(4)))
