import numpy as np

n, discount = 5, 0.9
idx = lambda r, c: r * n + c
jumps = {idx(0, 1): (idx(4, 1), 10), idx(0, 3): (idx(2, 3), 5)}

P_pi = np.zeros((n * n, n * n))
r_pi = np.zeros(n * n)
for r, c in np.ndindex(n, n):
    s = idx(r, c)
    for dr, dc in [(0, -1), (-1, 0), (0, 1), (1, 0)]:
        if s in jumps:
            t, pay = jumps[s]
        elif 0 <= r + dr < n and 0 <= c + dc < n:
            t, pay = idx(r + dr, c + dc), 0
        else:
            t, pay = s, -1
        P_pi[s, t] += 0.25
        r_pi[s] += 0.25 * pay
assert np.allclose(P_pi.sum(axis=1), 1)

exact = np.linalg.solve(np.eye(n * n) - discount * P_pi, r_pi)

estimate = np.zeros(n * n)
residuals = []
while not residuals or residuals[-1] > 1e-8:
    following = r_pi + discount * P_pi @ estimate
    residuals.append(np.linalg.norm(following - estimate, np.inf))
    estimate = following

np.set_printoptions(precision=2, suppress=True)
print("closed form\n", exact.reshape(n, n))
print(f"iterative ({len(residuals)} steps)\n", estimate.reshape(n, n))
print("agree:", np.allclose(exact, estimate, atol=1e-5))
