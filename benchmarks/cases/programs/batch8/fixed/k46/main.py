SIZE = 4
GOAL = (3, 3)
DISCOUNT = 0.9
ARROWS = {"↑": (-1, 0), "↓": (1, 0), "←": (0, -1), "→": (0, 1)}
cells = [(r, c) for r in range(SIZE) for c in range(SIZE)]


def move(cell, arrow):
    dr, dc = ARROWS[arrow]
    dest = (cell[0] + dr, cell[1] + dc)
    return dest if dest in cells else cell


def reward(dest):
    return 1 if dest == GOAL else 0


score = {c: 0.0 for c in cells}
change = 1
while change > 1e-6:
    change = 0
    for c in cells:
        if c == GOAL:
            continue
        top = max(reward(move(c, a)) + DISCOUNT * score[move(c, a)] for a in ARROWS)
        change = max(change, abs(top - score[c]))
        score[c] = top

policy = {GOAL: "G"}
for c in cells:
    if c != GOAL:
        options = {a: reward(move(c, a)) + DISCOUNT * score[move(c, a)] for a in ARROWS}
        policy[c] = max(options, key=options.get)

print("Values")
for r in range(SIZE):
    print(*(f"{score[r, c]:.3f}" for c in range(SIZE)))
print("Policy")
for r in range(SIZE):
    print(*(policy[r, c] for c in range(SIZE)))
