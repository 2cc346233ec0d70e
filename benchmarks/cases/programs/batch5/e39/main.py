"""Snakes and ladders on 20 squares. Each turn choose the small die (1-2) or the big die (1-6).
Overshooting the last square wastes the turn. How many turns are needed on average?"""

LAST = 20
JUMP = {3: 11, 8: 15, 13: 4, 17: 6, 19: 10}
DICE = {"small": 2, "big": 6}


def arrive(square, roll):
    if square + roll > LAST:
        return square
    return JUMP.get(square + roll, square + roll)


def expected(square, die, turns):
    faces = DICE[die]
    return 1 + sum(turns[arrive(square, roll)] for roll in range(1, faces + 1)) / faces


turns = [0.0] * (LAST + 1)
while True:
    newer = [min(expected(sq, die, turns) for die in DICE) for sq in range(LAST)] + [0.0]
    moved = max(abs(a - b) for a, b in zip(newer, turns))
    turns = newer
    if moved < 1e-9:
        break

print("square  turns  die")
for sq in range(LAST):
    if sq not in JUMP:
        die = min(DICE, key=lambda d: expected(sq, d, turns))
        print(f"{sq:6} {turns[sq]:6.2f}  {die}")
