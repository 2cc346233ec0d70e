import numpy as np
from world import Gridworld

env = Gridworld()
GAMMA = 0.9


def run(combine):
    table = np.zeros((env.size, env.size))
    while True:
        new_table = np.empty_like(table)
        for cell in env.cells():
            backups = []
            for move in env.moves:
                landing, reward = env.step(cell, move)
                backups.append(reward + GAMMA * table[landing])
            new_table[cell] = combine(backups)
        if np.abs(new_table - table).sum() < 1e-5:
            return new_table
        table = new_table


print("Random policy (Figure 3.2)")
print(np.round(run(np.mean), 1))
best = run(np.max)
print("Optimal (Figure 3.5)")
print(np.round(best, 1))
