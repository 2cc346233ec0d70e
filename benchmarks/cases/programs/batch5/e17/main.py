# Exercise 4.9: gambler's problem with p_h = 0.25
ph = 0.25
est = [0.0 for _ in range(101)]


def gain(s, a):
    win = 1.0 if s + a == 100 else est[s + a]
    return ph * win + (1 - ph) * est[s - a]


def stakes(s):
    return range(1, min(s, 100 - s) + 1)


done = False
while not done:
    done = True
    for s in range(99, 0, -1):
        top = max(gain(s, a) for a in stakes(s))
        if abs(top - est[s]) > 1e-12:
            done = False
        est[s] = top

plan = {}
for s in range(1, 100):
    plan[s] = min(a for a in stakes(s) if gain(s, a) > est[s] - 1e-9)

print("p_h =", ph)
print("values")
for lo in range(0, 100, 10):
    print("%2d-%2d:" % (lo, lo + 9), " ".join("%.4f" % est[s] for s in range(lo, lo + 10)))
print("stakes for capital 1..99")
print(list(plan.values()))
