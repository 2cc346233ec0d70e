import copy

SETTINGS = {"size": 5, "discount": 0.9, "tolerance": 1e-6}
PORTALS = {
    (0, 1): {"to": (4, 1), "reward": 10},
    (0, 3): {"to": (2, 3), "reward": 5},
}
OFFSETS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def handleMove(pos, offset):
    if pos in PORTALS:
        return PORTALS[pos]
    to = (pos[0] + offset[0], pos[1] + offset[1])
    if all(0 <= n < SETTINGS["size"] for n in to):
        return {"to": to, "reward": 0}
    return {"to": pos, "reward": 1}


def render(grid):
    print("| row | " + " | ".join(f"c{c}" for c in range(5)) + " |")
    print("|---" * 6 + "|")
    for r, row in enumerate(grid):
        print(f"| r{r} | " + " | ".join(f"{x:.1f}" for x in row) + " |")


grid = [[0.0] * 5 for _ in range(5)]
while True:
    prev = copy.copy(grid)
    for r in range(5):
        for c in range(5):
            responses = [handleMove((r, c), o) for o in OFFSETS]
            grid[r][c] = sum(
                res["reward"] + SETTINGS["discount"] * prev[res["to"][0]][res["to"][1]]
                for res in responses
            ) / len(responses)
    diff = max(abs(grid[r][c] - prev[r][c]) for r in range(5) for c in range(5))
    if diff < SETTINGS["tolerance"]:
        break

render(grid)
