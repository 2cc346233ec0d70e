# part (b): same grid, short-sighted agent with gamma = 0.5
import numpy as np

gamma = 0.5
cell_reward = np.array([
    [0, 0, 0, 0, 0],
    [0, -1, -1, 0, 0],
    [0, 0, -1, 0, 0],
    [0, -1, 1, -1, 0],
    [0, -1, 0, 0, 0],
], dtype=float)
shift = np.array([[-1, 0], [0, 1], [1, 0], [0, -1], [0, 0]])

rr, cc = np.indices((5, 5))
raw_r = rr[..., None] + shift[:, 0]
raw_c = cc[..., None] + shift[:, 1]
to_r, to_c = raw_r.clip(0, 4), raw_c.clip(0, 4)
bumped = (raw_r != to_r) | (raw_c != to_c)
R = np.where(bumped, -1.0, cell_reward[to_r, to_c])

J = np.zeros((5, 5))
while True:
    Q = R + gamma * J[to_r, to_c]
    J, J_prev = Q.max(-1), J
    if np.abs(J - J_prev).max() < 1e-9:
        break

print("gamma =", gamma)
print(np.array2string(J, formatter={"float_kind": "{:5.2f}".format}))
print("\n".join(map(" ".join, np.array(list("↑→↓←○"))[Q.argmax(-1)])))
