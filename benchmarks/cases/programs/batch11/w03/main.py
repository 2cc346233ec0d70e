import gymnasium as gym
import numpy as np

import dp

model = gym.make("FrozenLake-v1", map_name="8x8", is_slippery=True).unwrapped.P
T, R = dp.to_arrays(model)

v_vi, n_vi = dp.value_iteration(T, R, 0.99)
v_pi, n_pi = dp.policy_iteration(T, R, 0.99)

print("VI sweeps:", n_vi, "| PI rounds:", n_pi)
print("same answer:", np.allclose(v_vi, v_pi, atol=1e-5))
for row in v_pi.reshape(8, 8):
    print(" ".join(f"{abs(x):.3f}" for x in row))
