import gymnasium as gym
import matplotlib
matplotlib.use("Agg")
import matplotlib.pyplot as plt
import numpy as np

env = gym.make("FrozenLake-v1", map_name="8x8", is_slippery=True)
dynamics = env.unwrapped.P
GAMMA = 0.99


def bellman(vf, s, a):
    total = 0.0
    for p, s_, r, terminated in dynamics[s][a]:
        if terminated:
            total += p * r
        else:
            total += p * (r + GAMMA * vf[s_])
    return total


vf = np.zeros(64)
for i in range(1, 3001):
    new_vf = np.array([max(bellman(vf, s, a) for a in range(4)) for s in range(64)])
    err = np.abs(new_vf - vf).max()
    vf = new_vf
    if i % 100 == 0:
        print(f"iter {i:4d}  max change {err:.2e}")
    if err < 1e-8:
        break

print("done after", i, "iterations")
for r in range(8):
    print(" ".join(f"{x:.3f}" for x in vf[8 * r:8 * r + 8]))
plt.imshow(vf.reshape(8, 8))
plt.colorbar()
plt.show()
