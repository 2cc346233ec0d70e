# When should I replace the pump in my lab?  Wear level 0 (new) to 4 (worn out).
# Goal: lowest expected discounted cost.
running_cost = [0, 2, 5, 10, 25]
price = 20
p_wear = 0.3
alpha = 0.95
levels = range(5)


def keep(w, cost):
    worse = min(w + 1, 4)
    return running_cost[w] + alpha * (p_wear * cost[worse] + (1 - p_wear) * cost[w])


def replace(cost):
    return price + alpha * cost[0]


cost = [0.0] * 5
months = 0
while True:
    new_cost = [max(keep(w, cost), replace(cost)) for w in levels]
    gap = max(abs(a - b) for a, b in zip(cost, new_cost))
    cost = new_cost
    months += 1
    if gap < 1e-7:
        break

print("iterations:", months)
for w in levels:
    advice = "keep" if keep(w, cost) <= replace(cost) else "replace"
    print(f"wear {w}: expected cost {cost[w]:8.2f} -> {advice}")
