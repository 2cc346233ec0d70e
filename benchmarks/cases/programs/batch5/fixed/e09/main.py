"""Forest management MDP, fully vectorised."""
import numpy as np

fire = 0.1
beta = 0.9
ages = ["young", "middle", "old"]
choices = ["wait", "cut"]

# trans[action, from, to]
trans = np.array([
    [[fire, 1 - fire, 0], [fire, 0, 1 - fire], [fire, 0, 1 - fire]],
    [[1, 0, 0], [1, 0, 0], [1, 0, 0]],
])
# payoff[state, action]
payoff = np.array([[0, 0], [0, 1], [4, 2]], dtype=float)


def bellman(w):
    return payoff + beta * np.einsum("aij,j->ia", trans, w)


worth = np.zeros(3)
for it in range(1, 501):
    fresh = bellman(worth).max(axis=1)
    err = np.abs(fresh - worth).max()
    worth = fresh
    if err < 1e-7:
        break

print(f"{it} iterations, last error {err:.1e}")
for age, w, a in zip(ages, worth, bellman(worth).argmax(axis=1)):
    print(f"{age:<7}{w:12.3f}  {choices[a]}")
