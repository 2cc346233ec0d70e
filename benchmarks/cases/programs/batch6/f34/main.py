import numpy as np

gam = 0.9
I = np.eye(4)

# one transition matrix per action: up, right, down, left, stay
P = [I[[0, 1, 0, 1]], I[[1, 1, 3, 3]], I[[2, 3, 2, 3]], I[[0, 0, 2, 2]], I]
r = np.array([[-1, -1, 0, -1, 0],
              [-1, -1, 1, 0, -1],
              [0, 1, -1, -1, 0],
              [-1, -1, -1, 0, 1]])

v = np.array([[0], [0], [0], [0]])
q = np.zeros((4, 5))
err = np.inf
k = 0

while err > 1e-7 and k < 500:
    vold = v.copy()
    for a in range(5):
        q[:, [a]] = r[:, [a]] + gam * P[a] @ vold
    for s in range(4):
        v[s, 0] = np.max(q[s, :])
    err = np.linalg.norm(v - vold)
    k = k + 1

print('k =', k)
print('v =')
for s in range(4):
    print('   %8.4f' % v[s, 0])
print('a =', np.argmax(q, axis=1) + 1)
