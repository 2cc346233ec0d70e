import numpy as np

rng = np.random.default_rng(3)
ENDS = [(0, 0), (3, 3)]
I, J = np.indices((4, 4))


def lookahead(f):
    return -1 + np.array([
        f[np.maximum(I - 1, 0), J],
        f[I, np.minimum(J + 1, 3)],
        f[np.minimum(I + 1, 3), J],
        f[I, np.maximum(J - 1, 0)],
    ])


def pin(f):
    f[ENDS] = 0
    return f


field = pin(rng.random((4, 4)))
for _ in range(200):
    newer = pin(lookahead(field).max(axis=0))
    if np.abs(newer - field).sum() < 1e-9:
        break
    field = newer

print("V* =")
print(field)
print("greedy (0 up, 1 right, 2 down, 3 left) =")
print(lookahead(field).argmax(axis=0))
