import numpy as np

n_states, n_actions = 16, 4
gamma = 0.9
shift = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def dynamics(s, a):
    r, c = s // 4 + shift[a][0], s % 4 + shift[a][1]
    s1 = 4 * r + c if (0 <= r < 4 and 0 <= c < 4) else s
    return s1, (1.0 if s1 == 15 else 0.0)


def one_step(s, vf):
    return np.array([r + gamma * vf[s1] for s1, r in (dynamics(s, a) for a in range(n_actions))])


def policy_eval(probs):
    vf = np.zeros(n_states)
    for _ in range(300):
        delta = 0
        for s in range(n_states - 1):
            new = np.dot(probs[s], one_step(s, vf))
            delta = max(delta, abs(new - vf[s]))
            vf[s] = new
        if delta < 1e-8:
            break
    return vf


probs = np.full((n_states, n_actions), 0.25)
for episode in range(20):
    vf = policy_eval(probs)
    before = probs.copy()
    for s in range(n_states - 1):
        best_a = np.argmax(one_step(s, vf))
        probs[s] = np.eye(n_actions)[best_a]
    if (before == probs).all():
        break

print("Policy iteration finished after", episode + 1, "iterations")
print("Value function:")
print(vf.reshape(4, 4).round(3))
print("Policy (0=up, 1=down, 2=left, 3=right):")
print(probs.argmax(axis=1).reshape(4, 4))
