### MDP Policy Iteration
import gymnasium as gym
import numpy as np

np.set_printoptions(precision=3)


def policy_evaluation(P, nS, policy, gamma=0.9, tol=1e-8):
    value_function = np.zeros(nS)
    ############################
    while True:
        prev = value_function
        value_function = np.zeros(nS)
        for s in range(nS):
            for prob, nextstate, reward, terminal in P[s][policy[s]]:
                value_function[s] += prob * (reward + gamma * prev[nextstate])
        if np.max(np.abs(value_function - prev)) < tol:
            break
    ############################
    return value_function


def policy_improvement(P, nS, nA, value_from_policy, gamma=0.9):
    q = np.zeros((nS, nA))
    ############################
    for s in range(nS):
        for a in range(nA):
            for prob, nextstate, reward, terminal in P[s][a]:
                q[s, a] += prob * (reward + gamma * value_from_policy[nextstate])
    ############################
    return q.round(9).argmax(axis=1)


def policy_iteration(P, nS, nA, gamma=0.9):
    policy = np.zeros(nS, dtype=int)
    while True:
        value_function = policy_evaluation(P, nS, policy)
        new_policy = policy_improvement(P, nS, nA, value_function, gamma)
        if np.array_equal(policy, new_policy):
            return value_function, policy
        policy = new_policy


if __name__ == "__main__":
    env = gym.make("FrozenLake-v1").unwrapped
    print("-" * 25 + "\nBeginning Policy Iteration\n" + "-" * 25)
    V_pi, p_pi = policy_iteration(env.P, 16, 4, gamma=0.99)
    print("V:", V_pi)
    print("policy:", p_pi)
