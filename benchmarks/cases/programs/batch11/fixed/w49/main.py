import gymnasium as gym
import numpy as np

env = gym.make("FrozenLake-v1", is_slippery=True).unwrapped
nS, nA = env.observation_space.n, env.action_space.n


def policy_evaluation(P, policy, gamma, tol=1e-9):
    value_fn = np.zeros(nS)
    while True:
        prev = np.copy(value_fn)
        for s in range(nS):
            value_fn[s] = sum(p * (r + gamma * prev[s_]) for p, s_, r, _ in P[s][policy[s]])
        if np.max(np.abs(prev - value_fn)) < tol:
            return value_fn


def policy_improvement(P, value_fn, gamma):
    new_policy = np.zeros(nS, dtype=int)
    for s in range(nS):
        q_sa = np.zeros(nA)
        for a in range(nA):
            for p, s_, r, _ in P[s][a]:
                q_sa[a] += p * (r + gamma * value_fn[s_])
        new_policy[s] = np.argmax(q_sa.round(7))
    return new_policy


def policy_iteration(P, gamma=0.99):
    policy = np.zeros(nS, dtype=int)
    for i in range(40):
        value_fn = policy_evaluation(P, policy, gamma)
        new_policy = policy_improvement(P, value_fn, gamma)
        if (new_policy == policy).all():
            print("Policy iteration converged at step %d." % (i + 1))
            break
        policy = new_policy
    return value_fn, policy


value_fn, policy = policy_iteration(env.P)
print("Value function:", np.round(value_fn, 4))
print("Policy:", policy)
