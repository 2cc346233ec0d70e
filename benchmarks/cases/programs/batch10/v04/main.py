"""Frozen lake 4x4 without gym."""
import numpy as np

LAKE = "SFFF" "FHFH" "FFFH" "HFFG"
GAMMA = 0.99
MOVES = [(0, -1), (1, 0), (0, 1), (-1, 0)]  # L D R U


def slide(s, d):
    r, c = divmod(s, 4)
    r = int(np.clip(r + MOVES[d][0], 0, 3))
    c = int(np.clip(c + MOVES[d][1], 0, 3))
    return 4 * r + c


def make_model():
    prob = np.zeros((16, 4, 16))
    rew = np.zeros((16, 4, 16))
    for s in range(16):
        for a in range(4):
            if LAKE[s] in "HG":
                prob[s, a, s] = 1.0
                continue
            for d in ((a - 1) % 4, a, (a + 1) % 4):
                t = slide(s, d)
                prob[s, a, t] = 1 / 3
                rew[s, a, t] = float(LAKE[t] == "G")
    return prob, rew


def solve(prob, rew, tol=1e-10):
    u = np.zeros(16)
    steps = 0
    while True:
        steps += 1
        q = np.einsum("sat,sat->sa", prob, rew + GAMMA * u)
        u_next = q.max(axis=1)
        if np.max(np.abs(u_next - u)) < tol:
            return u_next, q.argmax(axis=1), steps
        u = u_next


prob, rew = make_model()
util, act, steps = solve(prob, rew)
np.set_printoptions(precision=4, suppress=True)
print("converged in", steps)
print(util.reshape(4, 4))
print(np.array([LAKE[s] if LAKE[s] in "HG" else "LDRU"[act[s]] for s in range(16)]).reshape(4, 4))
