"""A kiosk holds at most 4 cakes. Each morning it orders some (2 each), then 0-3 customers come
(binomial, p = 0.5). A sold cake earns 5, unmet demand is lost, a left-over cake costs 0.5."""
from scipy.stats import binom

CAP, PRICE, COST, HOLD, GAMMA = 4, 5, 2, 0.5, 0.9
demand = {d: float(binom.pmf(d, 3, 0.5)) for d in range(4)}


def order_value(stock, order, value):
    shelf = stock + order
    total = -COST * order
    for d, p in demand.items():
        sold = min(d, shelf)
        left = max(shelf - d, 0)
        total += p * (PRICE * sold - HOLD * left + GAMMA * value[left])
    return total


value = [0.0] * (CAP + 1)
while True:
    new = [max(order_value(s, o, value) for o in range(CAP - s + 1)) for s in range(CAP + 1)]
    gap = max(abs(a - b) for a, b in zip(new, value))
    value = new
    if gap < 1e-8:
        break

print("stock  order  value")
for s in range(CAP + 1):
    o = max(range(CAP - s + 1), key=lambda o: order_value(s, o, value))
    print(f"{s:5}  {o:5}  {value[s]:6.2f}")
