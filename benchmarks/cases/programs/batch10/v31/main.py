"""Compare the two-array and the in-place version of iterative policy evaluation."""
import numpy as np

TOL = 1e-5


def two_arrays():
    field = np.zeros((4, 4))
    n = 0
    while True:
        p = np.pad(field, 1, mode="edge")
        nxt = -1 + 0.25 * (p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:])
        nxt[0, 0] = nxt[-1, -1] = 0
        n += 1
        if abs(nxt - field).max() < TOL:
            return nxt, n
        field = nxt


def in_place():
    field = np.zeros((4, 4))
    n = 0
    while True:
        start = field.copy()
        for k in range(1, 15):
            i, j = divmod(k, 4)
            around = [(max(i - 1, 0), j), (min(i + 1, 3), j), (i, max(j - 1, 0)), (i, min(j + 1, 3))]
            field[i, j] = np.mean([-1 + field[cell] for cell in around])
        n += 1
        if abs(start - field).max() < TOL:
            return field, n


for method in (two_arrays, in_place):
    result, sweeps = method()
    print(f"== {method.__name__}: {sweeps} sweeps ==")
    print(np.around(result, 1))
