import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

GAMMA = 0.9
bad_rows = [1, 1, 2, 3, 3, 4]
bad_cols = [1, 2, 2, 1, 3, 1]
landscape = np.zeros((5, 5))
landscape[bad_rows, bad_cols] = -1
landscape[3, 2] = 1

src, dst, weight = [], [], []
r_pi = np.zeros(25)
for s, (i, j) in enumerate(np.ndindex(5, 5)):
    for di, dj in [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]:
        if 0 <= i + di < 5 and 0 <= j + dj < 5:
            t = np.ravel_multi_index((i + di, j + dj), (5, 5))
            reward = landscape[i + di, j + dj]
        else:
            t, reward = s, -1
        src.append(s)
        dst.append(t)
        weight.append(0.2)
        r_pi[s] += 0.2 * reward

P_pi = sparse.coo_matrix((weight, (src, dst)), shape=(25, 25)).tocsr()
x = spsolve(sparse.identity(25, format="csr") - GAMMA * P_pi, r_pi)

print("closed-form state values of the uniform policy")
print(np.round(x.reshape(5, 5), 2))
