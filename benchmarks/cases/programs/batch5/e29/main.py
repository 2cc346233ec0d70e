# gridworld from chapter 3, random policy
gamma = 0.9


def empty():
    return [[0 for c in range(5)] for r in range(5)]


def result(r, c, action):
    if r == 0 and c == 1:
        return 4, 1, 10
    if r == 0 and c == 3:
        return 3, 2, 5
    r2 = r
    c2 = c
    if action == "N":
        r2 = r - 1
    elif action == "S":
        r2 = r + 1
    elif action == "E":
        c2 = c + 1
    else:
        c2 = c - 1
    if r2 < 0 or r2 > 4 or c2 < 0 or c2 > 4:
        return r, c, -1
    return r2, c2, 0


cur = empty()
for t in range(300):
    nxt = empty()
    for r in range(0, 5):
        for c in range(0, 4):
            for action in "NSEW":
                r2, c2, rew = result(r, c, action)
                nxt[r][c] += (rew + gamma * cur[r2][c2]) / 4
    cur = nxt

print("state values:")
for r in range(5):
    for c in range(5):
        print(round(cur[r][c], 1), end="\t")
    print()
