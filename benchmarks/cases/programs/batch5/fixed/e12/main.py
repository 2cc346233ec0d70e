model = {
    ("s1", "left"): ("s1", -1),
    ("s1", "stay"): ("s1", 0),
    ("s1", "right"): ("s2", 1),
    ("s2", "left"): ("s1", 0),
    ("s2", "stay"): ("s2", 1),
    ("s2", "right"): ("s2", -1),
}
states = ["s1", "s2"]
acts = ["left", "stay", "right"]
g = 0.9


def q(s, a, v):
    s2, r = model[s, a]
    return r + g * v[s2]


def evaluate(rule):
    v = {"s1": 0.0, "s2": 0.0}
    while True:
        w = {s: q(s, rule[s], v) for s in states}
        d = max(abs(w[s] - v[s]) for s in states)
        v = w
        if d < 1e-6:
            return v


rule = {"s1": "left", "s2": "left"}
k = 0
while True:
    v = evaluate(rule)
    print(f"pi_{k}: {rule}")
    print(f"   v(s1) = {v['s1']:.2f}, v(s2) = {v['s2']:.2f}")
    better = {s: max(acts, key=lambda a: q(s, a, v)) for s in states}
    if better == rule:
        break
    rule = better
    k += 1
print("policy is stable")
