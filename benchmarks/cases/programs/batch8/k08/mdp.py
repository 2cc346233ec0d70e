END = "END"
STATES = [(r, c) for r in range(3) for c in range(4) if (r, c) != (1, 1)]
PAYOUT = {(0, 3): 1.0, (1, 3): -1.0}
RING = ["up", "right", "down", "left"]
DELTA = dict(zip(RING, [(-1, 0), (0, 1), (1, 0), (0, -1)]))


def actions(s):
    return ["exit"] if s in PAYOUT else RING


def transitions(s, a):
    if a == "exit":
        yield END, 1.0, PAYOUT[s]
        return
    i = RING.index(a)
    for b, p in ((a, 0.8), (RING[i - 1], 0.1), (RING[i - 3], 0.1)):
        t = (s[0] + DELTA[b][0], s[1] + DELTA[b][1])
        yield (t if t in STATES else s), p, 0.0
