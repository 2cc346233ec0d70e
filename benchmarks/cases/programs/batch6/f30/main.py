HEADS = 0.4
TARGET = 100
P = [0.0] * (TARGET + 1)


def expected(money, stake):
    bonus = 1 if money + stake == TARGET else 0
    return HEADS * (bonus + P[money + stake]) + (1 - HEADS) * P[money - stake]


def best_of(money):
    best, best_stake = 0.0, 0
    limit = min(money, TARGET - money)
    for stake in range(1, limit):
        e = expected(money, stake)
        if e > best + 1e-12:
            best, best_stake = e, stake
    return best, best_stake


count = 0
delta = 1
while delta > 1e-10:
    delta = 0
    for money in range(1, TARGET):
        value = best_of(money)[0]
        delta = max(delta, abs(value - P[money]))
        P[money] = value
    count += 1

print("Sweeps needed:", count)
print("Probability of winning, capital 0..99")
for start in range(0, TARGET, 10):
    print(" ".join("%.3f" % x for x in P[start:start + 10]))
