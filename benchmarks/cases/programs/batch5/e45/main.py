# Evaluate the "always go right" policy of Figure 2.7
GAMMA = 0.9
FORBIDDEN = {(1, 1), (2, 1), (2, 2), (1, 3), (3, 3), (1, 4)}  # (x, y)
TARGET = (2, 3)
DIRECTION = {">": (1, 0), "<": (-1, 0), "^": (0, -1), "v": (0, 1), "o": (0, 0)}
POLICY = [">>>>>", ">>>>>", ">>>>>", ">>>>>", ">>>>>"]


def follow(x, y):
    dx, dy = DIRECTION[POLICY[y][x]]
    there = (x + dx, y + dy)
    if not (0 <= there[0] < 5 and 0 <= there[1] < 5):
        return (x, y), -1
    if there in FORBIDDEN:
        return there, -1
    return there, int(there == TARGET)


def display(table):
    for i in range(5):
        print(" ".join(f"{table[i, j]:6.1f}" for j in range(5)))


sv = {(x, y): 0.0 for y in range(5) for x in range(5)}
error = float("inf")
while error > 1e-6:
    error = 0
    for x, y in sv:
        there, reward = follow(x, y)
        estimate = reward + GAMMA * sv[there]
        error = max(error, abs(estimate - sv[x, y]))
        sv[x, y] = estimate

print("State values of the always-right policy")
display(sv)
