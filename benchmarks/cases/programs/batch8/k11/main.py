import gymnasium as gym
import numpy as np

env = gym.make("FrozenLake-v1", map_name="8x8").unwrapped
nS, nA = env.observation_space.n, env.action_space.n


def q_from_v(values, s, gamma):
    q = np.zeros(nA)
    for a in range(nA):
        for prob, s2, rew, done in env.P[s][a]:
            q[a] += prob * (rew + gamma * values[s2] * (not done))
    return q


def policy_eval(policy, values, gamma=0.9, theta=1e-8):
    while True:
        delta = 0
        for s in range(nS):
            new = policy[s] @ q_from_v(values, s, gamma)
            delta = max(delta, abs(new - values[s]))
            values[s] = new
        if delta < theta:
            return values


def policy_iter(gamma):
    policy = np.ones((nS, nA)) / nA
    values = np.zeros(nS)
    for n in range(50):
        values = policy_eval(policy, values)
        chosen = [np.round(q_from_v(values, s, gamma), 7).argmax() for s in range(nS)]
        improved = np.eye(nA)[chosen]
        if np.array_equal(improved, policy):
            break
        policy = improved
    return policy, values


policy, values = policy_iter(gamma=0.99)
np.set_printoptions(precision=3, suppress=True, linewidth=120)
print("Value function:")
print(values.reshape(8, 8))
print("Policy (0=left, 1=down, 2=right, 3=up):")
print(policy.argmax(axis=1).reshape(8, 8))
