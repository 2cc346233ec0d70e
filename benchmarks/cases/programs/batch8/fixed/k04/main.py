rewards = [[-0.04, -0.04, -0.04, 1.0],
           [-0.04, None, -0.04, -1.0],
           [-0.04, -0.04, -0.04, -0.04]]
terminals = [(0, 3), (1, 3)]
steps = [(-1, 0), (0, -1), (1, 0), (0, 1)]
words = ["Up", "Left", "Down", "Right"]
free = [(r, c) for r in range(3) for c in range(4)
        if rewards[r][c] is not None and (r, c) not in terminals]

util = [[None if x is None else 0.0 for x in row] for row in rewards]
for r, c in terminals:
    util[r][c] = rewards[r][c]


def utility_after(r, c, a):
    nr, nc = r + steps[a][0], c + steps[a][1]
    if nr < 0 or nr > 2 or nc < 0 or nc > 3 or rewards[nr][nc] is None:
        return util[r][c]
    return util[nr][nc]


def q(r, c, a):
    return (rewards[r][c] + 0.8 * utility_after(r, c, a)
            + 0.1 * utility_after(r, c, (a + 1) % 4)
            + 0.1 * utility_after(r, c, (a + 3) % 4))


choice = {s: 3 for s in free}
unchanged = False
while not unchanged:
    for _ in range(300):
        for r, c in free:
            util[r][c] = q(r, c, choice[r, c])
    unchanged = True
    for r, c in free:
        a = max(range(4), key=lambda b: q(r, c, b))
        if q(r, c, a) > q(r, c, choice[r, c]) + 1e-9:
            choice[r, c] = a
            unchanged = False

for r, c in free:
    print(f"row {r} col {c}: U = {util[r][c]:.3f}  {words[choice[r, c]]}")
