from itertools import product

N = 4
cells = list(product(range(N), repeat=2))
corners = {(0, 0), (N - 1, N - 1)}
offsets = {"U": (-1, 0), "R": (0, 1), "D": (1, 0), "L": (0, -1)}


def inside(x):
    return max(0, min(N - 1, x))


movers = {name: (lambda s, d=d: (inside(s[0] + d[0]), inside(s[1] + d[1])))
          for name, d in offsets.items()}


def bellman(v):
    return {s: 0 if s in corners else max(-1 + v[f(s)] for f in movers.values()) for s in cells}


dist = {s: 0 for s in cells}
for n in range(100):
    after = bellman(dist)
    if after == dist:
        break
    dist = after

print("iterations:", n + 1)
for i in range(N):
    print([dist[i, j] for j in range(N)])
for i in range(N):
    print(" ".join("*" if (i, j) in corners else max(movers, key=lambda m: dist[movers[m]((i, j))])
                   for j in range(N)))
