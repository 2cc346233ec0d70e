from itertools import pairwise

GUST = dict(enumerate(map(int, "0001112210")))
CELLS = [complex(x, y) for y in range(7) for x in range(10)]
HOME, GOAL = 0 + 3j, 7 + 3j
COMPASS = {-1j: "N", 1: "E", 1j: "S", -1: "W"}

clamp = lambda t, hi: sorted((0, t, hi))[1]


def blow(z, d):
    w = z + d - 1j * GUST[int(z.real)]
    return complex(clamp(w.real, 9), clamp(w.imag, 6))


def iterates(f):
    while True:
        yield f
        f = {z: 0 if z == GOAL else max(f[blow(z, d)] - 1 for d in COMPASS) for z in CELLS}


def fixed_point(seq):
    return next(b for a, b in pairwise(seq) if a == b)


togo = fixed_point(iterates(dict.fromkeys(CELLS, 0)))

for y in range(7):
    print("".join(f"{togo[complex(x, y)]:4}" for x in range(10)))
print("wind", *GUST.values())
print("V(start) =", togo[HOME])
