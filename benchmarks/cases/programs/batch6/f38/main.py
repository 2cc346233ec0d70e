import numpy as np

names = ["left", "stay", "right"]
succ = np.array([[0, 0, 1],
                 [0, 1, 1]])
gain = np.array([[-1.0, 0.0, 1.0],
                 [0.0, 1.0, -1.0]])
gamma = 0.9


def solve_bellman(policy):
    P = np.zeros((2, 2))
    r = np.zeros(2)
    for s, a in enumerate(policy):
        P[s, succ[s, a]] = 1
        r[s] = gain[s, a]
    return np.linalg.inv(np.eye(2) - gamma * P) @ r


policy = [0, 0]
for k in range(10):
    v = solve_bellman(policy)
    q = gain + gamma * v[succ]
    print(f"--- pi_{k}: {[names[a] for a in policy]}")
    print("v =", v.round(2))
    print("q =")
    print(q.round(2))
    improved = q.argmax(axis=1).tolist()
    if improved == policy:
        print("policy is optimal")
        break
    policy = improved
