DESC = "SFFFFHFHFFFHHFFG"
STEP = [(0, -1), (1, 0), (0, 1), (-1, 0)]


def build():
    mdp = {s: {a: [] for a in range(4)} for s in range(16)}
    for s in range(16):
        if DESC[s] in "HG":
            continue
        for a in range(4):
            for b in (a - 1, a, (a + 1) % 4):
                r = min(3, max(0, s // 4 + STEP[b][0]))
                c = min(3, max(0, s % 4 + STEP[b][1]))
                t = 4 * r + c
                mdp[s][a].append((1 / 3, t, 1.0 if DESC[t] == "G" else 0.0))
    return mdp
