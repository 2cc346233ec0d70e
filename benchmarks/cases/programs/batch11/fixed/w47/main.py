# Zhao fig 2.7: how bad is "always go right"?
world = ["ooooo",
         "oxxoo",
         "ooxoo",
         "oxTxo",
         "oxooo"]
g = 0.9


def go_right(i, j):
    if j == 4:
        return i, j, -1
    kind = world[i][j + 1]
    if kind == "x":
        return i, j + 1, -1
    if kind == "T":
        return i, j + 1, 1
    return i, j + 1, 0


vals = [[0] * 5 for _ in range(5)]
n = 0
while True:
    nv = [[0] * 5 for _ in range(5)]
    for i in range(5):
        for j in range(5):
            a, b, r = go_right(i, j)
            nv[i][j] = r + g * vals[a][b]
    diff = max(abs(nv[i][j] - vals[i][j]) for i in range(5) for j in range(5))
    vals = nv
    n += 1
    if diff < 1e-4:
        break

print("always right,", n, "iterations")
for row in vals:
    print([round(x, 1) for x in row])
