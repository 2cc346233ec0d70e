import random

random.seed(11)
SQUARES = [complex(x, y) for y in range(5) for x in range(5)]
WARP = {1 + 0j: (1 + 4j, 10), 3 + 0j: (3 + 2j, 5)}
HEADINGS = {"N": -1j, "E": 1, "S": 1j, "W": -1}
worth = {z: random.uniform(0, 30) for z in SQUARES}


def gain(z, h):
    if z in WARP:
        to, pay = WARP[z]
    elif z + h in worth:
        to, pay = z + h, 0
    else:
        to, pay = z, -1
    return pay + 0.9 * worth[to]


order = SQUARES[:]
settled = False
while not settled:
    settled = True
    random.shuffle(order)
    for z in order:
        new = max(gain(z, h) for h in HEADINGS.values())
        if abs(new - worth[z]) > 1e-7:
            settled = False
        worth[z] = new

for y in range(5):
    print(" ".join(f"{worth[complex(x, y)]:5.1f}" for x in range(5)))
print()
for y in range(5):
    row = [complex(x, y) for x in range(5)]
    print(" ".join("".join(n for n, h in HEADINGS.items() if gain(z, h) > worth[z] - 1e-4).rjust(5) for z in row))
