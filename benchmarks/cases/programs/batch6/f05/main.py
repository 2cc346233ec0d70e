import gymnasium as gym
import numpy as np

env = gym.make("FrozenLake-v1")
model = env.unwrapped.P
nS, nA = env.observation_space.n, env.action_space.n
DISCOUNT = 0.99


def lookahead(s, a, vals):
    return sum(p * (r + DISCOUNT * vals[s2]) for p, s2, r, _ in model[s][a])


def evaluate(pol):
    vals = np.zeros(nS)
    while True:
        nxt = np.array([lookahead(s, pol[s], vals) for s in range(nS)])
        if np.abs(nxt - vals).max() < 1e-9:
            return nxt
        vals = nxt


pol = np.ones(nS, dtype=int)
for rnd in range(100):
    vals = evaluate(pol)
    changed = False
    for s in range(nS):
        best = np.argmax([round(lookahead(s, a, vals), 7) for a in range(nA)])
        changed = best != pol[s]
        pol[s] = best
    print(f"round {rnd}: start value {vals[0]:.4f}")
    if not changed:
        break

print(np.round(vals.reshape(4, 4), 3))
print(np.array(list("<v>^"))[pol].reshape(4, 4))
