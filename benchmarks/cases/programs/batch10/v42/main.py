import gymnasium as gym
import numpy as np
from scipy import sparse

lake = gym.make("FrozenLake-v1", map_name="8x8").unwrapped
S = lake.observation_space.n
DISCOUNT = 0.99

mats, pay = [], np.zeros((4, S))
for a in range(4):
    src, dst, pr = [], [], []
    for s in range(S):
        for p, t, r, end in lake.P[s][a]:
            pay[a, s] += p * r
            if not end:
                src.append(s)
                dst.append(t)
                pr.append(p)
    mats.append(sparse.coo_matrix((pr, (src, dst)), shape=(S, S)).tocsr())

# optimistic start
h = np.ones(S)
bound = 1e-6 * (1 - DISCOUNT) / (2 * DISCOUNT)
while True:
    scores = pay + DISCOUNT * np.stack([m @ h for m in mats])
    h, h_before = scores.max(axis=0), h
    if np.abs(h - h_before).max() < bound:
        break

rule = scores.argmax(axis=0)
print("epsilon-optimal policy:")
for r in range(8):
    tiles = [t.decode() for t in lake.desc[r]]
    print(" ".join(t if t in "HG" else "←↓→↑"[rule[8 * r + c]] for c, t in enumerate(tiles)))
