"""A machine is new, worn or broken. Each week it earns 10, 6 or 0, according to its
condition at the start of the week. We can run it, service it (cost 3) or replace it (cost 12)."""
import numpy as np

conditions = ["new", "worn", "broken"]
options = ["run", "service", "replace"]
profit = np.array([10.0, 6.0, 0.0])
fee = np.array([0.0, 3.0, 12.0])
gamma = 0.95

# T[option, condition, next condition]
T = np.array([
    [[0.7, 0.3, 0.0], [0.0, 0.6, 0.4], [0.0, 0.0, 1.0]],
    [[0.9, 0.1, 0.0], [0.5, 0.4, 0.1], [0.0, 0.2, 0.8]],
    [[1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.0, 0.0]],
])
reward = profit - fee[:, None, None]

value = np.zeros(3)
while True:
    Q = (T * (reward + gamma * value)).sum(axis=2)
    new_value = Q.max(axis=0)
    if np.abs(new_value - value).max() < 1e-8:
        break
    value = new_value

for i, name in enumerate(conditions):
    print(f"{name:7s} value {value[i]:7.2f}   best: {options[Q[:, i].argmax()]}")
print("Q (options x conditions)")
print(Q.round(2))
