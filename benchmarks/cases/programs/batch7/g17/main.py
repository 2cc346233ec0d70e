# My own MDP: mini snakes & ladders. Each turn you pick a die.
# Overshooting the last square still counts as finishing.
LAST = 20
JUMPS = {3: 11, 8: 15, 13: 4, 18: 7}
DICE = {"coin": (1, 2), "d4": (1, 2, 3, 4), "d6": (1, 2, 3, 4, 5, 6)}


def land(square, roll):
    square = min(square + roll, LAST)
    return JUMPS.get(square, square)


def cost(square, die):
    faces = DICE[die]
    return 1 + sum(turns[land(square, f)] for f in faces) / len(faces)


turns = [0.0] * (LAST + 1)
passes = 0
wobble = 1
while wobble > 1e-9:
    wobble = 0
    for square in range(LAST - 1, 0, -1):
        least = min(cost(square, die) for die in DICE)
        wobble = max(wobble, abs(least - turns[square]))
        turns[square] = least
    passes += 1

print(passes, "passes")
for square in range(1, LAST):
    if square not in JUMPS:
        pick = min(DICE, key=lambda die: cost(square, die))
        print(f"square {square:>2}: {turns[square]:.3f} turns to go, use the {pick}")
