import json

config = {
    "rows": 7,
    "cols": 10,
    "wind": [0, 0, 0, 1, 1, 1, 2, 2, 1, 0],
    "start": "3,0",
    "goal": "3,7",
}
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}


def clamp(n, lo, hi):
    return max(lo, min(hi, n))


def reducer(key, action):
    row, col = map(int, key.split(","))
    dRow, dCol = MOVES[action]
    nextCol = clamp(col + dCol, 0, config["cols"] - 1)
    nextRow = clamp(row + dRow - config["wind"][nextCol], 0, config["rows"] - 1)
    return f"{nextRow},{nextCol}"


store = {f"{r},{c}": 0 for r in range(config["rows"]) for c in range(config["cols"])}
for tick in range(500):
    nextStore = {**store}
    for key in store:
        if key != config["goal"]:
            nextStore[key] = max(-1 + store[reducer(key, a)] for a in MOVES)
    if nextStore == store:
        break
    store = nextStore

print(json.dumps({"ticks": tick, "startValue": store[config["start"]]}))
for r in range(config["rows"]):
    print(json.dumps([store[f"{r},{c}"] for c in range(config["cols"])]))
