# AI Lab Experiment No. 7
# Aim: To implement value iteration for the 4x3 environment
import numpy as np

REWARD = -0.04
DISCOUNT = 1
MAX_ERROR = 10**(-6)
ACTIONS = [(-1, 0), (0, -1), (1, 0), (0, 1)]
LABEL = ["Up", "Left", "Down", "Right"]

util = np.array([[0, 0, 0, 1], [0, 0, 0, -1], [0, 0, 0, 0]], dtype=float)


def getU(r, c, action):
    dr, dc = ACTIONS[action]
    newR, newC = r + dr, c + dc
    if newR < 0 or newC < 0 or newR >= 3 or newC >= 4 or (newR == 1 and newC == 1):
        return util[r][c]
    return util[newR][newC]


def calculateU(r, c, action):
    u = REWARD
    u += 0.1 * DISCOUNT * getU(r, c, (action - 1) % 4)
    u += 0.8 * DISCOUNT * getU(r, c, action)
    u += 0.1 * DISCOUNT * getU(r, c, (action + 1) % 4)
    return u


def isFixed(r, c):
    return (r <= 1 and c == 3) or (r == c == 1)


def valueIteration():
    global util
    itr = 0
    while True:
        nextU = util.copy()
        for r in range(3):
            for c in range(4):
                if not isFixed(r, c):
                    nextU[r][c] = max([calculateU(r, c, a) for a in range(4)])
        error = abs(nextU - util).max()
        util = nextU
        itr += 1
        if error < MAX_ERROR:
            print("No. of iterations taken :", itr)
            return


def display():
    print("\nThe utilities are :\n")
    for r in range(3):
        print("| " + " | ".join("WALL  " if r == c == 1 else "%6.3f" % util[r][c] for c in range(4)) + " |")
    print("\nThe optimal policy is :\n")
    for r in range(3):
        res = "|"
        for c in range(4):
            word = "--" if isFixed(r, c) else LABEL[np.argmax([calculateU(r, c, a) for a in range(4)])]
            res += " " + word.ljust(6) + " |"
        print(res)


valueIteration()
display()
