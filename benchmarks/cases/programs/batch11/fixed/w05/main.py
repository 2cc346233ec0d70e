import numpy as np

# forest example: action 0 = wait, action 1 = cut
fire = 0.1
P = np.array([
    [[fire, 1 - fire, 0],
     [fire, 0, 1 - fire],
     [fire, 0, 1 - fire]],
    [[1, 0, 0],
     [1, 0, 0],
     [1, 0, 0]],
])
R = np.array([[0, 0],
              [0, 1],
              [4, 2]])
beta = 0.9

value = np.zeros(3)
for t in range(1000):
    Q = np.empty((3, 2))
    for a in range(2):
        Q[:, a] = R[:, a] + beta * P[a].dot(value)
    improved = Q.max(axis=1)
    step = np.abs(improved - value).max()
    value = improved
    if step < 1e-8:
        break

print("V:", tuple(round(float(x), 3) for x in value))
print("policy:", tuple(int(a) for a in Q.argmax(axis=1)))
print("iter:", t + 1)
