import numpy as np

# المكافأة عند دخول كل خلية
mukafaa = np.zeros((5, 5))
mukafaa[[1, 1, 2, 3, 3, 4], [1, 2, 2, 1, 3, 1]] = -1
mukafaa[3, 2] = 1
khasm = 0.9


def all_q(qeema):
    enter = mukafaa + khasm * qeema
    bump = -1 + khasm * qeema
    up = np.roll(enter, 1, axis=0)
    up[0] = bump[0]
    right = np.roll(enter, -1, axis=1)
    right[:, -1] = bump[:, -1]
    down = np.roll(enter, -1, axis=0)
    down[-1] = bump[-1]
    left = np.roll(enter, 1, axis=1)
    left[:, 0] = bump[:, 0]
    return np.stack([up, right, down, left, enter])


qeema = np.zeros((5, 5))
done = False
steps = 0
while not done:
    jadeed = all_q(qeema).max(axis=0)
    done = (np.abs(jadeed - qeema) < 1e-6).all()
    qeema = jadeed
    steps += 1

# النتائج
print("steps:", steps)
print("optimal state values:")
print(qeema.round(1))
print("optimal actions:")
print(np.array(["up", "right", "down", "left", "stay"])[all_q(qeema).argmax(axis=0)])
