# Exercise 4.9 -- gambler with p_h = 0.25
import matplotlib.pyplot as plt
import numpy as np

p_h = 0.25


def returns(win, s):
    bets = np.arange(1, min(s, 100 - s) + 1)
    return p_h * (win[s + bets] + (s + bets == 100)) + (1 - p_h) * win[s - bets]


win = np.zeros(101)
curves = []
for sweep in range(1000):
    curves.append(win.copy())
    for s in range(1, 100):
        win[s] = returns(win, s).max()
    if np.abs(win - curves[-1]).max() < 1e-12:
        break

stake = [1 + int(np.argmax(np.round(returns(win, s), 9))) for s in range(1, 100)]

print("p_h =", p_h, " sweeps =", sweep + 1)
print({s: round(float(win[s]), 5) for s in (1, 10, 25, 40, 50, 60, 75, 90, 99)})
print("stakes for capital 1..99:", stake)

plt.subplot(211)
for n in (1, 2, 3):
    plt.plot(curves[n][:100], label=f"sweep {n}")
plt.plot(win[:100], "k", label="final")
plt.legend()
plt.subplot(212)
plt.bar(range(1, 100), stake)
plt.xlabel("Capital")
plt.show()
