# Bellman equation in matrix-vector form: v = r_pi + gamma P_pi v
import numpy as np

policy = ("RRRDD"
          "UURDD"
          "ULDRD"
          "URSLD"
          "URULL")
offset = {"U": -5, "R": 1, "D": 5, "L": -1, "S": 0}
forbidden = (6, 7, 12, 16, 18, 21)
target = 17
gamma = 0.9

P_pi = np.zeros((25, 25))
r_pi = np.zeros((25, 1))
for s, letter in enumerate(policy):
    t = s + offset[letter]      # this policy never hits the boundary
    P_pi[s, t] = 1
    if t == target:
        r_pi[s] = 1
    elif t in forbidden:
        r_pi[s] = -1

v_pi = np.zeros((25, 1))
for k in range(1000):
    v_old = v_pi
    v_pi = r_pi + gamma * P_pi @ v_old
    if np.max(np.abs(v_pi - v_old)) < 1e-6:
        break

print("iterative solution, k =", k)
print(v_pi.reshape(5, 5).round(1))
