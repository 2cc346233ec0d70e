import numpy as np

desc = "SFFF" "FHFH" "FFFH" "HFFG"
GAMMA = 0.99
LDRU = [(0, -1), (1, 0), (0, 1), (-1, 0)]

trans = np.zeros((16, 4, 16))
exp_r = np.zeros((16, 4))
for s, tile in enumerate(desc):
    if tile in "HG":
        trans[s, :, s] = 1
        continue
    for a in range(4):
        for b in (a - 1, a, (a + 1) % 4):
            row, col = np.clip(np.add(divmod(s, 4), LDRU[b]), 0, 3)
            t = 4 * row + col
            trans[s, a, t] += 1 / 3
            if desc[t] == "G":
                exp_r[s, a] += 1

assert np.allclose(trans.sum(-1), 1)

v = np.zeros(16)
for n_iter in range(10_000):
    q = exp_r + GAMMA * np.einsum("sat,t->sa", trans, v)
    v, v_before = q.max(1), v
    if abs(v - v_before).max() < 1e-10:
        break

print(f"{n_iter=}")
print(v.reshape(4, 4).round(4))
print(np.array(list("←↓→↑"))[q.argmax(1)].reshape(4, 4))
