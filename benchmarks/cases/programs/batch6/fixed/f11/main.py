# Zhao, the two-cell example in section 4.2
gamma = 0.9
table = {
    "s1": {"left": ("s1", -1), "stay": ("s1", 0), "right": ("s2", 1)},
    "s2": {"left": ("s1", 0), "stay": ("s2", 1), "right": ("s2", -1)},
}
pi = {"s1": "left", "s2": "left"}
v = {"s1": 0.0, "s2": 0.0}


def q(s, a):
    s_next, r = table[s][a]
    return r + gamma * v[s_next]


k = 0
while True:
    for j in range(200):
        v = {s: q(s, pi[s]) for s in table}

    old_pi = dict(pi)
    for s in table:
        pi[s] = max(table[s], key=lambda a: q(s, a))
    k += 1
    print("finished iteration", k)
    if old_pi == pi:
        break

print("Optimal solution")
for s in table:
    print(f"  v({s}) = {v[s]:.2f}   action: {pi[s]}")
