# Example 4.1, translated from my MATLAB script
import numpy as np

N = 4
tol = 1e-6
maxit = 5000

J = np.zeros((N + 1, N + 1))   # row 0 and column 0 unused
di = [-1, 1, 0, 0]
dj = [0, 0, -1, 1]

for it in range(1, maxit + 1):
    Jold = J.copy()
    for i in range(1, N + 1):
        for j in range(1, N + 1):
            if (i == 1 and j == 1) or (i == N and j == N):
                continue
            acc = 0
            for k in range(4):
                ii = min(max(i + di[k], 1), N)
                jj = min(max(j + dj[k], 1), N)
                acc = acc + 0.25 * (-1 + Jold[ii, jj])
            J[i, j] = acc
    err = np.max(np.abs(J - Jold))
    if err < tol:
        break

print('it = %d' % it)
print('J =')
print()
for i in range(1, N + 1):
    print(''.join('%10.2f' % x for x in J[i, 1:]))
