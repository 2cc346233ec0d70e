# Table 4.1 typed in by hand. a1 up, a2 right, a3 down, a4 left, a5 stay
S = ["s1", "s2", "s3", "s4"]
reward = {
    "s1": [-1, -1, 0, -1, 0],
    "s2": [-1, -1, 1, 0, -1],
    "s3": [0, 1, -1, -1, 0],
    "s4": [-1, -1, -1, 0, 1],
}
goes_to = {
    "s1": ["s1", "s2", "s3", "s1", "s1"],
    "s2": ["s2", "s2", "s1", "s4", "s2"],
    "s3": ["s1", "s4", "s3", "s3", "s3"],
    "s4": ["s2", "s4", "s4", "s3", "s4"],
}
gamma = 0.9

v = {s: 0 for s in S}
for k in range(200):
    q = {}
    for s in S:
        q[s] = [reward[s][a] + gamma * v[goes_to[s][a]] for a in range(5)]
    for s in S:
        v[s] = max(q[s])

print("q-table    a1     a2     a3     a4     a5")
for s in S:
    print(s, "   ", " ".join("%6.2f" % x for x in q[s]))
print()
for s in S:
    print("v*(%s) = %.2f   best: a%d" % (s, v[s], q[s].index(v[s]) + 1))
