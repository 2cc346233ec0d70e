import numpy as np

np.random.seed(42)
lake = np.array([list("SFFF"), list("FHFH"), list("FFFH"), list("HFFG")])
over = (lake == "H") | (lake == "G")
gamma, theta = 0.99, 1e-8
heading = {0: (0, -1), 1: (1, 0), 2: (0, 1), 3: (-1, 0)}

# "initialize V(s) arbitrarily"
guess = np.random.rand(4, 4)
guess[over] = 0


def expected_return(i, j, a):
    g = 0
    for real in [(a + 3) % 4, a, (a + 1) % 4]:
        y = min(3, max(0, i + heading[real][0]))
        x = min(3, max(0, j + heading[real][1]))
        reward = 1 if lake[y, x] == "G" else 0
        g += (reward + gamma * guess[y, x]) / 3
    return g


loops = 0
while True:
    Delta = 0
    for i in range(4):
        for j in range(4):
            if over[i, j]:
                continue
            v = guess[i, j]
            guess[i, j] = max(expected_return(i, j, a) for a in heading)
            Delta = max(Delta, abs(v - guess[i, j]))
    loops += 1
    if Delta < theta:
        break

print("loops", loops)
for i in range(4):
    print("  ".join(f"{lake[i, j]}:{guess[i, j]:.3f}" for j in range(4)))
