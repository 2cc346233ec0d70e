from itertools import pairwise

REWARD = [[-1, -1, 0, -1, 0],
          [-1, -1, 1, 0, -1],
          [0, 1, -1, -1, 0],
          [-1, -1, -1, 0, 1]]
NEXT = [[0, 1, 2, 0, 0],
        [1, 1, 3, 0, 1],
        [0, 3, 2, 2, 2],
        [1, 3, 3, 2, 3]]


def iterates(gamma):
    v = [0.0] * 4
    while True:
        yield v
        for s in range(4):
            v[s] = max(r + gamma * v[t] for r, t in zip(REWARD[s], NEXT[s]))


def converge(stream, eps):
    for k, (a, b) in enumerate(pairwise(stream), start=1):
        if max(abs(x - y) for x, y in zip(a, b)) < eps:
            return k, b


k, answer = converge(iterates(0.9), 1e-6)
print(f"stopped at k={k}")
print("{:.2f} {:.2f}\n{:.2f} {:.2f}".format(*answer))
for s in range(4):
    q = [r + 0.9 * answer[t] for r, t in zip(REWARD[s], NEXT[s])]
    print(f"s{s + 1} -> a{q.index(max(q)) + 1}")
