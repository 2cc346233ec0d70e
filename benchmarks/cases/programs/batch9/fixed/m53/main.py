import numpy as np

SIZE, DISCOUNT = 5, 0.9
moves = np.array([[-1, 0], [0, 1], [1, 0], [0, -1]])
rows, cols = np.divmod(np.arange(SIZE * SIZE), SIZE)

succ = np.zeros((25, 4), dtype=int)
pay = np.zeros((25, 4))
for a, (dr, dc) in enumerate(moves):
    r2, c2 = rows + dr, cols + dc
    off = (r2 < 0) | (r2 >= SIZE) | (c2 < 0) | (c2 >= SIZE)
    succ[:, a] = np.where(off, rows * SIZE + cols, r2 * SIZE + c2)
    pay[off, a] = -1

# A -> A', B -> B'
succ[1], pay[1] = 21, 10
succ[3], pay[3] = 13, 5

values = np.zeros(25)
sweeps = 0
while True:
    q = pay + DISCOUNT * values[succ]
    best = q.max(axis=1)
    gap = np.abs(best - values).max()
    values = best
    sweeps += 1
    if gap < 1e-7:
        break

walk = np.zeros(25)
for _ in range(300):
    walk = (pay + DISCOUNT * walk[succ]).mean(axis=1)

print("optimal values after", sweeps, "sweeps")
print(values.reshape(5, 5).round(1))
print("random policy")
print(walk.reshape(5, 5).round(1))
