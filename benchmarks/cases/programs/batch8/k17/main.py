import numpy as np

lake = "SFFF" "FHFH" "FFFH" "HFFG"
n = 4
gamma = 0.99
delta_rc = [(0, -1), (1, 0), (0, 1), (-1, 0)]  # left down right up

T = np.zeros((4, 16, 16))
for s, tile in enumerate(lake):
    if tile in "HG":
        continue
    row, col = divmod(s, n)
    for a in range(4):
        for real in ((a - 1) % 4, a, (a + 1) % 4):
            r2 = np.clip(row + delta_rc[real][0], 0, n - 1)
            c2 = np.clip(col + delta_rc[real][1], 0, n - 1)
            T[a, s, r2 * n + c2] = 1 / 3

payoff = np.array([1.0 if t == "G" else 0.0 for t in lake])
v = np.zeros(16)
for it in range(10000):
    q = T @ (payoff + gamma * v)
    v_next = q.max(axis=0)
    if np.max(np.abs(v_next - v)) < 1e-9:
        break
    v = v_next

np.set_printoptions(precision=4, suppress=True)
print("iterations:", it)
print("V* =")
print(v.reshape(n, n))
letters = [lake[s] if lake[s] in "HG" else "<v>^"[q[:, s].argmax()] for s in range(16)]
print("pi* =")
print(np.array(letters).reshape(n, n))
