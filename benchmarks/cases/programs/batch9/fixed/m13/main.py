from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    state: int
    reward: float


rules = [
    {"left": Result(0, -1), "stay": Result(0, 0), "right": Result(1, 1)},
    {"left": Result(0, 0), "stay": Result(1, 1), "right": Result(1, -1)},
]
gamma = 0.9


def evaluate(pi):
    v = [0.0, 0.0]
    for j in range(1, 1000):
        picked = [rules[s][a] for s, a in enumerate(pi)]
        new = [res.reward + gamma * v[res.state] for res in picked]
        if max(abs(a - b) for a, b in zip(new, v)) < 1e-7:
            break
        v = new
    return new


pi = ["left", "left"]
for k in range(10):
    v = evaluate(pi)
    print(f"pi_{k} = {pi}   v = [{v[0]:.2f}, {v[1]:.2f}]")
    better = [max(opts, key=lambda a: opts[a].reward + gamma * v[opts[a].state]) for opts in rules]
    if better == pi:
        break
    pi = better
