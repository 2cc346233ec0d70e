import numpy as np

N = 4
GAMMA = 0.9
ACTIONS = [(-1, 0), (1, 0), (0, -1), (0, 1)]
ARROWS = ["↑", "→", "↓", "←"]


def action_values(table, r, c):
    """Return the four one-step returns from (r, c)."""
    result = []
    for dr, dc in ACTIONS:
        nr, nc = r + dr, c + dc
        if nr not in range(N) or nc not in range(N):
            nr, nc = r, c
        reward = 1.0 if (nr, nc) == (N - 1, N - 1) else 0.0
        result.append(reward + GAMMA * table[nr, nc])
    return result


def value_iteration(theta=1e-6):
    """Sweep in place until nothing moves."""
    table = np.zeros((N, N))
    while True:
        delta = 0.0
        for r in range(N):
            for c in range(N):
                if (r, c) == (N - 1, N - 1):
                    continue
                old = table[r, c]
                table[r, c] = max(action_values(table, r, c))
                delta = max(delta, abs(old - table[r, c]))
        if delta < theta:
            return table


def show_policy(table):
    """Print the greedy move of each cell."""
    for r in range(N):
        marks = [ARROWS[np.argmax(action_values(table, r, c))] for c in range(N)]
        if r == N - 1:
            marks[-1] = "G"
        print("  ".join(marks))


table = value_iteration()
print("V* =")
print(table.round(3))
print("pi* =")
show_policy(table)
