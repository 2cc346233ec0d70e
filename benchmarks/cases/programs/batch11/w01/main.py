import numpy as np

LIVING = -0.04
ring = [(-1, 0), (0, 1), (1, 0), (0, -1)]   # clockwise
utility = np.zeros((3, 4))
utility[1, 1] = np.nan
utility[0, 3], utility[1, 3] = 1, -1
free = [p for p in np.ndindex(3, 4) if p not in [(1, 1), (0, 3), (1, 3)]]


def peek(p, k):
    r, c = p[0] + ring[k % 4][0], p[1] + ring[k % 4][1]
    if 0 <= r < 3 and 0 <= c < 4 and (r, c) != (1, 1):
        return utility[r, c]
    return utility[p]


def expected(p, k):
    return 0.8 * peek(p, k) + 0.1 * peek(p, k - 1) + 0.1 * peek(p, k + 1)


pol = {p: 0 for p in free}
unchanged = False
while not unchanged:
    for _ in range(200):
        for p in free:
            utility[p] = LIVING + expected(p, pol[p])
    unchanged = True
    for p in free:
        k = max(range(4), key=lambda k: expected(p, k))
        if expected(p, k) > expected(p, pol[p]) + 1e-12:
            pol[p] = k
            unchanged = False

print("Utilities:")
print(utility.round(3))
print("Policy:")
for r in range(3):
    print(" ".join("^>v<"[pol[r, c]] if (r, c) in pol else "." for c in range(4)))
