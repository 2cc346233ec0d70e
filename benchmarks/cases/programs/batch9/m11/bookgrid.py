import numpy as np

WALL = 5
EXITS = {3: 1.0, 7: -1.0}
DELTA = [(-1, 0), (0, -1), (1, 0), (0, 1)]


def move(s, a):
    r, c = s // 4 + DELTA[a][0], s % 4 + DELTA[a][1]
    ok = 0 <= r < 3 and 0 <= c < 4 and 4 * r + c != WALL
    return 4 * r + c if ok else s


def build():
    """P[action, state, next state] and R[state, action]"""
    P, R = np.zeros((4, 12, 12)), np.zeros((12, 4))
    for s in range(12):
        if s in EXITS:
            R[s] = EXITS[s]
        elif s != WALL:
            for a in range(4):
                for turn, p in ((0, 0.8), (1, 0.1), (-1, 0.1)):
                    P[a, s, move(s, (a + turn) % 4)] += p
    return P, R
