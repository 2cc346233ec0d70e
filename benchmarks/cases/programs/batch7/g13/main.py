# Tables copied from my paper solution (a1 up, a2 right, a3 down, a4 left, a5 stay)
NEXT = [[0, 1, 2, 0, 0],
        [1, 1, 3, 0, 1],
        [0, 3, 2, 2, 2],
        [1, 3, 3, 2, 3]]
REW = [[-1, -1, 0, -1, 0],
       [-1, -1, 1, 0, -1],
       [0, 1, -1, -1, 0],
       [-1, -1, -1, 0, 1]]


def q_table(v):
    return [[r + 0.9 * v[n] for n, r in zip(ns, rs)] for ns, rs in zip(NEXT, REW)]


def dump(k, q):
    print(f"q-table, k={k}")
    print("      a1    a2    a3    a4    a5")
    for s, row in enumerate(q, 1):
        print(f"s{s}" + "".join(f"{x:6.1f}" for x in row))
    print()


v, k = [0] * 4, 0
while True:
    q = q_table(v)
    if k < 2:
        dump(k, q)
    v, last = list(map(max, q)), v
    k += 1
    if all(abs(a - b) < 1e-6 for a, b in zip(v, last)):
        break

print("stopped at k =", k)
for s in range(4):
    print(f"v*(s{s + 1}) = {v[s]:.3f}   pi*(s{s + 1}) = a{q[s].index(v[s]) + 1}")
