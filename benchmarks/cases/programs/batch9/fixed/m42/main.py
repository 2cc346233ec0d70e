GAMMA = 0.9
ACTS = ["up", "right", "down", "left", "stay"]
# state: (next state, reward) for each action
MODEL = {
    "s1": [("s1", -1), ("s2", -1), ("s3", 0), ("s1", -1), ("s1", 0)],
    "s2": [("s2", -1), ("s2", -1), ("s4", 1), ("s1", 0), ("s2", -1)],
    "s3": [("s1", 0), ("s4", 1), ("s3", -1), ("s3", -1), ("s3", 0)],
    "s4": [("s2", -1), ("s4", -1), ("s4", -1), ("s3", 0), ("s4", 1)],
}


def blank_table():
    return {s: dict.fromkeys(ACTS, 0.0) for s in MODEL}


Q = blank_table()
for k in range(500):
    nxt = blank_table()
    for s, row in MODEL.items():
        for a, (s2, r) in zip(ACTS, row):
            nxt[s][a] = r + GAMMA * max(Q[s2].values())
    err = max(abs(nxt[s][a] - Q[s][a]) for s in MODEL for a in ACTS)
    Q = nxt
    if err < 1e-6:
        break

print("q-table".ljust(8) + "".join(a.rjust(8) for a in ACTS))
for s in MODEL:
    print(s.ljust(8) + "".join(f"{Q[s][a]:8.2f}" for a in ACTS))
print({s: max(Q[s], key=Q[s].get) for s in MODEL})
