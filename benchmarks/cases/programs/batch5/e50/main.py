ACTIONS = {"U": -4, "D": 4, "L": -1, "R": 1}


def is_terminal(s):
    return s == 0 or s == 16


def successor(s, a):
    blocked = {"U": s < 4, "D": s > 11, "L": s % 4 == 0, "R": s % 4 == 3}
    return s if blocked[a] else s + ACTIONS[a]


def evaluate(allowed):
    table = {s: 0.0 for s in range(16)}
    while True:
        moved = 0
        for s in allowed:
            mean = sum(-1 + table[successor(s, a)] for a in allowed[s]) / len(allowed[s])
            moved = max(moved, abs(mean - table[s]))
            table[s] = mean
        if moved < 1e-6:
            return table


def greedy(table, s):
    top = max(table[successor(s, a)] for a in ACTIONS)
    return "".join(a for a in ACTIONS if table[successor(s, a)] > top - 1e-3)


allowed = {s: "UDLR" for s in range(16) if not is_terminal(s)}
for number in range(1, 20):
    table = evaluate(allowed)
    print("== policy", number, "==")
    for r in range(0, 16, 4):
        numbers = "".join("%7.1f" % table[s] for s in range(r, r + 4))
        letters = "".join(allowed.get(s, "*").rjust(6) for s in range(r, r + 4))
        print(numbers, "   ", letters)
    update = {s: greedy(table, s) for s in allowed}
    if update == allowed:
        break
    allowed = update
