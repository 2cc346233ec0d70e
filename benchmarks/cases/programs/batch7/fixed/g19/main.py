import numpy as np

np.set_printoptions(precision=1, suppress=True, floatmode="fixed")

live = np.ones((4, 4), dtype=bool)
live[0, 0] = live[-1, -1] = False


def bellman(f):
    """One synchronous backup for the equiprobable policy, as a stencil."""
    p = np.pad(f, 1, mode="edge")
    north, south = p[:-2, 1:-1], p[2:, 1:-1]
    west, east = p[1:-1, :-2], p[1:-1, 2:]
    return np.where(live, -1 + 0.25 * (north + south + west + east), 0.0)


def report(tag, f):
    print(f"k = {tag}")
    print(f, end="\n\n")


field = np.zeros((4, 4))
for k in range(1, 5000):
    updated = bellman(field)
    settled = np.allclose(updated, field, rtol=0, atol=1e-8)
    field = updated
    if k in (1, 2, 3, 10):
        report(k, field)
    if settled:
        break

report("inf", field)
