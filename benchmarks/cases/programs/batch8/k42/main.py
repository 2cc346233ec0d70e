import itertools
import numpy as np
import pandas as pd

gamma = 0.9
compass = {"N": (-1, 0), "S": (1, 0), "E": (0, 1), "W": (0, -1)}
all_states = itertools.product(range(5), range(5))


def dynamics(state, heading):
    if state == (0, 1):
        return (4, 1), 10.0
    if state == (0, 3):
        return (2, 3), 5.0
    i = state[0] + compass[heading][0]
    j = state[1] + compass[heading][1]
    if 0 <= i <= 4 and 0 <= j <= 4:
        return (i, j), 0.0
    return state, -1.0


est = np.zeros((5, 5))
passes = 0
while True:
    passes += 1
    worst = 0.0
    for state in all_states:
        acc = 0.0
        for heading in compass:
            nxt, r = dynamics(state, heading)
            acc += (r + gamma * est[nxt]) / len(compass)
        worst = max(worst, abs(acc - est[state]))
        est[state] = acc
    if worst < 1e-6:
        break

print(f"Equiprobable policy, converged in {passes} passes")
print(pd.DataFrame(est).round(2))
