import gymnasium as gym
import numpy as np


def policy_evaluation(P, nS, policy, gamma=0.99, tol=1e-8):
    """Evaluate the value function from a given policy.

    Parameters
    ----------
    P: nested dictionary
        P[state][action] is a list of (probability, nextstate, reward, terminal)
    nS: int
        number of states
    policy: np.array[nS]
        The policy to evaluate. Maps states to actions.

    Returns
    -------
    value_function: np.ndarray[nS]
    """
    value_function = np.zeros(nS)
    ############################
    # YOUR IMPLEMENTATION HERE #
    while True:
        prev = np.copy(value_function)
        for s in range(nS):
            value_function[s] = sum(p * (r + gamma * prev[ns]) for p, ns, r, _ in P[s][policy[s]])
        if np.max(np.abs(value_function - prev)) < tol:
            break
    ############################
    return value_function


def policy_improvement(P, nS, nA, value_from_policy, policy, gamma=0.99):
    """Given the value function from policy improve the policy.

    Returns
    -------
    new_policy: np.ndarray[nS]
    stable: bool
        True if nothing changed
    """
    new_policy = np.zeros(nS, dtype="int")
    ############################
    # YOUR IMPLEMENTATION HERE #
    stable = True
    for s in range(nS):
        q = np.zeros(nA)
        for a in range(nA):
            for p, ns, r, _ in P[s][a]:
                q[a] += p * (r + gamma * value_from_policy[ns])
        new_policy[s] = np.argmax(q)
        stable = stable and new_policy[s] == policy[s]
    ############################
    return new_policy, stable


def policy_iteration(P, nS, nA, gamma=0.99):
    """Runs policy iteration.

    You should call the policy_evaluation() and policy_improvement() methods to
    implement this method.
    """
    policy = np.zeros(nS, dtype=int)
    ############################
    # YOUR IMPLEMENTATION HERE #
    stable = False
    while not stable:
        value_function = policy_evaluation(P, nS, policy, gamma)
        policy, stable = policy_improvement(P, nS, nA, value_function, policy, gamma)
    ############################
    return value_function, policy


# Edit below to run policy iteration on different environments
if __name__ == "__main__":
    env = gym.make("FrozenLake-v1", is_slippery=True).unwrapped
    print("\n" + "-" * 25 + "\nBeginning Policy Iteration\n" + "-" * 25)
    v_star, p_star = policy_iteration(env.P, env.observation_space.n, env.action_space.n)
    print("Value function:", np.round(v_star, 3))
    print("Policy:", p_star)
