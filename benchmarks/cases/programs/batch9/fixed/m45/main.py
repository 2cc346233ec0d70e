import argparse
import numpy as np

parser = argparse.ArgumentParser()
parser.add_argument("--gamma", type=float, default=0.9)
parser.add_argument("--tol", type=float, default=1e-6)
args = parser.parse_args([])

picture = """
.....
.##..
..#..
.#*#.
.#...
""".split()
payoff = np.array([[{".": 0, "#": -10, "*": 1}[ch] for ch in row] for row in picture], float)
ACTIONS = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]


def q_of(table, here, action):
    there = (here[0] + action[0], here[1] + action[1])
    if not all(0 <= x < 5 for x in there):
        return -1 + args.gamma * table[here]
    return payoff[there] + args.gamma * table[there]


def bellman_operator(table):
    return np.reshape([max(q_of(table, s, a) for a in ACTIONS) for s in np.ndindex(5, 5)], (5, 5))


result = np.zeros((5, 5))
while np.abs((image := bellman_operator(result)) - result).max() > args.tol:
    result = image

print(f"gamma = {args.gamma}")
for row in result:
    print(", ".join(f"{x:.2f}" for x in row))
