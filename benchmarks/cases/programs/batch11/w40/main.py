from statistics import mean

CELLS = [complex(x, y) for y in range(5) for x in range(5)]
DIRS = {"N": -1j, "S": 1j, "E": 1, "W": -1}
JUMPS = {1 + 0j: (1 + 4j, 10), 3 + 0j: (3 + 2j, 5)}


def outcome(z, d):
    if z in JUMPS:
        return JUMPS[z]
    return (z + d, 0) if z + d in CELLS else (z, -1)


def returns(z, v):
    return [r + 0.9 * v[w] for w, r in (outcome(z, d) for d in DIRS.values())]


def fixed_point(combine):
    v = {z: 0.0 for z in CELLS}
    while True:
        w = {z: combine(returns(z, v)) for z in CELLS}
        if all(abs(w[z] - v[z]) < 1e-6 for z in CELLS):
            return w
        v = w


def draw(title, text):
    print("==", title, "==")
    for y in range(5):
        print("".join(text(complex(x, y)).rjust(7) for x in range(5)))


def best_dirs(z):
    qs = returns(z, v_star)
    return "".join(n for n, q in zip(DIRS, qs) if max(qs) - q < 1e-4)


v_random = fixed_point(mean)
draw("random policy (fig 3.2)", lambda z: f"{v_random[z]:.1f}")
v_star = fixed_point(max)
draw("v* (fig 3.5)", lambda z: f"{v_star[z]:.1f}")
draw("pi*", best_dirs)
