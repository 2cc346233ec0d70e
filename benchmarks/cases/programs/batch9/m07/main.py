# Homework 3, part 2: Taxi
import gymnasium as gym
import numpy as np

name = max(k for k in gym.registry if k.startswith("Taxi"))
taxi = gym.make(name).unwrapped
gamma = 0.9

nxt = np.zeros((500, 6), dtype=int)
rew = np.zeros((500, 6))
over = np.zeros((500, 6), dtype=bool)
for s in range(500):
    for a in range(6):
        [(_, nxt[s, a], rew[s, a], over[s, a])] = taxi.P[s][a]

Q = np.zeros((500, 6))
for n in range(1, 1000):
    ahead = Q.max(axis=1)[nxt]
    Q_new = rew + gamma * ahead
    residual = np.abs(Q_new - Q).max()
    Q = Q_new
    if residual < 1e-7:
        break

print(f"{n} iterations, {over.sum()} terminal transitions")
verbs = ["south", "north", "east", "west", "pickup", "dropoff"]
for s in (1, 2, 3, 16, 97, 123, 328, 479):
    print(f"V({s}) = {Q[s].max():.4f}  {verbs[Q[s].argmax()]}")
start_values = Q.max(axis=1) @ taxi.initial_state_distrib
print(f"mean over starts: {start_values:.3f}")
