import numpy as np


def value_iteration(env, gamma, tol=1e-6):
    table = np.zeros((env.size, env.size))
    policy = [[None] * env.size for _ in range(env.size)]
    while True:
        last = table.copy()
        for state in np.ndindex(table.shape):
            scored = []
            for action in env.moves:
                nxt, reward = env.step(state, action)
                scored.append((reward + gamma * last[nxt], action))
            table[state], policy[state[0]][state[1]] = max(scored)
        if np.abs(table - last).max() < tol:
            return table, policy
