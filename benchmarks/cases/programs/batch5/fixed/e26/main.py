import numpy as np

UP, RIGHT, DOWN, LEFT = range(4)


def build_P():
    P = {}
    for s in range(16):
        y, x = divmod(s, 4)
        nxt = {UP: s if y == 0 else s - 4, RIGHT: s if x == 3 else s + 1,
               DOWN: s if y == 3 else s + 4, LEFT: s if x == 0 else s - 1}
        if s in (0, 15):
            P[s] = {a: [(1.0, s, 0.0)] for a in nxt}
        else:
            P[s] = {a: [(1.0, nxt[a], -1.0)] for a in nxt}
    return P


def policy_eval(policy, P, discount_factor=1.0, theta=0.00001):
    V = np.zeros(16)
    # YOUR CODE HERE
    while True:
        delta = 0
        for s in range(16):
            v = 0
            for a, action_prob in enumerate(policy[s]):
                for prob, next_state, reward in P[s][a]:
                    v += action_prob * prob * (reward + discount_factor * V[next_state])
            delta = max(delta, abs(v - V[s]))
            V[s] = v
        if delta < theta:
            break
    return V


def value_iteration(P, discount_factor=1.0):
    V = np.zeros(16)
    # YOUR CODE HERE
    for _ in range(50):
        V = np.array([max(sum(p * (r + discount_factor * V[n]) for p, n, r in P[s][a])
                          for a in range(4)) for s in range(16)])
    return V


P = build_P()
print("Random policy:")
print(policy_eval(np.ones([16, 4]) / 4, P).reshape(4, 4).round(1))
v_star = value_iteration(P)
print("Optimal:")
print(v_star.reshape(4, 4))
