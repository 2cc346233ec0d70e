import numpy as np

gamma = 1.0
theta = 0.00001
terminal = [(0, 0), (3, 3)]
directions = [[-1, 0], [0, 1], [1, 0], [0, -1]]


def is_terminal(i, j):
    return (i, j) in terminal


def sweep(old):
    new = np.zeros((4, 4))
    for i in range(4):
        for j in range(4):
            if is_terminal(i, j):
                continue
            for di, dj in directions:
                a, b = i + di, j + dj
                if a < 0 or a > 3 or b < 0 or b > 3:
                    a, b = i, j
                new[i, j] += 0.25 * (-1 + gamma * old[a, b])
    return new


def evaluate():
    estimate = np.zeros((4, 4))
    while True:
        nxt = sweep(estimate)
        if np.abs(nxt - estimate).max() < theta:
            return nxt
        estimate = nxt


answer = evaluate()
print("Values of the equiprobable random policy")
for i in range(4):
    print("row", i, ":", [round(x) for x in answer[i]])
