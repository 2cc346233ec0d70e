import numpy as np


def is_exit(r, c):
    return r + c in (0, 6)


def sweep(src, dst):
    for r in range(4):
        for c in range(4):
            if is_exit(r, c):
                break
            up = src[max(r - 1, 0), c]
            down = src[min(r + 1, 3), c]
            left = src[r, max(c - 1, 0)]
            right = src[r, min(c + 1, 3)]
            dst[r, c] = -1 + (up + down + left + right) / 4


def show(label, table):
    print("k =", label)
    for row in table:
        print(" ".join(f"{x:6.1f}" for x in row))
    print()


cur, spare = np.zeros((4, 4)), np.zeros((4, 4))
for k in range(1, 501):
    sweep(cur, spare)
    cur, spare = spare, cur
    if k in (1, 2, 3, 10):
        show(k, cur)
show("inf", cur)
