import logging
import random
import sys

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)s %(message)s")
random.seed(7)

G = 0.9
DIRS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
cells = [(r, c) for r in range(4) for c in range(4)]
goal = (3, 3)


def env_step(cell, d):
    to = (cell[0] + DIRS[d][0], cell[1] + DIRS[d][1])
    if to not in cells:
        to = cell
    return to, 1.0 if to == goal else 0.0


plan = {cell: random.choice("UDLR") for cell in cells if cell != goal}
for epoch in range(25):
    val = {cell: 0.0 for cell in cells}
    while True:
        moved = 0
        for cell, d in plan.items():
            to, pts = env_step(cell, d)
            x = pts + G * val[to]
            moved = max(moved, abs(x - val[cell]))
            val[cell] = x
        if moved < 1e-8:
            break

    new_plan = {}
    for cell in plan:
        ranking = {}
        for d in DIRS:
            to, pts = env_step(cell, d)
            ranking[d] = pts + G * val[to]
        new_plan[cell] = max(ranking, key=ranking.get)
    if new_plan == plan:
        break
    plan = new_plan

logging.info("finished after %d epochs", epoch + 1)
for r in range(4):
    logging.info(" ".join("%.3f" % val[r, c] for c in range(4)))
for r in range(4):
    logging.info(" ".join(plan.get((r, c), "G") for c in range(4)))
