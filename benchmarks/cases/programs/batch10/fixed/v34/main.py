from copy import deepcopy

gamma = 0.9
bad = {(2, 2), (2, 3), (3, 3), (4, 2), (4, 4), (5, 2)}
target = (4, 3)
acts = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1), "stay": (0, 0)}
positions = [(i, j) for i in range(1, 6) for j in range(1, 6)]


def take(pos, act):
    new = (pos[0] + acts[act][0], pos[1] + acts[act][1])
    if new not in positions:
        return pos, -1
    if new in bad:
        return new, -1
    return new, int(new == target)


qtable = {pos: {act: 0.0 for act in acts} for pos in positions}

while True:
    last = deepcopy(qtable)
    for pos in positions:
        for act in acts:
            new, reward = take(pos, act)
            qtable[pos][act] = reward + gamma * max(last[new].values())
    gap = max(abs(qtable[p][a] - last[p][a]) for p in positions for a in acts)
    if gap < 1e-6:
        break

print("state   best action   max q")
for pos in positions:
    act = max(qtable[pos], key=qtable[pos].get)
    print(f"{pos}  {act:<12}  {qtable[pos][act]:.2f}")
