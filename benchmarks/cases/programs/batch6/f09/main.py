import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

L = 5
g = 0.9
wormholes = {1: (21, 10.0), 3: (13, 5.0)}

M = sparse.lil_matrix((L * L, L * L))
b = np.zeros(L * L)
for n in range(L * L):
    y, x = divmod(n, L)
    if n in wormholes:
        m, gain = wormholes[n]
        M[n, m] = 1.0
        b[n] = gain
        continue
    for dy, dx in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        if 0 <= y + dy < L and 0 <= x + dx < L:
            M[n, n + dy * L + dx] += 0.25
        else:
            M[n, n] += 0.25
            b[n] -= 0.25
M = M.tocsr()

u = np.zeros(L * L)
for step in range(250):
    u = b + g * (M @ u)

exact = spsolve((sparse.identity(L * L) - g * M).tocsc(), b)
np.set_printoptions(precision=2, suppress=True)
print("Jacobi, random walker:")
print(u.reshape(L, L))
print("max deviation from direct solve: %.1e" % abs(u - exact).max())
