from itertools import product

cells = {complex(x, y) for x, y in product(range(4), range(3))} - {1 + 1j}
exits = {3 + 2j: 1.0, 3 + 1j: -1.0}
glyph = {1j: "^", -1: "<", -1j: "v", 1: ">"}
live = sorted(cells - exits.keys(), key=lambda z: (z.real, z.imag))


def eu(z, a):
    total = 0.0
    for p, d in ((0.8, a), (0.1, a * 1j), (0.1, a * -1j)):
        total += p * U[z + d if z + d in cells else z]
    return total


U = {z: exits.get(z, 0.0) for z in cells}
pi = {z: 1j for z in live}
unchanged = False
while not unchanged:
    for _ in range(300):
        for z in live:
            U[z] = -0.04 + eu(z, pi[z])
    unchanged = True
    for z in live:
        a = max(glyph, key=lambda a: eu(z, a))
        if eu(z, a) > eu(z, pi[z]) + 1e-10:
            pi[z], unchanged = a, False

for label, y in zip((3, 2, 1), reversed(range(3))):
    row = [complex(x, y) for x in range(4)]
    print(f"y={label}", *(f"{U[z]:6.3f}{glyph.get(pi.get(z), ' ')}" if z in U else "  wall " for z in row))
