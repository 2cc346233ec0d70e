import numpy as np
import matplotlib
matplotlib.use("Agg")
import matplotlib.pyplot as plt

p_head = 0.4
chance = np.zeros(101)
chance[100] = 1.0


def returns(capital):
    stakes = np.arange(1, min(capital, 100 - capital) + 1)
    return stakes, p_head * chance[capital + stakes] + (1 - p_head) * chance[capital - stakes]


delta = 1
while delta > 1e-12:
    snapshot = chance.copy()
    for capital in range(1, 100):
        chance[capital] = returns(capital)[1].max()
    delta = np.abs(chance - snapshot).max()

bet = np.zeros(101, dtype=int)
for capital in range(1, 100):
    stakes, gains = returns(capital)
    bet[capital] = np.argmax(gains.round(8))

fig, (top, bottom) = plt.subplots(2)
top.plot(chance)
bottom.bar(range(101), bet)
plt.close(fig)
print("capital  value   stake")
for capital in (1, 10, 12, 25, 40, 50, 60, 75, 90, 99):
    print(f"{capital:7d}  {chance[capital]:.4f}  {bet[capital]:3d}")
