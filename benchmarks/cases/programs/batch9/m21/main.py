import gymnasium as gym
import numpy as np


def one_step(env, s, v, gamma):
    q = np.zeros(env.action_space.n)
    for a in range(env.action_space.n):
        prob, s_next, reward, terminated = env.unwrapped.P[s][a][0]
        q[a] += prob * (reward + gamma * v[s_next] * (not terminated))
    return q


def value_iteration(env, gamma=0.99, theta=1e-8):
    v = np.zeros(env.observation_space.n)
    while True:
        delta = 0
        for s in range(env.observation_space.n):
            best = one_step(env, s, v, gamma).max()
            delta = max(delta, abs(best - v[s]))
            v[s] = best
        if delta < theta:
            return v


env = gym.make("FrozenLake-v1", map_name="8x8")
state_values = value_iteration(env)
policy = np.array([one_step(env, s, state_values, 0.99).argmax() for s in range(64)])
np.set_printoptions(precision=4, suppress=True, linewidth=120)
print("Optimal value function:")
print(state_values.reshape(8, 8))
print("Policy (0=L 1=D 2=R 3=U):")
print(policy.reshape(8, 8))
