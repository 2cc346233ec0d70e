# A shop keeps up to 4 cakes. Each morning it orders, then demand is 0, 1 or 2.
CAPACITY = 4
PRICE, UNIT_COST, DELIVERY, STORAGE = 8, 3, 2, 0.5
DEMAND = {0: 0.25, 1: 0.5, 2: 0.25}
DISCOUNT = 0.9


def expected_profit(profit, stock, order):
    shelf = stock + order
    total = -UNIT_COST * order - (DELIVERY if order else 0)
    for wanted, chance in DEMAND.items():
        sold = min(shelf, wanted)
        left = shelf - sold
        total += chance * (PRICE * sold - STORAGE * left + DISCOUNT * profit[left])
    return total


def orders(stock):
    return range(CAPACITY - stock + 1)


profit = [0.0] * (CAPACITY + 1)
while True:
    revised = [max(expected_profit(profit, s, o) for o in orders(s)) for s in range(CAPACITY + 1)]
    error = max(abs(a - b) for a, b in zip(revised, profit))
    profit = revised
    if error < 1e-8:
        break

for s in range(CAPACITY + 1):
    o = max(orders(s), key=lambda o: expected_profit(profit, s, o))
    print(f"stock {s}: order {o}, long-run profit {profit[s]:.2f}")
