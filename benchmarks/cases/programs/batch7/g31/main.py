"""
Assignment 2 - Dynamic Programming

Part A: evaluate the equiprobable policy
Part B: value iteration
Part C: policy iteration (ties share the probability)
"""
import numpy as np

SIDE = 4
N_STATES = SIDE * SIDE
TERMINAL = (0, N_STATES - 1)
GLYPHS = "↑↓←→"
THETA = 1e-7


def successor(state, action):
    row, col = divmod(state, SIDE)
    if action == 0:
        return state - SIDE if row > 0 else state
    if action == 1:
        return state + SIDE if row < SIDE - 1 else state
    if action == 2:
        return state - 1 if col > 0 else state
    return state + 1 if col < SIDE - 1 else state


def backups(state, est):
    return np.array([-1.0 + est[successor(state, a)] for a in range(4)])


def sweep_until_still(rule):
    """Apply `rule(state, q)` in place until nothing moves."""
    est = np.zeros(N_STATES)
    sweeps = 0
    while True:
        sweeps += 1
        worst = 0.0
        for state in range(N_STATES):
            if state in TERMINAL:
                continue
            updated = rule(state, backups(state, est))
            worst = max(worst, abs(updated - est[state]))
            est[state] = updated
        if worst < THETA:
            return est, sweeps


def evaluate(probs):
    return sweep_until_still(lambda state, q: probs[state] @ q)


def greedify(est):
    probs = np.zeros((N_STATES, 4))
    for state in range(N_STATES):
        q = backups(state, est)
        winners = np.isclose(q, q.max(), atol=1e-4)
        probs[state] = winners / winners.sum()
    return probs


def banner(text):
    print("=" * 40)
    print(text)
    print("=" * 40)


def show_values(est):
    for row in est.reshape(SIDE, SIDE):
        print("".join(f"{x:8.2f}" for x in row))


def show_policy(probs):
    for state in range(N_STATES):
        text = "".join(g for g, p in zip(GLYPHS, probs[state]) if p > 0)
        if state in TERMINAL:
            text = "T"
        print(text.rjust(8), end="\n" if state % SIDE == SIDE - 1 else "")


assert successor(5, 0) == 1
assert successor(7, 3) == 7
assert successor(12, 1) == 12

uniform = np.full((N_STATES, 4), 0.25)

banner("Part A: random policy")
est, n = evaluate(uniform)
show_values(est)
print("sweeps:", n)

banner("Part B: value iteration")
est, n = sweep_until_still(lambda state, q: q.max())
show_values(est)
print("sweeps:", n)

banner("Part C: policy iteration")
probs = uniform
rounds = 0
while True:
    rounds += 1
    est, n = evaluate(probs)
    improved = greedify(est)
    if np.allclose(improved, probs):
        break
    probs = improved
show_values(est)
print()
show_policy(probs)
print("rounds:", rounds)
