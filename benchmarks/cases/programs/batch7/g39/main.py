import random
from collections import namedtuple

Branch = namedtuple("Branch", "chance to cash")
AGES = ("young", "middle", "old")
FIRE, RATE = 0.1, 0.9


def branches(age, order):
    i = AGES.index(age)
    if order == "cut":
        return [Branch(1.0, "young", i)]
    cash = 4 if age == "old" else 0
    return [Branch(FIRE, "young", cash), Branch(1 - FIRE, AGES[min(i + 1, 2)], cash)]


def expected(age, order):
    return sum(b.chance * (b.cash + RATE * npv[b.to]) for b in branches(age, order))


random.seed(7)
orders = {age: random.choice(["cut", "wait"]) for age in AGES}
npv = {age: random.uniform(0, 10) for age in AGES}

seen = []
while orders not in seen:
    seen.append(orders)
    drift = 1
    while drift > 1e-7:
        drift = 0
        for age in reversed(AGES):
            fresh = expected(age, orders[age])
            drift += abs(fresh - npv[age])
            npv[age] = fresh
    orders = {age: max(("wait", "cut"), key=lambda o: expected(age, o)) for age in AGES}

print("Policies tried:", len(seen))
print()
print("| age | action | value |")
print("|-----|--------|-------|")
for age in AGES:
    print(f"| {age} | {orders[age]} | {npv[age]:.3f} |")
