MAP = """\
...+
.#.-
...."""

kind = {(r, c): ch for r, line in enumerate(MAP.split("\n")) for c, ch in enumerate(line)}
book = {p: 0.0 for p in kind if kind[p] != "#"}
TURNS = {"U": "ULR", "D": "DLR", "L": "LUD", "R": "RUD"}
SHIFT = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def result(p, m):
    t = (p[0] + SHIFT[m][0], p[1] + SHIFT[m][1])
    if t not in book:
        return p
    return t


def action_value(p, a):
    total = 0
    for m, chance in zip(TURNS[a], (0.8, 0.1, 0.1)):
        total += chance * 0.9 * book[result(p, m)]
    return total


while True:
    shift = 0
    for p in book:
        if kind[p] == "+":
            x = 1.0
        elif kind[p] == "-":
            x = -1.0
        else:
            x = max(action_value(p, a) for a in TURNS)
        shift = max(shift, abs(x - book[p]))
        book[p] = x
    if shift < 1e-6:
        break

for p in sorted(book):
    print(p, "->", round(book[p], 2))
