import numpy as np

G = 0.9
OFFSETS = [(-1, 0), (1, 0), (0, -1), (0, 1)]
NEXT = np.zeros((16, 4), dtype=int)
for s in range(16):
    for a, (di, dj) in enumerate(OFFSETS):
        NEXT[s, a] = 4 * np.clip(s // 4 + di, 0, 3) + np.clip(s % 4 + dj, 0, 3)
REWARD = (NEXT == 15).astype(float)
NEXT[15], REWARD[15] = 15, 0


def fixed_point(reduce_row):
    x = np.zeros(16)
    while True:
        y = np.empty(16)
        for s in range(16):
            y[s] = reduce_row(s, REWARD[s] + G * x[NEXT[s]])
        if np.abs(x - y).max() < 1e-7:
            return y
        x = y


def markdown(title, x):
    print(f"### {title}\n")
    print("| | c0 | c1 | c2 | c3 |")
    print("|---|---|---|---|---|")
    for i, row in enumerate(x.reshape(4, 4)):
        print(f"| r{i} | " + " | ".join(f"{e:.3f}" for e in row) + " |")
    print()


probs = np.full((16, 4), 0.25)
markdown("Random policy", fixed_point(lambda s, q: probs[s] @ q))
markdown("Value iteration", fixed_point(lambda s, q: q.max()))

while True:
    pi_values = fixed_point(lambda s, q: probs[s] @ q)
    improved = np.eye(4)[(REWARD + G * pi_values[NEXT]).argmax(axis=1)]
    if (improved == probs).all():
        break
    probs = improved
markdown("Policy iteration", pi_values)
