import mdp

GAMMA = 0.9


def qvalue(est, s, a):
    return sum(p * (r + GAMMA * est[t]) for t, p, r in mdp.transitions(s, a))


est = {s: 0.0 for s in mdp.STATES + [mdp.END]}
rule = {s: mdp.actions(s)[-1] for s in mdp.STATES}
while True:
    start = dict(est)
    for _ in range(5):
        est.update({s: qvalue(est, s, rule[s]) for s in mdp.STATES})
    old_rule = rule
    rule = {s: max(mdp.actions(s), key=lambda a: qvalue(est, s, a)) for s in mdp.STATES}
    if rule == old_rule and max(abs(est[s] - start[s]) for s in est) < 1e-8:
        break

for s in mdp.STATES:
    print(s, "%.2f" % est[s], rule[s])
