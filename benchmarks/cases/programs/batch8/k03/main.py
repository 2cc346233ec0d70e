gamma = 0.9
states = ["s1", "s2"]
actions = ["left", "stay", "right"]
table = {
    ("s1", "left"): ("s1", -1), ("s1", "stay"): ("s1", 0), ("s1", "right"): ("s2", 1),
    ("s2", "left"): ("s1", 0), ("s2", "stay"): ("s2", 1), ("s2", "right"): ("s2", -1),
}

pi = {"s1": "left", "s2": "left"}
for k in range(10):
    # policy evaluation
    v = {"s1": 0.0, "s2": 0.0}
    for j in range(200):
        prev = dict(v)
        for s in states:
            s_next, r = table[s, pi[s]]
            v[s] = r + gamma * prev[s_next]
    print(f"pi_{k} = {pi}")
    print(f"  v(s1) = {v['s1']:.2f}, v(s2) = {v['s2']:.2f}")

    # policy improvement
    changed = False
    for s in states:
        best_a, best_q = None, float("-inf")
        for a in actions:
            s_next, r = table[s, a]
            q = r + gamma * v[s_next]
            if q > best_q:
                best_a = a
        if best_a != pi[s]:
            pi[s] = best_a
            changed = True
    if not changed:
        break
print("optimal policy:", pi)
