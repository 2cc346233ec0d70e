# Question 3: the same grid with a short-sighted agent (gamma = 0.5)
GAMMA = 0.5

picture = """
.....
.XX..
..X..
.XGX.
.X...
""".split()

tile = {complex(c, r): ch for r, line in enumerate(picture) for c, ch in enumerate(line)}
bonus = {".": 0, "X": -1, "G": 1}
arrow = {0: "o", 1: "→", -1: "←", 1j: "↓", -1j: "↑"}


def gain(z, d, f):
    if z + d in tile:
        return bonus[tile[z + d]] + GAMMA * f[z + d]
    return -1 + GAMMA * f[z]


def bellman(f):
    return {z: max(gain(z, d, f) for d in arrow) for z in tile}


f = dict.fromkeys(tile, 0.0)
for _ in range(60):
    f = bellman(f)

pick = {z: arrow[max(arrow, key=lambda d: gain(z, d, f))] for z in tile}
print("| | 1 | 2 | 3 | 4 | 5 |")
print("|---" * 6 + "|")
for r in range(5):
    print(f"| {r + 1} | " + " | ".join(f"{f[complex(c, r)]:.3f} {pick[complex(c, r)]}" for c in range(5)) + " |")
