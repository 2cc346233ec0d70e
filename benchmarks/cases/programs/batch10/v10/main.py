import numpy as np

A, A_PRIME = (0, 1), (4, 1)
B, B_PRIME = (0, 3), (2, 3)
GAMMA = 0.9

world = np.zeros((5, 5))

for sweep in range(1000):
    moved = 0.0
    for r in range(5):
        for c in range(5):
            candidates = []
            for dr, dc in [(0, -1), (-1, 0), (0, 1), (1, 0)]:
                if (r, c) == A:
                    dest, reward = A_PRIME, 10
                if (r, c) == B:
                    dest, reward = B_PRIME, 5
                elif not (0 <= r + dr < 5 and 0 <= c + dc < 5):
                    dest, reward = (r, c), -1
                else:
                    dest, reward = (r + dr, c + dc), 0
                candidates.append(reward + GAMMA * world[dest])
            moved = max(moved, abs(max(candidates) - world[r, c]))
            world[r, c] = max(candidates)
    if moved < 1e-6:
        break

print("Optimal value function (sweeps: {})".format(sweep + 1))
bar = "+" + "------+" * 5
print(bar)
for r in range(5):
    print("|" + "|".join("{:5.1f} ".format(x) for x in world[r]) + "|")
    print(bar)
