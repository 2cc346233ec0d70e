import gymnasium as gym
import numpy as np


def one_step_lookahead(model, state, table, discount):
    action_values = np.zeros(4)
    for action in range(4):
        for prob, next_state, reward, done in model[state][action]:
            action_values[action] += prob * (reward + discount * table[next_state])
    return action_values


def value_iteration(model, discount=0.99, theta=1e-9):
    table = np.zeros(len(model))
    for i in range(1, 100000):
        delta = 0
        for state in model:
            best = one_step_lookahead(model, state, table, discount).max()
            delta = max(delta, abs(best - table[state]))
            table[state] = best
            if delta < theta:
                print(f"Converged in {i} iterations")
                return table
    return table


def main():
    env = gym.make("FrozenLake-v1", map_name="8x8")
    table = value_iteration(env.unwrapped.P)
    with np.printoptions(precision=3, suppress=True, linewidth=100):
        print(table.reshape(8, 8))
    return table


if __name__ == "__main__":
    state_values = main()
