import numpy as np

terminal = np.zeros((4, 4), dtype=bool)
terminal[0, 0] = terminal[3, 3] = True


def shifted(Z):
    """Value of the cell reached by up, right, down and left."""
    big = np.pad(Z, 1)
    return np.stack([big[:-2, 1:-1], big[1:-1, 2:], big[2:, 1:-1], big[1:-1, :-2]])


def iterate(reduce):
    Z = np.zeros((4, 4))
    n = 0
    while True:
        Z_new = np.where(terminal, 0.0, reduce(-1 + shifted(Z), axis=0))
        n += 1
        if np.abs(Z_new - Z).max() < 1e-6:
            return Z_new, n
        Z = Z_new


Z_random, n = iterate(np.mean)
print(f"(a) random policy, {n} sweeps")
print(Z_random.round(1))

Z, n = iterate(np.max)
print(f"(b) value iteration, {n} sweeps")
print(Z.round(1))
