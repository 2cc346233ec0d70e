import gymnasium as gym

GAMMA = 0.99
EPS = 1e-9
NAMES = ["LEFT", "DOWN", "RIGHT", "UP"]


def action_value(outcomes, values):
    return max(p * (r + GAMMA * values[t]) for p, t, r, _ in outcomes)


def solve(P):
    values = {s: 0.0 for s in P}
    while True:
        updated = {s: max(action_value(o, values) for o in P[s].values()) for s in P}
        if all(abs(updated[s] - values[s]) < EPS for s in P):
            return updated
        values = updated


def greedy(P, values):
    return {s: max(P[s], key=lambda a: action_value(P[s][a], values)) for s in P}


env = gym.make("FrozenLake-v1", map_name="4x4", is_slippery=True)
values = solve(env.unwrapped.P)
choice = greedy(env.unwrapped.P, values)
for s in values:
    print(f"state {s:2d}  V = {values[s]:.4f}  {NAMES[choice[s]]}")
env.close()
