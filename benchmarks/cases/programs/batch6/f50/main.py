from collections import namedtuple

Step = namedtuple("Step", "state reward")
BOARD = {(0, 0): 0, (0, 1): -1, (1, 0): 0, (1, 1): 1}
ACTIONS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1), "stay": (0, 0)}
GAMMA = 0.9


def take(state, action):
    dr, dc = ACTIONS[action]
    there = (state[0] + dr, state[1] + dc)
    return Step(there, BOARD[there]) if there in BOARD else Step(state, -1)


def sweeps(limit=1000):
    table = dict.fromkeys(BOARD, 0.0)
    for k in range(1, limit):
        new = {}
        for state in BOARD:
            steps = [take(state, action) for action in ACTIONS]
            new[state] = max(st.reward + GAMMA ** k * table[st.state] for st in steps)
        yield k, new, max(abs(new[s] - table[s]) for s in BOARD)
        table = new


for k, estimate, change in sweeps():
    if change < 1e-6:
        break

print(f"done after {k} sweeps")
print({f"s{i}": round(x, 3) for i, x in enumerate(estimate.values(), 1)})
