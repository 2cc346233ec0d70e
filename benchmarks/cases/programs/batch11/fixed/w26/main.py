# Gambler's problem (example 4.3)
ph = 0.4
TARGET = 100

chance = [0.0] * (TARGET + 1)
chance[TARGET] = 1.0


def stakes(capital):
    return range(1, min(capital, TARGET - capital) + 1)


def bet(capital, stake):
    return ph * chance[capital + stake] + (1 - ph) * chance[capital - stake]


sweeps = 0
while True:
    d = 0
    for capital in range(1, TARGET):
        top = 0
        for stake in stakes(capital):
            top = max(top, bet(capital, stake))
        d = max(d, abs(top - chance[capital]))
        chance[capital] = top
    sweeps += 1
    if d < 1e-10:
        break

print("sweeps needed:", sweeps)
print("capital  P(win)")
for capital in (1, 10, 20, 25, 30, 40, 50, 60, 70, 75, 80, 90, 99):
    print(f"{capital:7d}  {chance[capital]:.4f}")
