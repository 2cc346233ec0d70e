import numpy as np

m = 5
gamma = 0.9


def sub2ind(i, j):
    return i + m * j


NS = np.zeros((m * m, 4), dtype=int)
RW = np.zeros((m * m, 4))
for j in range(m):
    for i in range(m):
        s = sub2ind(i, j)
        for a, (ii, jj) in enumerate([(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]):
            if 0 <= ii < m and 0 <= jj < m:
                NS[s, a] = sub2ind(ii, jj)
            else:
                NS[s, a] = s
                RW[s, a] = -1
NS[sub2ind(0, 1), :] = sub2ind(4, 1)
RW[sub2ind(0, 1), :] = 10
NS[sub2ind(0, 3), :] = sub2ind(2, 3)
RW[sub2ind(0, 3), :] = 5

x = np.zeros(m * m)
for it in range(1, 1001):
    xnew = np.max(RW + gamma * x[NS], axis=1)
    dx = np.abs(xnew - x)
    x = xnew
    if np.all(dx < 1e-6):
        break

Vmat = x.reshape((m, m), order='F')
print('Iterations: %d' % it)
print('Vmat =')
for i in range(m):
    print(''.join('%9.3f' % z for z in Vmat[i]))
