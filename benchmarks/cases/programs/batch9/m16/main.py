import numpy as np

gamma = 0.9
# two cells, the second is the target
to_left, r_left = np.array([0, 0]), np.array([-1.0, 0.0])
to_stay, r_stay = np.array([0, 1]), np.array([0.0, 1.0])
to_right, r_right = np.array([1, 1]), np.array([1.0, -1.0])


def action_values(v):
    left = r_left + gamma * v[to_left]
    stay = r_stay + gamma * v[to_stay]
    right = r_right + gamma * v[to_right]
    return left, stay, right


v = np.zeros(2)
history = [v]
while True:
    left, stay, right = action_values(v)
    v = np.maximum(left, stay, right)
    history.append(v)
    if np.abs(history[-1] - history[-2]).max() < 1e-6:
        break

best = np.argmax(action_values(v), axis=0)
labels = ["left", "stay", "right"]
print(len(history) - 1, "iterations")
for s in range(2):
    print(f"v(s{s + 1}) = {v[s]:.3f}, action = {labels[best[s]]}")
