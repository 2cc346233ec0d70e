"""Project: a kiosk orders cakes each morning. The fridge holds 5; unsold cakes keep."""
import numpy as np

CAPACITY = 5
PRICE, COST, DELIVERY, STORAGE = 6.0, 2.0, 3.0, 0.5
DEMAND = {0: 0.1, 1: 0.3, 2: 0.4, 3: 0.2}
GAMMA = 0.9


def order_value(stock, order, future):
    total = -(COST * order + (DELIVERY if order > 0 else 0))
    shelf = stock + order
    for wanted, chance in DEMAND.items():
        sold = min(wanted, shelf)
        left = shelf - wanted
        total += chance * (PRICE * sold - STORAGE * left + GAMMA * future[left])
    return total


future = np.zeros(CAPACITY + 1)
orders = np.zeros(CAPACITY + 1, dtype=int)
for n in range(2000):
    now = np.empty_like(future)
    for stock in range(CAPACITY + 1):
        q = [order_value(stock, order, future) for order in range(CAPACITY - stock + 1)]
        now[stock] = max(q)
        orders[stock] = np.argmax(q)
    done = np.abs(now - future).max() < 1e-8
    future = now
    if done:
        break

print("stock | order | value")
for stock in range(CAPACITY + 1):
    print(f"{stock:5d} | {orders[stock]:5d} | {future[stock]:.2f}")
