from itertools import product

H, W = 7, 10
gust = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)
home = (3, 7)
moves = {"north": (-1, 0), "east": (0, 1), "south": (1, 0), "west": (0, -1)}
cells = list(product(range(H), range(W)))
qs = {(s, m): 0 for s in cells for m in moves}


def land(s, m):
    r = s[0] + moves[m][0] - gust[s[1]]
    c = s[1] + moves[m][1]
    return max(0, min(H - 1, r)), max(0, min(W - 1, c))


def best(s):
    return max(qs[s, m] for m in moves)


passes = 0
while True:
    fresh = {(s, m): 0 if s == home else -1 + best(land(s, m)) for s, m in qs}
    passes += 1
    if fresh == qs:
        break
    qs = fresh

print(passes, "passes")
print("   " + "".join(f"{c:>5}" for c in range(W)))
for r in range(H):
    print(f"r{r} " + "".join(f"{best((r, c)):>5}" for c in range(W)))
print("wind" + "".join(f"{g:>4} " for g in gust))
print("from the start:", best((3, 0)))
