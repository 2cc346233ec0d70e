import numpy as np

TOP = 100
P = 0.4


def options(win, s):
    a = np.arange(1, min(s, TOP - s) + 1)
    return a, P * ((s + a == TOP) + win[s + a]) + (1 - P) * win[s - a]


def main():
    win = np.zeros(TOP + 1)
    while True:
        nxt = np.zeros_like(win)
        for s in range(1, TOP):
            nxt[s] = options(win, s)[1].max()
        gap = np.abs(nxt - win).max()
        win = nxt
        if gap < 1e-12:
            break

    boldest = []
    for s in range(1, TOP):
        a, q = options(win, s)
        boldest.append(int(a[q > q.max() - 1e-9][-1]))

    np.set_printoptions(precision=4, suppress=True)
    print("values for capital 1..99")
    print(win[1:TOP])
    print("largest optimal stake for capital 1..99")
    print(boldest)
    return win


win = main()
