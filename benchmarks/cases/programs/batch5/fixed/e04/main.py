import numpy as np
import matplotlib.pyplot as plt

TARGET = 100
P_HEAD = 0.4

chance = np.zeros(TARGET + 1)
chance[TARGET] = 1.0


def returns_for(money):
    out = {}
    for bet in range(1, min(money, TARGET - money) + 1):
        out[bet] = P_HEAD * chance[money + bet] + (1 - P_HEAD) * chance[money - bet]
    return out


sweep = 0
while True:
    change = 0
    for money in range(1, TARGET):
        best = max(returns_for(money).values(), default=0)
        change = max(change, abs(best - chance[money]))
        chance[money] = best
    sweep += 1
    if change < 1e-10:
        break

bets = np.zeros(TARGET + 1, dtype=int)
for money in range(1, TARGET):
    options = returns_for(money)
    bets[money] = max(options, key=lambda b: round(options[b], 7), default=0)

print("sweeps:", sweep)
for money in (1, 10, 25, 40, 50, 60, 75, 90, 99):
    print(f"capital {money:2d}: win probability {chance[money]:.4f}, stake {bets[money]}")

fig, (top, bottom) = plt.subplots(2)
top.plot(chance[:TARGET])
top.set_ylabel("value estimate")
bottom.bar(range(TARGET + 1), bets)
bottom.set_xlabel("capital")
plt.show()
