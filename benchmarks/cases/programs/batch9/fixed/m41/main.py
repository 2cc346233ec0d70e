import numpy as np

TARGET = 100
PH = 0.4


def best_return(capital):
    if capital == 0 or capital == TARGET:
        return 0.0
    results = []
    for stake in range(1, min(capital, TARGET - capital) + 1):
        win = (capital + stake == TARGET) + W[capital + stake]
        lose = W[capital - stake]
        results.append(PH * win + (1 - PH) * lose)
    return max(results)


sweep_all = np.vectorize(best_return)
capitals = np.arange(TARGET + 1)
W = np.zeros(TARGET + 1)
n = 0
while True:
    W_new = sweep_all(capitals)
    n += 1
    settled = np.max(np.abs(W_new - W)) < 1e-10
    W = W_new
    if settled:
        break

print("sweeps:", n)
for c in range(5, TARGET, 5):
    print("V[%d] = %.4f" % (c, W[c]))
