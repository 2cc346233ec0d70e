"""Truncated policy iteration. Part (b): the short-sighted agent, gamma = 0.5."""
import argparse
import numpy as np

ap = argparse.ArgumentParser()
ap.add_argument("--gamma", type=float, default=0.5)
ap.add_argument("--inner", type=int, default=5)
args = ap.parse_args()

LAYOUT = ".....  .XX..  ..X..  .XGX.  .X...".split()
PAY = {".": 0, "X": -1, "G": 1}
STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]

succ = np.empty((25, 5), int)
gain = np.empty((25, 5))
for s in range(25):
    for a, d in enumerate(STEPS):
        i, j = np.add(divmod(s, 5), d)
        inside = 0 <= i < 5 and 0 <= j < 5
        succ[s, a] = 5 * i + j if inside else s
        gain[s, a] = PAY[LAYOUT[i][j]] if inside else -1

idx = np.arange(25)
val = np.zeros(25)
for outer in range(1, 500):
    act = (gain + args.gamma * val[succ]).argmax(1)
    anchor = val
    for _ in range(args.inner):
        val = gain[idx, act] + args.gamma * val[succ[idx, act]]
    if np.abs(val - anchor).max() < 1e-9:
        break

print(f"gamma={args.gamma} j_truncate={args.inner} outer={outer}")
for i in range(5):
    row = slice(5 * i, 5 * i + 5)
    print(" ".join(f"{x:6.3f}" for x in val[row]), "   ", " ".join("^>v<o"[a] for a in act[row]))
