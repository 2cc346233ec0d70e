GAMMA = 0.9

# (state, action) -> (next state, reward)
MODEL = {
    ("s1", "left"): ("s1", -1),
    ("s1", "stay"): ("s1", 0),
    ("s1", "right"): ("s2", 1),
    ("s2", "left"): ("s1", 0),
    ("s2", "stay"): ("s2", 1),
    ("s2", "right"): ("s2", -1),
}
STATES = ["s1", "s2"]
ACTIONS = ["left", "stay", "right"]


def q(est, s, a):
    nxt, r = MODEL[(s, a)]
    return r + GAMMA * est[nxt]


def evaluate(pi):
    est = {s: 0.0 for s in STATES}
    while True:
        new = {s: q(est, s, pi[s]) for s in STATES}
        if max(abs(new[s] - est[s]) for s in STATES) < 1e-7:
            return new
        est = new


pi = {"s1": "left", "s2": "left"}
while True:
    est = evaluate(pi)
    old_pi = pi
    for s in STATES:
        pi[s] = max(ACTIONS, key=lambda a: q(est, s, a))
    if old_pi == pi:
        break

print("Optimal policy:", pi)
print("Optimal values:", {s: round(x, 2) for s, x in est.items()})
