import numpy as np

GAMMA = 0.9
LEFT, STAY, RIGHT = -1, 0, 1
pi0 = [LEFT, LEFT]


def env_step(cell, move):
    dest = cell + move
    if dest < 0 or dest > 1:
        return cell, -1
    if dest == 1:
        return dest, 1
    return dest, 0


x = np.zeros(2)
for j in range(1, 201):
    last = x.copy()
    for cell in range(2):
        dest, r = env_step(cell, pi0[cell])
        x[cell] += r + GAMMA * last[dest]
    if j <= 3:
        print(f"j={j}: {x.round(2)}")
    if np.abs(x - last).max() < 1e-6:
        break

print("...")
print(f"v_pi0 after {j} sweeps:")
print(x.round(2))
