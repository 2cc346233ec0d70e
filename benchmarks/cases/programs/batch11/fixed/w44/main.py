import numpy as np

H, W = 4, 12
UP, RIGHT, DOWN, LEFT = range(4)
GAMMA = 1.0


def model(i, j, a):
    if a == UP:
        i = max(i - 1, 0)
    elif a == DOWN:
        i = min(i + 1, H - 1)
    elif a == LEFT:
        j = max(j - 1, 0)
    else:
        j = min(j + 1, W - 1)
    if i == 3 and 0 < j < 11:
        return 3, 0, -100
    return i, j, -1


def backup(i, j, a):
    i2, j2, r = model(i, j, a)
    return r + GAMMA * util[i2, j2]


todo = [(i, j) for i in range(H) for j in range(W) if (i, j) != (3, 11)]
util = np.zeros((H, W))
plan = np.full((H, W), RIGHT)
plan[:, 11] = DOWN
plan[3, :] = UP

stable = False
while not stable:
    err = 1
    while err > 1e-4:
        err = 0
        for i, j in todo:
            x = backup(i, j, plan[i, j])
            err = max(err, abs(x - util[i, j]))
            util[i, j] = x
    stable = True
    for i, j in todo:
        a = np.argmax([backup(i, j, b) for b in range(4)])
        if a != plan[i, j]:
            plan[i, j] = a
            stable = False

print(util.astype(int))
print("start:", util[3, 0])
