# Windy gridworld on the complex plane: z = x + iy, y pointing up.
NX, NY = 10, 7
drift = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
origin = 0 + 3j
sink = 7 + 3j
kicks = {1: "E", -1: "W", 1j: "N", -1j: "S"}
lattice = [complex(x, y) for x in range(NX) for y in range(NY)]


def propagate(z, kick):
    w = z + kick + 1j * drift[int(z.real)]
    return complex(min(max(w.real, 0), NX - 1), min(max(w.imag, 0), NY - 1))


pot = {z: 0.0 for z in lattice}
t = 0
while True:
    t += 1
    flux = 0.0
    for z in lattice:
        if z == sink:
            continue
        new = -1 + max(pot[propagate(z, k)] for k in kicks)
        flux += abs(new - pot[z])
        pot[z] = new
    if flux < 1e-9:
        break

print("stationary at t =", t)
for y in range(NY - 1, -1, -1):
    print(" ".join(f"{pot[complex(x, y)]:4.0f}" for x in range(NX)))
print("wind:", *drift)
print("V(start) =", pot[origin])
