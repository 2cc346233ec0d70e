import argparse

import numpy as np

LAKE = "SFFFFHFHFFFHHFFG"
DIRS = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def outcomes(s, a):
    for b in ((a - 1) % 4, a, (a + 1) % 4):
        r = min(3, max(0, s // 4 + DIRS[b][0]))
        c = min(3, max(0, s % 4 + DIRS[b][1]))
        t = 4 * r + c
        yield 1 / 3, t, float(LAKE[t] == "G")


def iterate(gamma, tol):
    f = np.zeros(16)
    while True:
        g = np.zeros(16)
        for s in range(16):
            if LAKE[s] in "SF":
                g[s] = max(sum(p * (r + gamma * f[t]) for p, t, r in outcomes(s, a)) for a in range(4))
        if abs(g - f).max() < tol:
            return g
        f = g


def extract(f, gamma):
    pol = []
    for s in range(16):
        scores = [sum(p * gamma * f[t] for p, t, r in outcomes(s, a)) for a in range(4)]
        pol.append(int(np.argmax(scores)))
    return pol


parser = argparse.ArgumentParser()
parser.add_argument("--gamma", type=float, default=0.99)
parser.add_argument("--tol", type=float, default=1e-8)
args = parser.parse_args()

f = iterate(args.gamma, args.tol)
pol = extract(f, args.gamma)
print("Policy for the slippery lake")
for r in range(4):
    print(" ".join(LAKE[s] if LAKE[s] in "HG" else "←↓→↑"[pol[s]] for s in range(4 * r, 4 * r + 4)))
