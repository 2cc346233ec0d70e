import numpy as np

N = 4
GOAL = 15
gamma = 0.9
theta = 1e-4


def next_state(s, a):
    if a == "up" and s >= N:
        return s - N
    if a == "down" and s < N * (N - 1):
        return s + N
    if a == "left" and s % N != 0:
        return s - 1
    if a == "right" and s % N != N - 1:
        return s + 1
    return s


state_values = np.array([0.0] * (N * N))
k = 0
while True:
    updated = np.copy(state_values)
    for s in range(N * N):
        if s == GOAL:
            continue
        options = []
        for a in ["up", "down", "left", "right"]:
            s2 = next_state(s, a)
            r = 1 if s2 == GOAL else 0
            options.append(r + gamma * state_values[s2])
        updated[s] = max(options)
    delta = np.max(np.abs(updated - state_values))
    state_values = updated
    k += 1
    print("Iteration", k)
    print(np.round(state_values.reshape(N, N), 3))
    if delta < theta:
        break
print("Converged!")
