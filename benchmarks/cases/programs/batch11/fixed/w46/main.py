import numpy as np

R = np.zeros((5, 5))
for p in [(1, 1), (1, 2), (2, 2), (3, 1), (3, 3), (4, 1)]:
    R[p] = -1
R[3, 2] = 1

di = [-1, 0, 1, 0, 0]
dj = [0, 1, 0, -1, 0]
alpha = 0.9

J = np.zeros((5, 5))
for sweep in range(300):
    Jn = np.zeros((5, 5))
    for i in range(5):
        for j in range(5):
            options = []
            for a in range(5):
                ii = i + di[a]
                jj = j + dj[a]
                if ii < 0 or ii > 4 or jj < 0 or jj > 4:
                    ii, jj, r = i, j, -1
                else:
                    r = R[ii, jj]
                options.append(r + alpha * J[ii, jj])
            Jn[i, j] = max(options)
    J = Jn

print("| row | c1 | c2 | c3 | c4 | c5 |")
print("|---|---|---|---|---|---|")
for i in range(5):
    print(f"| {i + 1} | " + " | ".join(f"{x:.1f}" for x in J[i]) + " |")
