import numpy as np

np.set_printoptions(precision=1, suppress=True, floatmode="fixed")

live = np.ones((4, 4), dtype=bool)
live[0, 0] = live[-1, -1] = False


def sweep(field):
    """One synchronous backup under the equiprobable policy."""
    framed = np.pad(field, 1)
    around = np.stack([
        framed[:-2, 1:-1],
        framed[2:, 1:-1],
        framed[1:-1, :-2],
        framed[1:-1, 2:],
    ])
    return np.where(live, -1 + around.mean(axis=0), 0.0)


field = np.zeros((4, 4))
k = 0
while True:
    after = sweep(field)
    k += 1
    settled = np.allclose(after, field, rtol=0, atol=1e-6)
    field = after
    if k in (1, 2, 3, 10):
        print(f"k = {k}")
        print(field, end="\n\n")
    if settled:
        break

print(f"k = {k} (converged)")
print(field)
