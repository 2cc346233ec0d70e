MAP = ["............",
       "............",
       "............",
       "SCCCCCCCCCCG"]
n_rows, n_cols = len(MAP), len(MAP[0])
START = (3, 0)


def outcome(r, c, dr, dc):
    r = max(0, min(n_rows - 1, r + dr))
    c = max(0, min(n_cols - 1, c + dc))
    if MAP[r][c] == "C":
        return START, -100
    return (r, c), -1


dist = [[0] * n_cols for _ in range(n_rows)]
for sweep in range(100):
    delta = 0
    for r in range(n_rows):
        for c in range(n_cols):
            if MAP[r][c] == "G":
                continue
            best = -10 ** 9
            for dr, dc in [(-1, 0), (0, 1), (1, 0), (0, -1)]:
                (r2, c2), reward = outcome(r, c, dr, dc)
                best = max(best, reward + dist[r2][c2])
            delta = max(delta, abs(best - dist[r][c]))
            dist[r][c] = best
    if delta == 0:
        break

print("Stopped after sweep", sweep + 1)
for line in dist:
    print(line)
