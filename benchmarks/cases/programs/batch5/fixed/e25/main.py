import numpy as np

import config
from world import ACTIONS, transition


def optimise():
    vk = np.zeros((config.SIZE + 1, config.SIZE + 1))
    while True:
        vk1 = vk.copy()
        for row in range(1, config.SIZE + 1):
            for col in range(1, config.SIZE + 1):
                qk = []
                for name in ACTIONS:
                    r, c, reward = transition(row, col, name)
                    qk.append(reward + config.GAMMA * vk[r, c])
                vk1[row, col] = max(qk)
        if np.linalg.norm(vk1 - vk) < config.THRESHOLD:
            return vk1[1:, 1:]
        vk = vk1


if __name__ == "__main__":
    result = optimise()
    for i, line in enumerate(result, 1):
        print("row", i, ":", ", ".join(format(x, ".1f") for x in line))
