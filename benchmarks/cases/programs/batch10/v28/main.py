import random

rng = random.Random(7)

wind = dict(enumerate([0, 0, 0, 1, 1, 1, 2, 2, 1, 0]))
cells = [(r, c) for r in range(7) for c in range(10)]
goal = (3, 7)
kicks = [(1, 0), (-1, 0), (0, 1), (0, -1)]


def clamp(x, hi):
    return max(0, min(hi, x))


def successors(cell):
    r, c = cell
    for dr, dc in kicks:
        yield clamp(r + dr - wind[c], 6), clamp(c + dc, 9)


guess = {cell: -10 * rng.random() for cell in cells}
guess[goal] = 0.0
todo = [cell for cell in cells if cell != goal]

epoch = 0
while True:
    epoch += 1
    rng.shuffle(todo)
    total = 0.0
    for cell in todo:
        new = max(guess[n] for n in successors(cell)) - 1
        total += abs(new - guess[cell])
        guess[cell] = new
    print(f"[epoch {epoch:02d}] total change = {total:.3f}")
    if total < 1e-9:
        break

print()
for r in range(7):
    print(*(f"{guess[r, c]:4.0f}" for c in range(10)))
print("wind:", *wind.values())
