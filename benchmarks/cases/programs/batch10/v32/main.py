import config
from windy_env import WindyGrid


def value_iteration(env):
    table = [0.0] * env.n_states
    for sweep in range(config.MAX_SWEEPS):
        delta = 0.0
        for s in range(env.n_states):
            if env.is_goal(s):
                continue
            old = table[s]
            table[s] = max(r + config.GAMMA * table[s2] for s2, r in (env.step(s, a) for a in range(4)))
            delta = max(delta, abs(old - table[s]))
        if delta < config.THETA:
            break
    return table


if __name__ == "__main__":
    env = WindyGrid()
    table = value_iteration(env)
    for row in range(config.ROWS):
        print(" ".join("{:7.1f}".format(table[env.encode(row, col)]) for col in range(config.COLS)))
    print("V(start) = {:.1f}".format(table[env.encode(*config.START)]))
