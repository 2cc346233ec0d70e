import numpy as np

# s1 s2
# s3 s4      actions: up, right, down, left, stay
succ = np.array([[0, 1, 2, 0, 0],
                 [1, 1, 3, 0, 1],
                 [0, 3, 2, 2, 2],
                 [1, 3, 3, 2, 3]])
rew = np.array([[-1, -1, 0, -1, 0],
                [-1, -1, 1, 0, -1],
                [0, 1, -1, -1, 0],
                [-1, -1, -1, 0, 1]])
names = ["up", "right", "down", "left", "stay"]
gamma = 0.9

val = np.zeros(4)
k = 0
err = np.inf
while err > 1e-6:
    k += 1
    q = np.zeros((4, 5))
    for s in range(4):
        for a in range(5):
            q[s, a] = rew[s, a] + gamma ** k * val[succ[s, a]]
    err = np.linalg.norm(q.max(axis=1) - val)
    val = q.max(axis=1)
    if k <= 3:
        print("k =", k, " v =", val.round(3))

print("finished after", k, "iterations")
for s in range(4):
    print(f"s{s + 1}: v = {val[s]:.3f}, action = {names[q[s].argmax()]}")
