import matplotlib.pyplot as plt
import numpy as np

GOAL = 100
P_H = 0.4


def returns(val, s):
    out = {}
    for a in range(1, min(s, GOAL - s) + 1):
        heads = 1.0 if s + a == GOAL else val[s + a]
        out[a] = P_H * heads + (1 - P_H) * val[s - a]
    return out


val = np.zeros(GOAL + 1)
while True:
    nxt = np.zeros(GOAL + 1)
    for s in range(1, GOAL):
        nxt[s] = max(returns(val, s).values())
    finished = np.abs(nxt - val).max() < 1e-12
    val = nxt
    if finished:
        break

# many stakes tie; I take the boldest
bold = []
for s in range(1, GOAL):
    ret = returns(val, s)
    bold.append(max(a for a in ret if ret[a] > val[s] - 1e-9))

print("stake for capital 1..99:")
print(bold)

plt.subplot(211)
plt.plot(range(1, GOAL), val[1:GOAL])
plt.ylabel("value")
plt.subplot(212)
plt.step(range(1, GOAL), bold)
plt.xlabel("capital")
plt.show()
