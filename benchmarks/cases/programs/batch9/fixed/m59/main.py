from dataclasses import dataclass
from itertools import product


@dataclass
class Settings:
    gamma: float
    r_boundary: float
    r_forbidden: float
    r_target: float = 1.0
    theta: float = 1e-6


cfg = Settings(0.9, -1, -10)
chart = ["-----", "-xx--", "--x--", "-xTx-", "-x---"]
deltas = [d for d in product((-1, 0, 1), repeat=2) if 0 in d]


def env_step(r, c, dr, dc):
    if not (0 <= r + dr < 5 and 0 <= c + dc < 5):
        return (r, c), cfg.r_boundary
    ch = chart[r + dr][c + dc]
    if ch == "x":
        return (r + dr, c + dc), cfg.r_forbidden
    if ch == "T":
        return (r + dr, c + dc), cfg.r_target
    return (r + dr, c + dc), 0.0


V = dict.fromkeys(product(range(5), range(5)), 0.0)
while True:
    worst = 0.0
    for s in V:
        top = max(rew + cfg.gamma * V[t] for t, rew in (env_step(*s, *d) for d in deltas))
        worst, V[s] = max(worst, abs(top - V[s])), top
    if worst < cfg.theta:
        break

print("+------" * 5 + "+")
for r in range(5):
    print("".join(f"|{V[r, c]:5.1f} " for c in range(5)) + "|")
    print("+------" * 5 + "+")
