# Machine replacement. Wear level 0 (new) to 4 (broken). Minimise discounted cost.
import numpy as np

RUN_COST = [0, 1, 3, 6, 15]
NEW_MACHINE = 10
P_WEAR = 0.3      # chance that a kept machine gets one level worse; a broken one stays broken
ALPHA = 0.95
LEVELS = len(RUN_COST)


def keep(cost, w):
    worse = min(w + 1, LEVELS - 1)
    return RUN_COST[w] + ALPHA * (P_WEAR * cost[worse] + (1 - P_WEAR) * cost[w])


def replace(cost):
    return NEW_MACHINE + ALPHA * cost[0]


cost = np.zeros(LEVELS)
n = 0
while True:
    n += 1
    updated = np.array([min(keep(cost, w), replace(cost)) for w in range(LEVELS)])
    done = np.abs(updated - cost).max() < 1e-8
    cost = updated
    if done:
        break

print("iterations:", n)
print("wear   cost   decision")
for w in range(LEVELS):
    decision = "keep" if keep(cost, w) <= replace(cost) else "replace"
    print(f"{w:4d} {cost[w]:7.2f}  {decision}")
