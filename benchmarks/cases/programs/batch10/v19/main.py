import numpy as np

LAYOUT = [".....",
          ".##..",
          "..#..",
          ".#T#.",
          ".#..."]
PAY = {".": 0, "#": -1, "T": 1}
DELTAS = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]
ARROWS = ["↑", "↓", "←", "→", "o"]
GAMMA = 0.9


def model(s, a):
    row, col = s // 5 + DELTAS[a][0], s % 5 + DELTAS[a][1]
    if min(row, col) < 0 or max(row, col) > 4:
        return s, -1
    return row * 5 + col, PAY[LAYOUT[row][col]]


def main():
    vk = np.zeros((25, 1))
    qk = np.zeros((25, 5))
    error = np.inf
    while error > 1e-6:
        for s in range(25):
            for a in range(5):
                s_next, r = model(s, a)
                qk[s, a] = r + GAMMA * vk[s_next, 0]
        vk1 = qk.max(axis=1, keepdims=True)
        error = np.linalg.norm(vk1 - vk)
        vk = vk1
    greedy = qk.argmax(axis=1)

    print("optimal state values")
    print(vk.reshape(5, 5).round(1))
    print("optimal policy")
    for row in range(5):
        print("  ".join(ARROWS[a] for a in greedy[row * 5:row * 5 + 5]))


main()
