REWARD = -0.04
DISCOUNT = 1
MAX_ERROR = 10 ** -6

ACTIONS = [(-1, 0), (0, -1), (1, 0), (0, 1)]
WALL = 5
FINAL = {3: 1, 7: -1}


def getU(utils, s, action):
    dr, dc = ACTIONS[action]
    r, c = s // 4 + dr, s % 4 + dc
    if r < 0 or c < 0 or r > 2 or c > 3 or r * 4 + c == WALL:
        return utils[s]
    return utils[r * 4 + c]


def calculateU(utils, s, action):
    u = REWARD
    u += 0.1 * DISCOUNT * getU(utils, s, (action - 1) % 4)
    u += 0.8 * DISCOUNT * getU(utils, s, action)
    u += 0.1 * DISCOUNT * getU(utils, s, (action + 1) % 4)
    return u


utils = [FINAL.get(s, 0) for s in range(12)]
while True:
    nextUtils = utils[:]
    error = 0
    for s in range(12):
        if s == WALL or s in FINAL:
            continue
        nextUtils[s] = max([calculateU(utils, s, a) for a in range(4)])
        error = max(error, abs(nextUtils[s] - utils[s]))
    utils = nextUtils
    if error < MAX_ERROR:
        break

print("The utilities are:")
for r in range(3):
    out = "|"
    for s in range(4 * r, 4 * r + 4):
        out += " " + ("WALL" if s == WALL else "%.3f" % utils[s]).ljust(6) + " |"
    print(out)
