import numpy as np
from bookgrid import build, WALL

P, R = build()
gamma = 0.9
V = np.zeros(12)
for k in range(100):
    Q = R + gamma * np.einsum("ast,t->sa", P, V)
    V = Q.max(axis=1)

print("VALUES AFTER 100 ITERATIONS")
for r in range(3):
    print(" ".join("  ---" if 4 * r + c == WALL else f"{V[4 * r + c]:5.2f}" for c in range(4)))
