from collections import defaultdict

# 報酬マップ（そのマスに入ったときの報酬）
reward_map = [
    [0, 0, 0, 0, 0],
    [0, -1, -1, 0, 0],
    [0, 0, -1, 0, 0],
    [0, -1, 1, -1, 0],
    [0, -1, 0, 0, 0],
]
move_map = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]


def states():
    for h in range(5):
        for w in range(5):
            yield (h, w)


def transit(state, action):
    h = state[0] + move_map[action][0]
    w = state[1] + move_map[action][1]
    if h < 0 or h >= 5 or w < 0 or w >= 5:
        return state, -1
    return (h, w), reward_map[h][w]


def eval_onestep(pi, vtab, gamma):
    for state in states():
        new_v = 0
        for action, action_prob in pi[state].items():
            next_state, r = transit(state, action)
            new_v += action_prob * (r + gamma * vtab[next_state])
        vtab[state] = new_v
    return vtab


def policy_eval(pi, vtab, gamma, threshold=1e-5, max_iter=300):
    for _ in range(max_iter):
        old = vtab.copy()
        vtab = eval_onestep(pi, vtab, gamma)
        # 更新量の最大値
        if max(abs(vtab[s] - old[s]) for s in states()) < threshold:
            break
    return vtab


# ランダム方策
pi = defaultdict(lambda: {a: 0.2 for a in range(len(move_map))})
vtab = policy_eval(pi, defaultdict(float), 0.9)

print("ランダム方策の状態価値")
for h in range(5):
    print(", ".join(f"{vtab[h, w]:.2f}" for w in range(5)))
