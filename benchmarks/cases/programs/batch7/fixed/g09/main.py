import numpy as np

# ---------- parameters ----------
N = 5;
gam = 0.9;
tol = 1e-7;

# ---------- build P and r ----------
P = np.zeros((N*N, N*N))
r = np.zeros((N*N, 1))
di = [-1, 1, 0, 0]
dj = [0, 0, 1, -1]

for i in range(N):
    for j in range(N):
        k = i*N + j
        for a in range(4):
            ii = i + di[a]; jj = j + dj[a]; rew = 0
            if k == 1:
                ii = 4; jj = 1; rew = 10
            elif k == 3:
                ii = 2; jj = 3; rew = 5
            elif ii < 0 or ii >= N or jj < 0 or jj >= N:
                ii = i; jj = j; rew = -1
            r[k] = r[k] + 0.25*rew
            if k == 1 or k == 3:
                P[k, ii*N + jj] = 1
            else:
                P[k, ii*N + jj] += 0.25

# ---------- iterate ----------
v = np.zeros((N*N, 1))
err = 1; n = 0
while err > tol:
    vnew = r + gam*np.dot(P, v)
    err = np.max(np.abs(vnew - v))
    v = vnew
    n = n + 1

print('n =', n)
print('v =')
print(np.round(v.reshape(N, N), 2))
