# My own toy problem: job hunting. Each week I get one offer and either
# take it (and keep that pay for ever) or wait on benefits.
offers = {"none": 0, "junior": 4, "mid": 6, "senior": 10}
odds = {"none": 0.4, "junior": 0.3, "mid": 0.2, "senior": 0.1}
BENEFIT = 2
PATIENCE = 0.9


def accept(offer):
    return offers[offer] / (1 - PATIENCE)


def wait(outlook):
    return BENEFIT + PATIENCE * sum(odds[o] * outlook[o] for o in offers)


def solve():
    outlook = {o: 0.0 for o in offers}
    while True:
        updated = {o: max(accept(o), wait(outlook)) for o in offers}
        if all(abs(updated[o] - outlook[o]) < 1e-8 for o in offers):
            return updated
        outlook = updated


outlook = solve()
print("offer     value   decision")
print("-" * 26)
for o in offers:
    decision = "accept" if accept(o) >= wait(outlook) else "wait"
    print(f"{o:<8}{outlook[o]:7.2f}   {decision}")
