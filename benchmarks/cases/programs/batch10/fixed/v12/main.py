import numpy as np

# forest management, S = 3, r1 = 4, r2 = 2, p = 0.1
fire = 0.1
lam = 0.9

P_wait = np.array([[fire, 1 - fire, 0],
                   [fire, 0, 1 - fire],
                   [fire, 0, 1 - fire]])
P_cut = np.array([[1, 0, 0],
                  [1, 0, 0],
                  [1, 0, 0]])
r_wait = np.array([0, 0, 4])
r_cut = np.array([0, 1, 2])


def bellman(w):
    q_wait = r_wait + lam * P_wait.dot(w)
    q_cut = r_cut + lam * P_cut.dot(w)
    return np.vstack([q_wait, q_cut])


w = np.zeros(3)
for n in range(1, 1001):
    w_new = bellman(w).max(axis=0)
    err = np.abs(w_new - w).max()
    w = w_new
    if n % 25 == 0:
        print(f"iter {n:4d}   error {err:.2e}")
    if err < 1e-7:
        break

choice = bellman(w).argmax(axis=0)
for name, value, a in zip(["young", "middle", "old"], w, choice):
    print(f"{name:<7} V = {value:.3f}  ->  {['wait', 'cut'][a]}")
