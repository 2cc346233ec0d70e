outcomes = {
    "young": {"wait": [(0.1, "young", 0), (0.9, "middle", 0)], "cut": [(1.0, "young", 0)]},
    "middle": {"wait": [(0.1, "young", 0), (0.9, "old", 0)], "cut": [(1.0, "young", 1)]},
    "old": {"wait": [(0.1, "young", 4), (0.9, "old", 4)], "cut": [(1.0, "young", 2)]},
}
discount = 0.9
money = {"young": 0, "middle": 0, "old": 0}
what_to_do = {}

years = 0
while True:
    years += 1
    largest_change = 0
    for stage in outcomes:
        best_so_far = None
        for option in outcomes[stage]:
            amount = 0
            for chance, next_stage, income in outcomes[stage][option]:
                amount += chance * (income + discount * money[next_stage])
            if best_so_far is None or amount > best_so_far:
                best_so_far = amount
                what_to_do[stage] = option
        largest_change = max(largest_change, abs(best_so_far - money[stage]))
        money[stage] = best_so_far
    if largest_change < 0.000001:
        break

print("Done after {} iterations.".format(years))
for stage in money:
    print("The {} forest is worth {:.3f} and we should {}.".format(stage, money[stage], what_to_do[stage]))
