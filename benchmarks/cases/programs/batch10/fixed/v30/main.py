import numpy as np

gamma = 0.9
cell_r = np.zeros((5, 5))
cell_r[[1, 1, 2, 3, 3, 4], [1, 2, 2, 1, 3, 1]] = -10
cell_r[3, 2] = 1

rows, cols = np.divmod(np.arange(25), 5)
dr = np.array([-1, 0, 1, 0, 0])
dc = np.array([0, 1, 0, -1, 0])
nr = rows[:, None] + dr
nc = cols[:, None] + dc
off = (nr < 0) | (nr > 4) | (nc < 0) | (nc > 4)
succ = nr.clip(0, 4) * 5 + nc.clip(0, 4)
rew = np.where(off, -1, cell_r.ravel()[succ])


def value_iteration(eps=1e-6, limit=10_000):
    x = np.zeros(25)
    for t in range(1, limit):
        x_new = (rew + gamma * x[succ]).max(1)
        done = np.all(np.abs(x_new - x) < eps)
        x = x_new
        if done:
            break
    return x, t


x, t = value_iteration()
mu = (rew + gamma * x[succ]).argmax(1)
print(f"stopped at t={t}")
with np.printoptions(precision=2, suppress=True, floatmode="fixed"):
    print(x.reshape(5, 5))
print("\n".join(" ".join(r) for r in np.array(list("^>v<o"))[mu].reshape(5, 5)))
