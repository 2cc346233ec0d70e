import numpy as np

ROWS, COLS = 4, 12
START, FINISH = 36, 47
CLIFF = range(37, 47)


def env_step(s, a):
    r, c = divmod(s, COLS)
    if a == 0:
        r = max(r - 1, 0)
    elif a == 1:
        c = min(c + 1, COLS - 1)
    elif a == 2:
        r = min(r + 1, ROWS - 1)
    else:
        c = max(c - 1, 0)
    s2 = r * COLS + c
    if s2 in CLIFF:
        return START, -100
    return s2, -1


qtab = np.zeros((ROWS * COLS, 4))
for epoch in range(200):
    last = qtab.copy()
    for s in range(ROWS * COLS):
        if s == FINISH:
            continue
        for a in range(4):
            s2, r = env_step(s, a)
            qtab[s, a] = r + last[s2, a]
    if np.abs(qtab - last).max() < 1e-4:
        break

print("max_a Q(s,a):")
for row in qtab.max(axis=1).reshape(ROWS, COLS):
    print("".join(f"{x:6.0f}" for x in row))
print("greedy actions:")
for row in qtab.argmax(axis=1).reshape(ROWS, COLS):
    print(" ".join("^>v<"[a] for a in row))
