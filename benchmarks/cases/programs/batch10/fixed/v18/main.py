# 2x2 example from lecture 4
gamma = 0.9
moves = {"a1": (-1, 0), "a2": (0, 1), "a3": (1, 0), "a4": (0, -1), "a5": (0, 0)}
cell_reward = [[0, -1],
               [0, 1]]


def q_value(v, i, j, a):
    ni = i + moves[a][0]
    nj = j + moves[a][1]
    if ni not in (0, 1) or nj not in (0, 1):
        return -1 + gamma * v[i][j]
    return cell_reward[ni][nj] + gamma * v[ni][nj]


v_k = [[0, 0], [0, 0]]
for k in range(200):
    v_next = [[0] * 2 for _ in range(2)]
    for i in range(2):
        for j in range(2):
            v_next[i][j] = max(q_value(v_k, i, j, a) for a in moves)
    v_k = v_next

print("after 200 iterations")
number = 1
for i in range(2):
    for j in range(2):
        best = max(moves, key=lambda a: q_value(v_k, i, j, a))
        print("s" + str(number), "value =", round(v_k[i][j], 2), "action =", best)
        number += 1
