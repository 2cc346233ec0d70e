import random

random.seed(0)
ACTIONS = ["up", "down", "left", "right"]
GAMMA = 0.9
TERMINAL = 15


def take(state, action):
    if action == "up" and state >= 4:
        state -= 4
    elif action == "down" and state < 12:
        state += 4
    elif action == "left" and state % 4 != 0:
        state -= 1
    elif action == "right" and state % 4 != 3:
        state += 1
    return state, (1 if state == TERMINAL else 0)


def backup(vals, state, action):
    nxt, reward = take(state, action)
    return reward + GAMMA * vals[nxt]


# evaluate the uniform random policy
vals = [0.0] * 16
for sweep in range(200):
    new_vals = vals[:]
    for state in range(TERMINAL):
        new_vals[state] = backup(vals, state, random.choice(ACTIONS))
    vals = new_vals

print("state,value")
for state, value in enumerate(vals):
    print(f"{state},{value:.4f}")
