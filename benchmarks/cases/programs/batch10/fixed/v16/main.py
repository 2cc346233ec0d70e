import gymnasium as gym
import numpy as np


def compute_value_function(P, policy, gamma, tol=1e-9):
    """Evaluate a deterministic policy."""
    value_table = np.zeros(len(P))
    while True:
        previous = np.copy(value_table)
        for state in P:
            value_table[state] = sum(p * (r + gamma * previous[s_]) for p, s_, r, _ in P[state][policy[state]])
        if np.max(np.fabs(previous - value_table)) <= tol:
            return value_table


def extract_policy(P, value_table, gamma):
    """One-step lookahead."""
    policy = np.zeros(len(P), dtype=int)
    for state in P:
        Q_table = np.zeros(4)
        for action in range(4):
            for p, s_, r, _ in P[state][action]:
                Q_table[action] += p * (r + gamma * value_table[s_])
        policy[state] = np.argmax(np.round(Q_table, 10))
    return policy


def policy_iteration(P, gamma=0.99):
    policy = np.zeros(len(P), dtype=int)
    for i in range(30):
        value_table = compute_value_function(P, policy, gamma)
        new_policy = extract_policy(P, value_table, gamma)
        if np.all(policy == new_policy):
            print("Policy-Iteration converged at step %d." % (i + 1))
            break
        policy = new_policy
    return value_table, policy


env = gym.make("FrozenLake-v1", map_name="8x8")
optimal_values, optimal_policy = policy_iteration(env.unwrapped.P)
np.set_printoptions(precision=3, suppress=True, linewidth=120)
print(optimal_values.reshape(8, 8))
print(optimal_policy.reshape(8, 8))
