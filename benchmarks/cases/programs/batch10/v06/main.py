# Exercise 4.9 with p_h = 0.25
import matplotlib
matplotlib.use("Agg")
import matplotlib.pyplot as plt
import numpy as np

P_HEADS = 0.25
TARGET = 100

win_prob = np.zeros(TARGET + 1)


def returns(capital):
    out = []
    for bet in range(1, min(capital, TARGET - capital) + 1):
        prize = 1 if capital + bet == TARGET else 0
        out.append(P_HEADS * (prize + win_prob[capital + bet]) + (1 - P_HEADS) * win_prob[capital - bet])
    return np.array(out)


history = []
delta = 1
while delta > 1e-12:
    delta = 0
    for capital in range(TARGET - 1, 0, -1):
        before = win_prob[capital]
        win_prob[capital] = returns(capital).max()
        delta = max(delta, abs(before - win_prob[capital]))
    history.append(win_prob.copy())

bets = [0] + [1 + int(np.argmax(np.round(returns(c), 9))) for c in range(1, TARGET)] + [0]

fig, (top, bottom) = plt.subplots(2, 1)
for h in history[:3] + history[-1:]:
    top.plot(range(1, TARGET), h[1:-1])
top.set_ylabel("value")
bottom.bar(range(TARGET + 1), bets)
bottom.set_xlabel("capital")
fig.savefig("gambler.png")

print("sweeps:", len(history))
for c in (10, 20, 25, 40, 50, 60, 75, 90, 99):
    print(f"capital {c:3d}: value {win_prob[c]:.4f}, stake {bets[c]}")
