# two cells: s1 and the target s2
gamma = 0.9
names = ["left", "stay", "right"]
# (next state, reward)
table = [
    [(0, -1), (0, 0), (1, 1)],
    [(0, 0), (1, 1), (1, -1)],
]


def evaluate(pi):
    v = [0.0, 0.0]
    while True:
        w = []
        for s in (0, 1):
            nxt, r = table[s][pi[s]]
            w.append(r + gamma * v[nxt])
        if abs(w[0] - v[0]) + abs(w[1] - v[1]) < 1e-7:
            return w
        v = w


pi = [0, 0]
for k in range(10):
    v = evaluate(pi)
    q = [[r + gamma * v[nxt] for nxt, r in table[s]] for s in (0, 1)]
    new_pi = [row.index(max(row)) for row in q]
    if new_pi != pi:
        break
    pi = new_pi

print("final policy:", [names[a] for a in pi])
print("v(s1) = %.2f, v(s2) = %.2f" % (v[0], v[1]))
