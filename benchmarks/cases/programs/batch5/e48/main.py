import numpy as np

#  0  1  2  3
#  4  #  5  6
#  7  8  9 10
# columns: up, left, down, right
nb = [[0, 0, 4, 1], [1, 0, 1, 2], [2, 1, 5, 3], None,
      [0, 4, 7, 4], [2, 5, 9, 6], None,
      [4, 7, 7, 8], [8, 7, 8, 9], [5, 8, 9, 10], [6, 9, 10, 10]]
exit_pay = {3: 1, 6: -1}
words = ["up", "left", "down", "right"]


def calc_q(s, a, val):
    if s in exit_pay:
        return exit_pay[s]
    return 0.9 * (0.8 * val[nb[s][a]] + 0.1 * val[nb[s][(a + 1) % 4]] + 0.1 * val[nb[s][a - 1]])


def evaluation(pol):
    val = np.zeros(11)
    for _ in range(200):
        for s in range(11):
            val[s] = calc_q(s, pol[s], val)
    return val


def improvement(val):
    pol = [0] * 11
    for s in range(11):
        best_q = -np.inf
        for a in range(4):
            q = calc_q(s, a, val)
            if q > best_q:
                pol[s] = a
    return pol


pol = [0] * 11
for rnd in range(20):
    val = evaluation(pol)
    new_pol = improvement(val)
    if new_pol == pol:
        break
    pol = new_pol

print("rounds needed:", rnd + 1)
for s in range(11):
    print("state", s, "value", "%.2f" % val[s], "action", "exit" if s in exit_pay else words[pol[s]])
