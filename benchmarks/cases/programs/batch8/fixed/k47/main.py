import numpy as np

layout = [".....",
          ".XX..",
          "..X..",
          ".XGX.",
          ".X..."]
gamma = 0.9
policy = [[(0, 1)] * 5 for _ in range(5)]   # always go right (Figure 2.7)


def transition(i, j, move):
    ni, nj = i + move[0], j + move[1]
    reward = 0
    if ni not in range(5) or nj not in range(5):
        ni, nj = i, j
        reward = -1
    elif layout[ni][nj] == "X":
        reward = -1
    elif layout[ni][nj] == "G":
        reward = 1
    else:
        reward = 0
    return ni, nj, reward


P_pi = np.zeros((25, 25))
r_pi = np.zeros(25)
for i in range(5):
    for j in range(5):
        ni, nj, reward = transition(i, j, policy[i][j])
        P_pi[5 * i + j, 5 * ni + nj] = 1
        r_pi[5 * i + j] = reward

v_closed = np.linalg.inv(np.eye(25) - gamma * P_pi) @ r_pi
v_iter = np.zeros(25)
for _ in range(300):
    v_iter = r_pi + gamma * P_pi @ v_iter

print("state values of the always-right policy")
for row in v_iter.reshape(5, 5):
    print("\t".join(f"{x:.1f}" for x in row))
print("agrees with closed form:", np.allclose(v_closed, v_iter))
