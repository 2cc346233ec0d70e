import itertools
import numpy as np

H, W = 7, 10
WIND = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)
GOAL = (3, 7)
ACTIONS = ((-1, 0), (0, 1), (1, 0), (0, -1))
STATES = list(itertools.product(range(H), range(W)))


def blow(state, action):
    r, c = state
    return (int(np.clip(r + action[0] - WIND[c], 0, H - 1)),
            int(np.clip(c + action[1], 0, W - 1)))


cost_to_go = np.zeros((H, W))
for sweep in itertools.count(1):
    biggest = 0.0
    for state in STATES:
        if state == GOAL:
            continue
        before = cost_to_go[state]
        cost_to_go[state] = max(-1 + cost_to_go[blow(state, a)] for a in ACTIONS)
        biggest = max(biggest, abs(before - cost_to_go[state]))
    print(f"sweep {sweep:2d}  delta {biggest:.3f}")
    if biggest < 1e-4:
        break

print(cost_to_go)
print("value of start:", cost_to_go[3, 0])
