import numpy as np

special = {1: (21, 10.0), 3: (13, 5.0)}


def dynamics(s, a):
    if s in special:
        return special[s]
    r, c = np.add(divmod(s, 5), [(-1, 0), (0, 1), (1, 0), (0, -1)][a])
    return (5 * r + c, 0.0) if 0 <= r < 5 and 0 <= c < 5 else (s, -1.0)


table = np.array([[dynamics(s, a) for a in range(4)] for s in range(25)])
S2, R = table[..., 0].astype(int), table[..., 1]

probs = np.ones((25, 4)) / 4
for rnd in range(30):
    v = np.zeros(25)
    for _ in range(400):
        v = (probs * (R + 0.9 * v[S2])).sum(axis=1)
    Q = R + 0.9 * v[S2]
    top = np.isclose(Q, Q.max())
    new_probs = top / np.maximum(top.sum(axis=1, keepdims=True), 1)
    if np.allclose(new_probs, probs):
        break
    probs = new_probs

print(np.array2string(v.reshape(5, 5), precision=1, suppress_small=True))
for r in range(5):
    cells = ["".join(ch for ch, p in zip("↑→↓←", probs[5 * r + c]) if p > 0) for c in range(5)]
    print(" ".join(x.ljust(4) for x in cells))
