import numpy as np
import matplotlib.pyplot as plt

GOAL = 100
ph = 0.4

win_prob = np.zeros(GOAL + 1)
win_prob[GOAL] = 1.0


def bet_value(capital, bet):
    up = capital + bet
    down = capital - bet
    reward = 1 if up == GOAL else 0
    return ph * (reward + win_prob[up]) + (1 - ph) * win_prob[down]


def bets(capital):
    return range(1, min(capital, GOAL - capital) + 1)


curves = []
while True:
    change = 0
    for capital in range(1, GOAL):
        before = win_prob[capital]
        win_prob[capital] = max(bet_value(capital, b) for b in bets(capital))
        change = max(change, abs(before - win_prob[capital]))
    curves.append(win_prob.copy())
    if change < 1e-9:
        break

print(len(curves), "sweeps")
for capital in (1, 10, 25, 40, 50, 60, 75, 90, 99):
    stake = 1 + np.argmax(np.round([bet_value(capital, b) for b in bets(capital)], 6))
    print(f"capital {capital:2d}: value {win_prob[capital]:.4f}, stake {stake}")

for k in (0, 1, 2, len(curves) - 1):
    plt.plot(range(1, GOAL), curves[k][1:GOAL], label=f"sweep {k + 1}")
plt.legend()
plt.show()
