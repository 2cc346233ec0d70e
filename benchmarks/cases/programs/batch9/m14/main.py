import numpy as np

terminals = np.array([[0, 0], [3, 3]])
actions = np.array([[0, 1], [0, -1], [1, 0], [-1, 0]])


def is_terminal(pos):
    return pos in terminals


def policy_evaluation(theta):
    table = np.zeros((4, 4))
    count = 0
    while True:
        count += 1
        previous = table.copy()
        for pos in np.argwhere(np.ones((4, 4))):
            if is_terminal(pos):
                continue
            landing = np.clip(pos + actions, 0, 3)
            table[tuple(pos)] = np.mean(-1 + previous[landing[:, 0], landing[:, 1]])
        if np.abs(table - previous).max() < theta:
            return table, count


if __name__ == "__main__":
    vals, count = policy_evaluation(1e-5)
    print("Random policy, gamma = 1")
    print(np.around(vals, 1))
    print(f"({count} iterations)")
