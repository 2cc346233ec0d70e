import numpy as np
from maze import ARROWS, LIVE, look

U = np.zeros((4, 4))
arrows = np.full((4, 4), "^")
arrows[3, 3] = "G"

stable = False
while not stable:
    while True:
        old = U.copy()
        for s in LIVE:
            U[s] = look(old, s, arrows[s])
        if np.abs(U - old).max() < 1e-8:
            break

    stable = True
    for s in LIVE:
        pick = max(ARROWS, key=lambda a: look(U, s, a))
        stable = stable and pick == arrows[s]
        arrows[s] = pick

print(U.round(3))
print("\n".join(map(" ".join, arrows)))
