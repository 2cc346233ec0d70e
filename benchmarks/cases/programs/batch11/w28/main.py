"""When should I replace the office printer? Wear goes from 0 (new) to 4 (broken)."""
import numpy as np

income = [10, 9, 7, 4, 0]
P_WEAR = 0.3
PRICE = 15
DISCOUNT = 0.95


def keep(level, worth):
    worse = min(level + 1, 4)
    return income[level] + DISCOUNT * (P_WEAR * worth[worse] + (1 - P_WEAR) * worth[level])


def replace(worth):
    return -PRICE + DISCOUNT * worth[0]


worth = np.zeros(5)
months = 0
while True:
    months += 1
    ahead = np.array([max(keep(w, worth), replace(worth)) for w in range(5)])
    close = np.max(np.abs(ahead - worth)) < 1e-7
    worth = ahead
    if close:
        break

print("iterations:", months)
for w in range(5):
    verdict = "keep" if keep(w, worth) >= replace(worth) else "replace"
    print(f"wear {w}: {worth[w]:8.2f}  {verdict}")
