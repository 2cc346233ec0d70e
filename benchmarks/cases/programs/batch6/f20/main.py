import numpy as np

cells = [(r, c) for r in range(3) for c in range(4) if (r, c) != (1, 1)]
n = len(cells)
d = [(-1, 0), (0, -1), (1, 0), (0, 1)]
term = [3, 6]

R = -0.04 * np.ones(n)
R[3] = 1
R[6] = -1

P = np.zeros((n, n, 4))
for i in range(n):
    if i in term:
        continue
    for a in range(4):
        for b, p in [(a, 0.8), ((a + 1) % 4, 0.1), ((a - 1) % 4, 0.1)]:
            to = (cells[i][0] + d[b][0], cells[i][1] + d[b][1])
            j = cells.index(to) if to in cells else i
            P[i, j, a] += p

pol = np.zeros(n, dtype=int)
for k in range(1, 51):
    Ppi = np.vstack([P[i, :, pol[i]] for i in range(n)])
    U = np.linalg.solve(np.eye(n) - Ppi, R)
    EU = np.column_stack([P[:, :, a] @ U for a in range(4)])
    polnew = EU.argmax(axis=1)
    if np.array_equal(polnew, pol):
        break
    pol = polnew

sym = ['^', '>', 'v', '<']
Ugrid = np.full((3, 4), np.nan)
Pgrid = np.full((3, 4), '#')
for i in range(n):
    Ugrid[cells[i]] = U[i]
    Pgrid[cells[i]] = '*' if i in term else sym[pol[i]]
print('U =')
print(np.round(Ugrid, 4))
print('policy =')
for row in Pgrid:
    print('   ' + '  '.join(row))
