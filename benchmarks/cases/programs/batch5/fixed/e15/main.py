import numpy as np

WORLD_SIZE = 5
A_POS, A_PRIME_POS = [0, 1], [4, 1]
B_POS, B_PRIME_POS = [0, 3], [2, 3]
DISCOUNT = 0.9
ACTIONS = [np.array([0, -1]), np.array([-1, 0]), np.array([0, 1]), np.array([1, 0])]


def step(state, action):
    if state == A_POS:
        return A_PRIME_POS, 10
    if state == B_POS:
        return B_PRIME_POS, 5
    x, y = (np.array(state) + action).tolist()
    if x < 0 or x >= WORLD_SIZE or y < 0 or y >= WORLD_SIZE:
        return state, -1.0
    return [x, y], 0


world = np.full((WORLD_SIZE, WORLD_SIZE), 0.0)
while True:
    new_world = np.zeros_like(world)
    for i in range(WORLD_SIZE):
        for j in range(WORLD_SIZE):
            candidates = []
            for action in ACTIONS:
                (ni, nj), reward = step([i, j], action)
                candidates.append(reward + DISCOUNT * world[ni, nj])
            new_world[i, j] = np.max(candidates)
    finished = np.sum(np.abs(new_world - world)) < 1e-4
    world = new_world
    if finished:
        break

print("Optimal state-value function")
print(np.round(world, decimals=1))
