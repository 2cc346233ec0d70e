import numpy as np

import arguments
from grid_world import GridWorld

env = GridWorld(arguments)
v = np.zeros(env.num_states)
for k in range(1000):
    v_next = np.zeros_like(v)
    for s in range(env.num_states):
        q = []
        for action in env.action_space:
            (x, y), reward = env.get_next_state_and_reward((s % 5, s // 5), action)
            q.append(reward + arguments.gamma * v[y * 5 + x])
        v_next[s] = max(q)
    finished = np.max(np.abs(v_next - v)) < 1e-5
    v = v_next
    if finished:
        break

print(f"Converged at k={k}")
print(v.reshape(5, 5).round(1))
