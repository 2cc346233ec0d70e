import numpy as np

HIGH, LOW = range(2)
SEARCH, WAIT, RECHARGE = range(3)
alpha = 0.8   # high stays high while searching
beta = 0.6    # low stays low while searching
gamma = 0.9

P = np.zeros((2, 3, 2))
R = np.full((2, 3), -np.inf)
P[HIGH, SEARCH], R[HIGH, SEARCH] = [alpha, 1 - alpha], 3
P[HIGH, WAIT], R[HIGH, WAIT] = [1, 0], 1
P[LOW, SEARCH] = [1 - beta, beta]
R[LOW, SEARCH] = P[LOW, SEARCH] @ [-3, 3]
P[LOW, WAIT], R[LOW, WAIT] = [0, 1], 1
P[LOW, RECHARGE], R[LOW, RECHARGE] = [1, 0], 0

both = [HIGH, LOW]
pi = np.array([WAIT, WAIT])
while True:
    v = np.linalg.solve(np.eye(2) - gamma * P[both, pi], R[both, pi])
    q = R + gamma * P @ v
    if (q.argmax(1) == pi).all():
        break
    pi = q.argmax(1)

print("          search    wait recharge")
for name, row in zip(["high", "low"], q):
    print(f"{name:8}" + "".join(f"{x:8.3f}" for x in row))
print("v =", v.round(3))
