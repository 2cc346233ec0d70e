# A dice game from our kitchen table. Roll or bank.
# A 1 loses the pot, 2-6 are added to it. At 20 or more you must bank.
LIMIT = 20

ev = [0.0] * (LIMIT + 6)
for pot in range(LIMIT, LIMIT + 6):
    ev[pot] = float(pot)


def roll(pot):
    total = 0.0     # the 1 contributes nothing
    for face in range(2, 7):
        total += ev[pot + face] / 6
    return total


rounds = 0
while True:
    rounds += 1
    change = 0.0
    for pot in range(LIMIT):
        better = max(pot, roll(pot))
        change = max(change, abs(better - ev[pot]))
        ev[pot] = better
    if change < 1e-9:
        break

print("value iteration:", rounds, "rounds")
for pot in range(LIMIT):
    print("pot %2d  expect %6.3f  %s" % (pot, ev[pot], "roll" if roll(pot) > pot else "bank"))
