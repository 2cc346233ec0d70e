import numpy as np
import matplotlib.pyplot as plt

# Random-walk value as a damped Laplace problem: absorbing site at (3,3),
# reflecting walls handled by ghost cells.
n = 4
damping = 0.9

charge = np.zeros((n, n))
charge[-1, -1] = 1.0


def stencil(f):
    g = np.pad(charge + damping * f, 1, mode="edge")
    out = 0.25 * (g[:-2, 1:-1] + g[2:, 1:-1] + g[1:-1, :-2] + g[1:-1, 2:])
    out[-1, -1] = 0.0
    return out


field = np.zeros((n, n))
norms = []
for t in range(2000):
    new = stencil(field)
    norms.append(np.sqrt(np.mean((new - field) ** 2)))
    field = new
    if norms[-1] < 1e-10:
        break

print(f"relaxed after {t + 1} steps")
print(np.array2string(field, precision=4, floatmode="fixed"))
plt.semilogy(norms)
plt.savefig("residual.png")
