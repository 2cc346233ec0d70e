import json
from fractions import Fraction as F

G = F(9, 10)
ACTS = {"left": -1, "stay": 0, "right": +1}


def model(s, a):
    t = s + ACTS[a]
    return (s, -1) if t not in (0, 1) else (t, t)


def exact_value(pol):
    """Solve (I - G P) v = r by Cramer's rule."""
    m = [[F(1), F(0)], [F(0), F(1)]]
    b = []
    for s, a in enumerate(pol):
        t, r = model(s, a)
        m[s][t] -= G
        b.append(r)
    det = m[0][0] * m[1][1] - m[0][1] * m[1][0]
    return [(b[0] * m[1][1] - m[0][1] * b[1]) / det, (m[0][0] * b[1] - b[0] * m[1][0]) / det]


def iterate(pol, trail):
    v = exact_value(pol)
    trail.append({"policy": pol, "v": [float(x) for x in v]})
    nxt = [max(ACTS, key=lambda a: model(s, a)[1] + G * v[model(s, a)[0]]) for s in (0, 1)]
    return v if nxt == pol else iterate(nxt, trail)


history = []
final_v = iterate(["left", "left"], history)
for i, entry in enumerate(history):
    print(json.dumps({"iteration": i, **entry}))
